// Whether paths arrive as they were sent. Each request is one that the server refuses in words of its own, which shows
// what it saw and stores nothing.
import { randomUUID } from 'node:crypto';
import { callApi } from '../../shared/model/api/client';
import { getTest } from '../../shared/model/api/tests';
import { postHostReport } from '../../shared/model/api/uploads';
import { messageOf } from '../../shared/model/errors';
import { ok, plainRequest, type Check } from './check';

async function expectRefusal(call: Promise<unknown>, words: string): Promise<void> {
  const refusal = await call.then(() => 'Something other than the server answered.', messageOf);
  if (!refusal.includes(words)) throw new Error(`The request did not arrive as it was sent. ${refusal}`);
}

export const doubledSlash: Check = {
  name: "Hosts' address",
  advice:
    'On Android 10 and 11 hosts, end dashboard_api_host_url with /api/datastore?path= to move the doubled slash into the query.',
  async run({ connection }) {
    const asHost = { ...connection, baseUrl: `${connection.baseUrl}/` };
    await expectRefusal(callApi(asHost, postHostReport, {}, { ...plainRequest(), body: '' }), 'holds no report');
    return ok(`A report to /${postHostReport.path}, where Android 10 and 11 hosts send it, arrives.`);
  },
};

export const moduleNames: Check = {
  name: 'Module names',
  advice:
    'Have the proxy pass paths on as they are. In nginx, give proxy_pass no path; in Apache, set AllowEncodedSlashes NoDecode.',
  async run({ connection }) {
    const module = `doctor-${randomUUID()}/a b%_fuzz`;
    await expectRefusal(callApi(connection, getTest, { params: { module } }, plainRequest()), JSON.stringify(module));
    return ok('A name that has a slash (%2F) and ends in z arrives.');
  },
};
