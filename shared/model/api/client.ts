import { Problem } from '../errors';
import { LIMITS } from '../limits';
import {
  ProblemDocument,
  urlOf,
  type Endpoint,
  type Page,
  type PageQuery,
  type RequestOf,
  type ResponseOf,
} from './endpoint';

export interface Connection {
  /** Without a slash at the end. In a browser, only the project's path. */
  baseUrl: string;
  token?: string;
}

/** Calls an endpoint. Any answer but 2xx throws a `Problem`. `init` can carry a signal, or the bytes of an upload. */
export async function callApi<E extends Endpoint>(
  { baseUrl, token }: Connection,
  endpoint: E,
  request: RequestOf<E> = {},
  init: Omit<RequestInit, 'headers'> & { headers?: Record<string, string> } = {},
): Promise<ResponseOf<E>> {
  const isJson = request.body !== undefined;
  const response = await fetch(baseUrl + urlOf(endpoint, request), {
    method: endpoint.method.toUpperCase(),
    body: isJson ? JSON.stringify(request.body) : undefined,
    ...init,
    headers: {
      ...(isJson && { 'content-type': 'application/json' }),
      ...(token && { authorization: `Bearer ${token}` }),
      ...init.headers,
    },
  });
  if (!response.ok) throw await problemOfResponse(response);
  return (response.status === 204 ? undefined : await response.json()) as ResponseOf<E>;
}

/** A proxy in between may answer with anything, so the status stands in for a missing problem document. */
export async function problemOfResponse(response: Response): Promise<Problem> {
  const { data } = ProblemDocument.safeParse(await response.json().catch(() => undefined));
  const detail = data?.detail ?? `The server answered ${response.status} ${response.statusText}.`;
  return new Problem(response.status, detail, Number(response.headers.get('retry-after')) || undefined);
}

/** Every item of a list, however many pages it has. */
export async function everyItem<Item>(pageAt: (query: PageQuery) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await pageAt({ limit: LIMITS.pageItems, cursor });
    items.push(...page.items);
    cursor = page.nextCursor;
  } while (cursor);
  return items;
}
