import { randomUUID } from 'node:crypto';
import { callApi, problemOfResponse, type Connection } from '../../shared/model/api/client';
import { checkMail, runAlerts } from '../../shared/model/api/jobs';
import { getMetrics } from '../../shared/model/api/metrics';
import * as uploads from '../../shared/model/api/uploads';
import { waitForOutcome } from '../client/send';
import { failed, ok, plainRequest, skipped, type Check } from './check';

/** Several turns of any usual schedule. */
const MAX_ALERT_LAG_SECONDS = 30 * 60;
/** Presubmit results tell nobody anything. */
const QUERY = { type: 'presubmit', fileName: 'doctor.xml' } as const;

/** A Tradefed result without modules, so that it touches none of the lab's. No two are the same upload. */
function emptyResult(): string {
  const times = `start="${Date.now()}" end="${Date.now()}"`;
  return `<Result ${times} suite_name="doctor" suite_plan="doctor" host_name="${randomUUID()}"><Build/></Result>`;
}

function remove(connection: Connection, id: string): Promise<void> {
  return callApi(connection, uploads.deleteUpload, { params: { id } }, plainRequest());
}

export const queue: Check = {
  name: 'Upload and queue',
  advice:
    "See the server's log; on Google Cloud, those of vts-upload and vts-ingest, and the subscription vts-ingest. Behind a long queue, raise --timeout.",
  async run({ connection, timeoutSeconds }) {
    const began = Date.now();
    const init = { ...plainRequest(), body: emptyResult() };
    const { id } = await callApi(connection, uploads.postUpload, { query: QUERY }, init);
    const { status, error } = await waitForOutcome(connection, id, timeoutSeconds).finally(() =>
      remove(connection, id),
    );
    if (status !== 'ingested') throw new Error(`The test upload was rejected. ${error}`);
    return ok(`A test upload was stored, ingested and deleted in ${((Date.now() - began) / 1000).toFixed(1)} s.`);
  },
};

export const signedUpload: Check = {
  name: 'Signed upload',
  advice:
    'The account vts-upload needs Service Account Token Creator on itself and Storage Object User on the bucket, and this machine must reach Cloud Storage.',
  async run({ connection }) {
    const body = emptyResult();
    const { put } = await callApi(
      connection,
      uploads.beginDirectUpload,
      { body: { bytes: body.length } },
      plainRequest(),
    );
    if (!put) return skipped('This server takes large files itself.');
    const response = await fetch(put.url, { ...plainRequest(), method: 'PUT', headers: put.headers, body });
    if (!response.ok) throw new Error(`The bucket refused the file. ${(await problemOfResponse(response)).message}`);
    const request = { params: { ticket: put.ticket }, query: QUERY };
    const { id } = await callApi(connection, uploads.finishDirectUpload, request, plainRequest());
    // Whether it is ingested is the queue's check.
    await remove(connection, id);
    return ok('A file goes straight to the bucket, as those of over 32 MB must.');
  },
};

async function alertLagSeconds({ baseUrl, token }: Connection): Promise<number> {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(baseUrl + getMetrics.path, { ...plainRequest(), headers });
  if (!response.ok) throw await problemOfResponse(response);
  return Number(/^vts_alert_lag_seconds (.*)$/m.exec(await response.text())![1]);
}

export const job: Check = {
  name: 'Alert job',
  advice: "See the server's log. On Google Cloud see that of vts-alert, on which vts-upload needs Cloud Run Invoker.",
  async run({ connection }) {
    const lag = await alertLagSeconds(connection);
    await callApi(connection, runAlerts, {}, { redirect: 'manual' });
    if (lag <= MAX_ALERT_LAG_SECONDS) return ok('It runs, and no result had been waiting long for it.');
    return failed(
      `It runs when asked, but a result had been waiting ${Math.round(lag / 60)} minutes for it.`,
      'See that serve has no --alert-every 0 or, on Google Cloud, that the Scheduler job vts-alerts succeeds.',
    );
  },
};

export const mail: Check = {
  name: 'Mail',
  advice: 'Correct VTS_SMTP_URL or VTS_MAIL_FROM. Google Cloud blocks port 25; use 465 or 587.',
  async run({ connection, mailTo }) {
    const { status, error } = await callApi(connection, checkMail, { body: { to: mailTo } }, plainRequest());
    if (status === 'failed') throw new Error(`The mail server cannot be used: ${error}`);
    if (status === 'off') {
      if (mailTo) throw new Error('No mail was sent, since VTS_SMTP_URL is not set.');
      return skipped('VTS_SMTP_URL is not set, so nobody is mailed.');
    }
    return ok(
      mailTo ? `A test mail went to ${mailTo}.` : 'The mail server lets the job in. --mail-to sends a test mail.',
    );
  },
};
