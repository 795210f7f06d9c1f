import type { Express } from 'express';
import { createAccess, type AccessOptions } from '../shared/auth';
import { uploadRoutes } from '../shared/features/uploads';
import { createApp } from '../shared/http/app';
import { withOpenApi } from '../shared/http/openapi';
import { servePages } from '../shared/http/pages';
import type { Route } from '../shared/http/route';
import type { JobOutcome } from '../shared/model/api/jobs';
import type { Ports } from '../shared/platform/ports';
import { createServices, REQUEST_RETRY_MS } from '../shared/storage/services';
import { alertRoute } from './alert/route';
import { queryRoutes } from './query';

export interface ApiOptions extends AccessOptions {
  runJob(): Promise<JobOutcome>;
  /** The built dashboard, where this address serves it. */
  pagesFolder?: string;
}

export function allRoutes(runJob: ApiOptions['runJob']): Route[] {
  return withOpenApi([...uploadRoutes, ...queryRoutes, alertRoute(runJob)]);
}

/** The whole API. Every address serves all of it, so a client needs only one. */
export function createApi(ports: Ports, { runJob, pagesFolder, ...access }: ApiOptions): Express {
  const services = createServices(ports, REQUEST_RETRY_MS);
  const pages = pagesFolder === undefined ? undefined : servePages(pagesFolder);
  return createApp({ routes: allRoutes(runJob), services, pages, ...createAccess(services, access) });
}
