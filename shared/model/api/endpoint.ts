import { z } from 'zod';
import type { Role } from '../caller';
import { LIMITS } from '../limits';
import { fillPattern } from '../pages';

/** One route of the API. The server, the OpenAPI document, the CLI and the dashboard all work from these. */
export interface Endpoint {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  /** Each `:name` is one percent-encoded segment. */
  path: string;
  summary: string;
  /** The least role that may call it. */
  role: Role | 'anyone';
  query?: z.ZodObject;
  /** A schema of JSON, or `bytes` where the handler reads the request itself. */
  body?: z.ZodType | 'bytes';
  /** A schema of JSON, or a media type where the handler writes the answer itself. Without either, 204. */
  response?: z.ZodType | `${string}/${string}`;
  status?: number;
  /** The answer for one URL never changes, so browsers may keep it. */
  immutable?: boolean;
}

export function endpoint<const E extends Endpoint>(definition: E): E {
  return definition;
}

export type ParameterNames<Path extends string> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | ParameterNames<Tail>
    : Rest
  : never;

export type ParamsOf<E extends Endpoint> = Record<ParameterNames<E['path']>, string>;
export type QueryOf<E extends Endpoint> = E extends { query: z.ZodType } ? z.output<E['query']> : undefined;
export type BodyOf<E extends Endpoint> = E extends { body: z.ZodType } ? z.output<E['body']> : undefined;
export type ResponseOf<E extends Endpoint> = E extends { response: z.ZodType } ? z.output<E['response']> : undefined;

/** What a client gives to call an endpoint. */
export interface RequestOf<E extends Endpoint> {
  params?: ParamsOf<E>;
  query?: Partial<QueryOf<E>>;
  body?: E extends { body: z.ZodType } ? z.input<E['body']> : never;
}

/** The path and query string of a call. Values that are undefined or empty are left out. */
export function urlOf<E extends Endpoint>({ path }: E, { params, query }: RequestOf<E> = {}): string {
  const segments: Record<string, string> = params ?? {};
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query ?? {})) {
    if (value !== undefined && value !== '') search.set(name, String(value));
  }
  const filled = fillPattern(path, (name) => segments[name]!);
  return search.size > 0 ? `${filled}?${search}` : filled;
}

export const PageQuery = z.strictObject({
  limit: z.coerce.number().int().min(1).max(LIMITS.pageItems).default(100),
  cursor: z.string().optional(),
});
export type PageQuery = z.infer<typeof PageQuery>;

export interface Page<Item> {
  items: Item[];
  nextCursor?: string;
}

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), nextCursor: z.string().optional() });
}

/** RFC 9457. */
export const ProblemDocument = z.object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() });
export type ProblemDocument = z.infer<typeof ProblemDocument>;
