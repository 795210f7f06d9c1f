import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { changeUpload } from '../../shared/features/uploads/store/upload';
import { LIMITS } from '../../shared/model/limits';
import { clientOf } from '../../testing/client';
import { ADMINISTRATOR, DASHBOARD_URL, deploy, UPLOADER } from '../../testing/cloud/deployment';
import { tradefedXml as generatedXml } from '../../testing/inputs';
import { HOST_TOKEN } from '../../testing/stand-ins/identity';
import { until } from '../../testing/until';
import { startSmtp } from '../notifications/support';
import { runCli } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { tradefedXml } from '../support/tradefed';

const REPORT = readFileSync('test/fixtures/vts-host/01-basic-run.b64');
const PUSHES = Number(/max_delivery_attempts = (\d+)/.exec(readFileSync('terraform/pubsub.tf', 'utf8'))[1]);
const resultOf = (name: string, build = '1', result = 'pass') =>
  tradefedXml({ modules: [{ name, cases: { steady: 'pass', fragile: result } }], build });

let lab, api, cloud, smtp;
beforeAll(async () => {
  smtp = await startSmtp();
  const mail = { VTS_SMTP_URL: smtp.url, VTS_MAIL_TO: 'lab@example.com', VTS_NOTIFY_QUIET_MINUTES: '0' };
  lab = await deploy({ alertEnvironment: mail, redelivery: { attempts: PUSHES, backoffMs: 1 } });
  ({ api, cloud } = lab);
});
afterAll(() => lab.stop());
afterEach(() => {
  for (const { faults } of [cloud.datastore, cloud.pubsub, cloud.storage]) faults.clear();
});

/** Spares a test the quarter of an hour that the scheduled job leaves an upload alone. */
const makeDue = (id: string) =>
  changeUpload(cloud.services, id, (upload) => ({ ...upload, life: { ...upload.life, dueAt: 0 } }));

describe('the deployed functions', () => {
  it("take a host's report through bucket, topic, ingest and alert to an answer", async () => {
    const response = await lab.postAsHost(REPORT);
    expect(response.ok).toBe(true);
    await cloud.pubsub.drained();
    expect((await lab.runScheduledJob()).status).toBe(200);

    const person = await lab.asPerson('viewer@example.com');
    const counts = { name: 'VtsHalLightV2_0Target', passCount: 2, failCount: 4 };
    expect(await person.list('/tests')).toContainEqual(expect.objectContaining(counts));
    expect(await person.list(`/tests/${counts.name}/runs`)).toMatchObject([
      { passCount: 2, failCount: 4, skipCount: 1 },
    ]);
    expect(await person.list(`/tests/${counts.name}/breakages`)).toHaveLength(4);

    const kept = [...cloud.storage.objects.values()].map(({ content }) => content.toString('latin1')).join();
    expect(kept).toContain(counts.name);
    expect(kept + lab.functions.upload.output()).not.toContain(HOST_TOKEN);
  });

  it('run the alert job for an administrator at either address, and mail what broke', async () => {
    const person = await lab.asPerson(ADMINISTRATOR);
    await api.upload(resultOf('__init__'));
    await api.runAlerts();
    await person.upload(resultOf('__init__', '2', 'fail'));
    await person.runAlerts();
    expect(await api.list('/tests/__init__/breakages')).toMatchObject([
      { case: 'C#fragile', lastPassedBuild: '1', firstFailedBuild: '2' },
    ]);
    expect(smtp.to('lab@example.com').at(-1).text).toContain('C#fragile');
  });

  it('tell Scheduler and an administrator that the job failed', async () => {
    cloud.datastore.faults.failNext('runQuery', 'PERMISSION_DENIED', { times: 1000 });
    expect((await lab.runScheduledJob()).status).toBe(500);
    await expect(api.runAlerts()).rejects.toThrow(/^502 .* status 500/);
  });

  it('require sign-in at both addresses, and believe IAP only behind it', async () => {
    const { upload, query } = lab.functions;
    const assertion = await lab.iapHeaders(ADMINISTRATOR);
    const unsigned = { 'x-goog-authenticated-user-email': `accounts.google.com:${ADMINISTRATOR}` };
    for (const client of [clientOf(upload.url), clientOf(upload.url, assertion), clientOf(query.url, unsigned)]) {
      await expect(client.get('/tests')).rejects.toMatchObject({ status: 401 });
      await expect(client.runAlerts()).rejects.toMatchObject({ status: 401 });
    }
    await expect((await lab.asPerson('viewer@example.com')).runAlerts()).rejects.toMatchObject({ status: 403 });
  });

  it('serve the dashboard behind IAP, to which the public address leads', async () => {
    const headers = await lab.iapHeaders('viewer@example.com');
    const page = await (await fetch(lab.functions.query.url, { headers })).text();
    expect(page).toBe(readFileSync('dist/dashboard/index.html', 'utf8'));
    for (const path of ['/', '/tests/a%2Fb?branch=main', '//elsewhere.example']) {
      const answer = await fetch(api.url + path, { redirect: 'manual' });
      expect([answer.status, answer.headers.get('location')]).toEqual([302, DASHBOARD_URL + path]);
    }
    expect((await fetch(`${api.url}/api/v1/nothing`, { redirect: 'manual' })).status).toBe(404);
  });

  it("take an upload at the public address with a service account's ID token", async () => {
    const account = clientOf(api.url, { authorization: `Bearer ${await lab.identity.idToken({ email: UPLOADER })}` });
    expect(await account.upload(resultOf('FromCi'))).toMatchObject({ status: 'ingested', uploadedBy: UPLOADER });
  });

  it('take a report from a host whose doubled slash has been moved into the query', async () => {
    expect((await lab.postAsHost(REPORT, '/api/datastore?path=//api/datastore')).status).toBe(200);
    await cloud.pubsub.drained();
  });

  it("leave an idle connection open for as long as Cloud Run's proxy may use it", async () => {
    for (const { url } of Object.values(lab.functions)) {
      const ask = () => fetch(`${url}/api/v1/health`);
      // The header of the very first answer is made before the hook runs.
      await ask();
      expect((await ask()).headers.get('keep-alive')).toBe('timeout=3600');
    }
  });

  it('take a file of more than 32 MB from the command line, by way of the bucket, and give it back', async () => {
    const path = join(scratchFolder(), 'test_result.xml');
    writeFileSync(path, resultOf('Large').replace('<RunHistory>', `${' \n'.repeat(LIMITS.requestBytes / 2)}$&`));
    const { code, stderr } = await runCli(['upload', path, '--url', api.url, '--token', lab.token]);
    expect({ code, stderr }).toMatchObject({ code: 0 });
    await cloud.pubsub.drained();
    expect([...cloud.storage.objects.keys()]).toContainEqual(expect.stringContaining('direct-'));
    expect(await api.list('/tests/Large/runs')).toMatchObject([{ passCount: 2 }]);

    const { id } = (await api.list('/uploads')).find(({ bytes }) => bytes > LIMITS.requestBytes);
    const headers = { authorization: `Bearer ${lab.token}`, 'accept-encoding': 'identity' };
    const raw = await fetch(`${api.url}/api/v1/uploads/${id}/raw`, { headers });
    // Cloud Run refuses an answer of this size unless it is chunked.
    expect(raw.headers.get('transfer-encoding')).toBe('chunked');
    expect(Buffer.from(await raw.arrayBuffer()).equals(readFileSync(path))).toBe(true);
  });

  it('find again an upload that was stored but never published', async () => {
    cloud.pubsub.faults.failNext('publish', 'PERMISSION_DENIED');
    const id = await api.send(resultOf('Unpublished'));
    await cloud.pubsub.drained();
    expect(await api.get(`/uploads/${id}`)).toMatchObject({ status: 'queued' });
    await makeDue(id);
    await lab.runScheduledJob();
    expect(await api.outcome(id)).toMatchObject({ status: 'ingested' });
  });

  it('show why an upload was set aside after ten attempts, and ingest it once the cause is gone', async () => {
    cloud.storage.faults.failNext('GET', 403, { times: 1000 });
    const id = await api.send(resultOf('DeadLettered'));
    await cloud.pubsub.drained();
    expect(await api.get(`/uploads/${id}`)).toMatchObject({ status: 'rejected', error: expect.stringMatching(/403/) });
    expect(lab.functions.ingest.output().match(RegExp(`${id}.*"ingest failed"`, 'g'))).toHaveLength(10);
    cloud.storage.faults.clear();
    await makeDue(id);
    await lab.runScheduledJob();
    await cloud.pubsub.drained();
    expect(await api.list('/tests/DeadLettered/runs')).toHaveLength(1);
  });

  it("do not hold it against an upload that ingest's service is full", async () => {
    Object.assign(lab.ingestLoad, { capacity: 0, turnedAway: 0 });
    const id = await api.send(resultOf('Patient'));
    await until(() => lab.ingestLoad.turnedAway > 10, 'ten pushes to be turned away');
    lab.ingestLoad.capacity = Infinity;
    expect(await api.outcome(id)).toMatchObject({ status: 'ingested' });
  });

  it('name the cause when the service stays full through every push', async () => {
    lab.ingestLoad.capacity = 0;
    const { deadLetters } = cloud.pubsub.usage;
    const id = await api.send(resultOf('TurnedAway'));
    await until(() => cloud.pubsub.usage.deadLetters > deadLetters, 'the dead letter');
    lab.ingestLoad.capacity = Infinity;
    expect((await api.outcome(id)).error).toMatch(/^Set aside.*full or down/);
  });

  it('spend at most 8 Datastore calls and 10 writes on a repeat run of 20,000 cases', async () => {
    const runOf = (seed: number) =>
      Buffer.concat([...generatedXml({ cases: 20_000, failureShare: 0.001, seed, build: `${seed}` })]);
    // An API token would cost a read whenever its cache ran out.
    const person = await lab.asPerson(ADMINISTRATOR);
    await person.upload(runOf(1));
    await cloud.pubsub.drained();
    cloud.datastore.takeUsage();
    const id = await person.send(runOf(2));
    await cloud.pubsub.drained();
    const { calls, writes } = cloud.datastore.takeUsage();
    expect(await api.get(`/uploads/${id}`)).toMatchObject({ status: 'ingested', counts: { results: 20_000 } });
    expect(calls).toBeLessThanOrEqual(8);
    expect(writes).toBeLessThanOrEqual(10);
  });
});

// Last, since it ends the rule that all whom IAP admits are viewers.
it('serves a project at both addresses, with its own ingest and job', async () => {
  const person = await lab.asPerson(ADMINISTRATOR);
  await person.call('POST', '/projects', { name: 'acme' });
  const { token } = await person.call('POST', '/tokens', { name: 'root', role: 'administrator' });
  const acme = clientOf(`${api.url}/p/acme`, { authorization: `Bearer ${token}` });
  await acme.upload(resultOf('OnlyInAcme'));
  await acme.runAlerts();
  expect(await acme.list('/tests')).toMatchObject([{ name: 'OnlyInAcme', passCount: 2 }]);
  expect(JSON.stringify(await person.list('/tests'))).not.toContain('OnlyInAcme');
  const page = await fetch(`${acme.url}/plans`, { redirect: 'manual' });
  expect(page.headers.get('location')).toBe(`${DASHBOARD_URL}/p/acme/plans`);
  await person.call('DELETE', '/projects/acme?confirm=acme');
});
