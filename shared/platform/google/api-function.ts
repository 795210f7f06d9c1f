import type { RequestListener } from 'node:http';
import type { ResponseOf } from '../../model/api/endpoint';
import { checkMail, runAlerts, type JobOutcome } from '../../model/api/jobs';
import { readEnvironment } from '../../model/settings';
import type { Ports } from '../ports';
import { leaveTimeoutsToFrontEnd } from './front-end';
import { openGooglePorts } from './ports';
import { ApiFunctionSettings } from './settings';
import { withUnreadRequests } from './unread-requests';

interface ApiOptions {
  isExposed: boolean;
  runJob(project?: string): Promise<JobOutcome>;
  checkMailThere(body: object): Promise<ResponseOf<typeof checkMail>>;
  pagesFolder?: string;
}
type CreateApi = (ports: Ports, options: ApiOptions) => RequestListener;

const PAGE_PATH = /^\/(?!\/*(p\/+[^/]+\/+)?api\/)/;

/** What the two addresses share. Both require sign-in, and leave the job to the function that has its secrets. */
export function apiFunction(createApi: CreateApi, pagesFolder?: string): RequestListener {
  const { VTS_ALERT_URL } = readEnvironment(ApiFunctionSettings, process.env);
  const invoke = async <Answer>(path: string, body?: object) =>
    (await import('./invoke')).invokeFunction<Answer>(VTS_ALERT_URL, path, body);
  const services = openGooglePorts(process.env);
  const api = createApi(services, {
    isExposed: true,
    runJob: (project) => invoke(runAlerts.path, { project }),
    checkMailThere: (body) => invoke(checkMail.path, body),
    pagesFolder,
  });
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
