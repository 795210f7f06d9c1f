import { issueToken } from '../../shared/auth/api-tokens';
import { clientOf } from '../client';
import { startCloud, type CloudOptions } from '../stand-ins';
import { startRunFront } from '../stand-ins/front-end';
import { startIamFront, startMetadataServer } from '../stand-ins/iam';
import { HOST_CLIENT, HOST_TOKEN, IAP_AUDIENCE, startIdentity } from '../stand-ins/identity';
import type { Redelivery } from '../stand-ins/subscriptions';
import { startFunction } from './function-process';

export const ADMINISTRATOR = 'admin@example.com';
export const UPLOADER = 'ci@lab.iam.gserviceaccount.com';
export const DASHBOARD_URL = 'https://dashboard.example.com';

interface DeploymentOptions extends CloudOptions {
  redelivery?: Redelivery;
  /** Secrets, which only that function gets. */
  alertEnvironment?: Record<string, string>;
}

/** The four built functions, each a process, joined to the stand-ins as Terraform joins them to the services. */
export async function deploy({ redelivery, alertEnvironment, ...options }: DeploymentOptions = {}) {
  const stops = [];
  async function started(starting) {
    const part = await starting;
    stops.unshift(part.stop);
    return part;
  }

  const cloud = await started(startCloud(options));
  const identity = await started(startIdentity());
  identity.accessToken(HOST_CLIENT, 3599, HOST_TOKEN);
  /** What IAP adds to the requests of a person whom it has let in. */
  const iapHeaders = async (email: string) => ({
    'x-goog-iap-jwt-assertion': await identity.assertion({ email, sub: `accounts.google.com:${email}` }),
  });
  const metadata = await started(startMetadataServer());
  const environment = {
    ...cloud.environment,
    ...identity.environment,
    GCE_METADATA_HOST: metadata.host,
    VTS_ADMINISTRATORS: ADMINISTRATOR,
    VTS_UPLOADERS: UPLOADER,
    VTS_PUBLIC_URL: DASHBOARD_URL,
    VTS_LOG_LEVEL: 'info',
  };
  const start = (name: string, own = {}, nodeArguments?: string[]) =>
    started(startFunction(name, { ...environment, ...own }, nodeArguments));

  const [ingest, alert] = await Promise.all([start('ingest'), start('alert', alertEnvironment)]);
  environment.VTS_ALERT_URL = (await started(startIamFront(alert.url))).url;
  const upload = await start('upload');
  const query = await start('query', { VTS_IAP_AUDIENCE: IAP_AUDIENCE, VTS_API_URL: upload.url });
  const ingestFront = await started(startRunFront(ingest.url));
  await cloud.pushTo(ingestFront.url, redelivery);
  // Before the functions stop, or Pub/Sub would go on pushing to them.
  stops.unshift(cloud.pubsub.stop);

  const { token } = await issueToken(cloud.services, { name: 'tests', role: 'administrator' }, 'tests');
  return {
    cloud,
    identity,
    iapHeaders,
    functions: { upload, ingest, alert, query },
    ingestLoad: ingestFront.load,
    start,
    token,
    async stop() {
      for (const stop of stops) await stop();
    },
    /** The public address, with an administrator's token. */
    api: clientOf(upload.url, { authorization: `Bearer ${token}` }),
    /** The address behind IAP, as a person. */
    asPerson: async (email: string) => clientOf(query.url, await iapHeaders(email)),
    /** A host has no credential but the one in its report, and never tries again. */
    postAsHost: (body, path = '//api/datastore') => fetch(upload.url + path, { method: 'POST', body }),
    /** What Scheduler does. */
    runScheduledJob: () => fetch(`${alert.url}/api/v1/jobs/alerts`, { method: 'POST' }),
  };
}
