import type { RequestListener } from 'node:http';
import { runAlerts, type JobOutcome } from '../../model/api/jobs';
import { readEnvironment } from '../../model/settings';
import type { Ports } from '../ports';
import { leaveTimeoutsToFrontEnd } from './front-end';
import { openGooglePorts } from './ports';
import { ApiFunctionSettings } from './settings';
import { withUnreadRequests } from './unread-requests';

type CreateApi = (
  services: Ports,
  options: { isExposed: boolean; runJob(): Promise<JobOutcome>; pagesFolder?: string },
) => RequestListener;

const PAGE_PATH = /^\/(?!\/*api\/)/;

/** What the two addresses share. Both require sign-in, and leave the job to the function that has its secrets. */
export function apiFunction(createApi: CreateApi, pagesFolder?: string): RequestListener {
  const { VTS_ALERT_URL } = readEnvironment(ApiFunctionSettings, process.env);
  const runJob = async () => (await import('./invoke')).invokeFunction<JobOutcome>(VTS_ALERT_URL, runAlerts.path);
  const services = openGooglePorts(process.env);
  const api = createApi(services, { isExposed: true, runJob, pagesFolder });
  const dashboardUrl = services.settings.VTS_PUBLIC_URL;
  leaveTimeoutsToFrontEnd();
  return withUnreadRequests(pagesFolder || !dashboardUrl ? api : withPagesAt(dashboardUrl, api));
}

/** The command line knows only the public address, and prints links to pages there. */
function withPagesAt(dashboardUrl: string, api: RequestListener): RequestListener {
  return (request, response) => {
    if (request.method !== 'GET' || !PAGE_PATH.test(request.url!)) return api(request, response);
    response.writeHead(302, { location: dashboardUrl.replace(/\/+$/, '') + request.url }).end();
  };
}
