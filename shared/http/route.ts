import type { Request, Response } from 'express';
import type { BodyOf, Endpoint, ParamsOf, QueryOf, ResponseOf } from '../model/api/endpoint';
import type { Caller } from '../model/caller';
import type { Services } from '../storage/services';

/** A request that has passed the role check and its schemas. */
export interface Call<E extends Endpoint> {
  params: ParamsOf<E>;
  query: QueryOf<E>;
  body: BodyOf<E>;
  caller: E['role'] extends 'anyone' ? Caller | undefined : Caller;
  /** On a route that anyone may call, why the caller's credential was not accepted. */
  refusal?: unknown;
  request: Request;
  response: Response;
}

/** Says who is calling a project. Credentials that are present but wrong throw a `Problem`; none at all give undefined. */
export type Authenticator = (services: Services, request: Request, tokenInBody?: string) => Promise<Caller | undefined>;

/** The part of a message that a VTS host sends in place of an Authorization header, and the rest of it. */
export interface BodyWithToken {
  token: string | undefined;
  content: Buffer;
}

export interface Route {
  endpoint: Endpoint;
  /** For hosts whose credential is in the body. It runs before the role check, and `content` becomes `request.body`. */
  splitToken?: (request: Request) => Promise<BodyWithToken>;
  /** It is answered even while the data is being migrated, so it may touch nothing but uploads. */
  isAlwaysOpen?: boolean;
  handle: (call: Call<Endpoint>, services: Services) => Promise<unknown>;
}

export function alwaysOpen(route: Route): Route {
  return { ...route, isAlwaysOpen: true };
}

export function route<E extends Endpoint>(
  endpoint: E,
  handle: (call: Call<E>, services: Services) => Promise<ResponseOf<E>>,
): Route {
  return { endpoint, handle: handle as unknown as Route['handle'] };
}
