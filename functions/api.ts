import type { Express } from 'express';
import { createAccess, type AccessOptions } from '../shared/auth';
import { servicesByName } from '../shared/features/projects';
import { uploadRoutes } from '../shared/features/uploads';
import { createApp } from '../shared/http/app';
import { withOpenApi } from '../shared/http/openapi';
import { servePages } from '../shared/http/pages';
import type { Route } from '../shared/http/route';
import type { Ports } from '../shared/platform/ports';
import { createServices, REQUEST_RETRY_MS } from '../shared/storage/services';
import { jobRoutes, type JobRunner } from './alert/route';
import { queryRoutes } from './query';

export interface ApiOptions extends AccessOptions, JobRunner {
  /** The built dashboard, where this address serves it. */
  pagesFolder?: string;
}

export function allRoutes(runJob: JobRunner['runJob'], checkMailThere?: JobRunner['checkMailThere']): Route[] {
  return withOpenApi([...uploadRoutes, ...queryRoutes, ...jobRoutes(runJob, checkMailThere)]);
}

/** The whole API. Every address serves all of it, so a client needs only one. */
export function createApi(ports: Ports, options: ApiOptions): Express {
  const { runJob, checkMailThere, pagesFolder, ...access } = options;
  const services = createServices(ports, REQUEST_RETRY_MS);
  const pages = pagesFolder === undefined ? undefined : servePages(pagesFolder);
  const servicesOf = servicesByName(services, REQUEST_RETRY_MS);
  return createApp({
    routes: allRoutes(runJob, checkMailThere),
    services,
    servicesOf,
    pages,
    ...createAccess(services, access),
  });
}
