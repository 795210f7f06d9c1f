import { STATUS_CODES } from 'node:http';
import compression from 'compression';
import express, { type Express, type NextFunction, type Request, type RequestHandler, type Response } from 'express';
import helmet from 'helmet';
import { z } from 'zod';
import type { Endpoint, ProblemDocument } from '../model/api/endpoint';
import { holdsRole, type Caller } from '../model/caller';
import { NotFound, Problem } from '../model/errors';
import { TransientFault } from '../platform/faults';
import { labOf } from '../platform/ports';
import { guardMemory } from '../storage/memory-guard';
import type { Services } from '../storage/services';
import { limitLoad, RETRY_AFTER_SECONDS } from './load';
import { refuseOtherOrigins } from './origin';
import type { Authenticator, Call, Route } from './route';

export interface AppOptions {
  routes: readonly Route[];
  /** The lab's own. */
  services: Services;
  /** Those of the project that an address names. */
  servicesOf(project?: string): Promise<Services>;
  authenticate: Authenticator;
  /** Runs first, on every request. */
  guards?: RequestHandler[];
  /** Answers what no route does: the dashboard's files. */
  pages?: RequestHandler;
}

export function createApp(options: AppOptions): Express {
  const { routes, services, servicesOf, authenticate, guards = [], pages } = options;
  const app = express();
  app.set('query parser', parseQuery);
  app.use(securityHeaders, limitLoad(services.settings), ...guards, refuseOtherOrigins(services.settings));
  app.use(collapseSlashes, compression());
  const router = express.Router();
  for (const route of routes) {
    const { method, path } = route.endpoint;
    // Hosts may be set up with any path below their route.
    router[method](route.splitToken ? `${path}{/*below}` : path, async (request, response) =>
      answer(route, request, response, await servicesOf(request.baseUrl.split('/')[2]), authenticate),
    );
  }
  if (pages) router.use(pages);
  router.use((request) => {
    throw new Problem(404, `There is no route ${request.method} ${request.path}.`);
  });
  app.use('/p/:project', router).use(router);
  app.use((error: unknown, request: Request, response: Response, _next: NextFunction) =>
    answerWithProblem(error, request, response, services),
  );
  return app;
}

const securityHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: ["'self'"],
      imgSrc: ["'self'", 'data:'],
      objectSrc: ["'none'"],
      baseUri: ["'none'"],
      formAction: ["'self'"],
      frameAncestors: ["'none'"],
    },
  },
  // Whoever ends TLS decides that, for a domain that may hold other services.
  strictTransportSecurity: false,
  // Under the default, no-referrer, browsers send `Origin: null` with our own forms.
  referrerPolicy: { policy: 'same-origin' },
});

/** An empty value counts as absent: CI scripts pass variables that may be unset. */
function parseQuery(search: string | null): Record<string, string> {
  // curl sends a query's UTF-8 unescaped, and Node gives each such byte as a character.
  const escaped = (search ?? '').replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
  return Object.fromEntries([...new URLSearchParams(escaped)].filter(([, value]) => value !== ''));
}

/** Android 10 and 11 hosts request `//api/datastore`. */
function collapseSlashes(request: Request, _response: Response, next: NextFunction): void {
  request.url = request.url.replace(/^\/[^?]*/, (path) => path.replace(/\/{2,}/g, '/'));
  next();
}

async function answer(
  { endpoint, splitToken, isAlwaysOpen, handle }: Route,
  request: Request,
  response: Response,
  services: Services,
  authenticate: Authenticator,
): Promise<void> {
  const split = await splitToken?.(request);
  const { caller, refusal } = await authorize(endpoint, () => authenticate(services, request, split?.token));
  // Whoever has no role must not learn whether the project exists, nor how it fares.
  if (endpoint.role !== 'anyone' && services.project?.id === '') throw new NotFound('project', services.project.name);
  if (!isAlwaysOpen) await (caller ? services : labOf(services)).requireReady?.();
  if (split) request.body = split.content;
  const query = endpoint.query && validate(endpoint.query, request.query, 'parameter');
  const body =
    endpoint.body instanceof z.ZodType ? validate(endpoint.body, await readJson(request, response), 'body') : undefined;

  response.status(endpoint.status ?? (endpoint.response ? 200 : 204));
  response.set('Cache-Control', endpoint.immutable ? 'private, max-age=86400, immutable' : 'private, no-cache');
  const call = { params: request.params, query, body, caller, refusal, request, response } as Call<Endpoint>;
  const isRead = endpoint.method === 'get';
  const result = await handle(call, isRead ? { ...services, entities: guardMemory(services.entities) } : services);
  if (endpoint.response instanceof z.ZodType) response.json(result);
  else if (!endpoint.response) response.end();
}

async function authorize(
  { role }: Endpoint,
  identify: () => Promise<Caller | undefined>,
): Promise<{ caller?: Caller; refusal?: unknown }> {
  // A stale cookie must not keep its holder from signing in again.
  if (role === 'anyone')
    return identify().then(
      (caller) => ({ caller }),
      (refusal: unknown) => ({ refusal }),
    );
  const caller = await identify();
  if (!caller) throw new Problem(401, 'Sign in, or send a token.');
  if (!holdsRole(caller, role)) throw new Problem(403, `This needs the role ${role}; yours is ${caller.role}.`);
  return { caller };
}

const jsonParser = express.json({ type: () => true });

function readJson(request: Request, response: Response): Promise<unknown> {
  return new Promise((resolve, reject) =>
    jsonParser(request, response, (error?: unknown) => (error ? reject(error) : resolve(request.body ?? {}))),
  );
}

function validate(schema: z.ZodType, value: unknown, what: string): unknown {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new Problem(400, `Invalid ${what}. ${faults.join('; ')}.`);
}

function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof TransientFault) {
    return new Problem(503, 'The storage behind the server is busy, full or away. Try again.', RETRY_AFTER_SECONDS);
  }
  // Express marks the faults of a request, such as bad JSON or bad percent-encoding, with a status.
  if (error instanceof Error && 'status' in error && Number(error.status) >= 400 && Number(error.status) < 500) {
    return new Problem(Number(error.status), `The request cannot be read: ${error.message}.`);
  }
  return new Problem(500, 'The server failed; its log has the cause.');
}

function answerWithProblem(error: unknown, request: Request, response: Response, { log }: Services): void {
  const { status, message: detail, retryAfterSeconds } = problemOf(error);
  const where = { method: request.method, path: request.path, status };
  if (status >= 500) log.error({ ...where, err: error }, 'request failed');
  // Hosts show their users nothing, so the log is the only trace of a refused report.
  else if (request.method !== 'GET') log.warn({ ...where, detail }, 'request refused');
  if (response.headersSent) return void response.destroy();
  if (retryAfterSeconds) response.set('Retry-After', String(retryAfterSeconds));
  if (status === 401) response.set('WWW-Authenticate', 'Bearer');
  const document: ProblemDocument = { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, detail };
  response.status(status).set('Cache-Control', 'no-store').type('application/problem+json').json(document);
}
