import { setTimeout as sleep } from 'node:timers/promises';
import { jobInTurns, TURN_MS } from '../../shared/features/projects';
import { dayOf } from '../../shared/storage/daily';
import { until } from '../../testing/until';
import { startReceiver, startSmtp } from '../notifications/support';
import { embeddedServices } from '../support/lab';
import { tradefedXml } from '../support/tradefed';
import { startCompany, watching } from './support';

const MINUTE = 60_000;
const build = (id, result) => tradefedXml({ build: id, modules: [{ name: 'Camera', cases: { a: result } }] });

/** Its clock starts early in the job's day, so that no daily step falls into a test. */
async function start(options) {
  const lab = await startCompany(options);
  lab.clock.offset = dayOf(Date.now()) + MINUTE - Date.now();
  const runAfter = (minutes) => ((lab.clock.offset += minutes * MINUTE), lab.admin.runAlerts());
  return { ...lab, runAfter };
}

it('makes no call for an idle project, and visits it again when it is written to', async () => {
  const calls = [];
  const lab = await start({ adapt: watching(calls) });
  const callsOfJob = async () => (
    (calls.length = 0),
    await lab.runAfter(0),
    calls.map(({ project, method }) => project + method)
  );
  await callsOfJob();
  const alone = await callsOfJob();
  const [a] = [await lab.addProject('a'), await lab.addProject('b')];
  await a.upload(build('1', 'pass'));
  for (const minutes of [0, 2, 2]) await lab.runAfter(minutes);
  await callsOfJob();
  expect(await callsOfJob()).toEqual(alone);

  await a.upload(build('2', 'fail'));
  await lab.runAfter(0);
  expect(await a.list('/tests/Camera/breakages')).toHaveLength(1);
});

it('wakes a project when its messages come due, and sends them to its own recipients with its own links', async () => {
  const [smtp, own, other] = [await startSmtp(), await startReceiver(), await startReceiver()];
  const environment = {
    VTS_SMTP_URL: smtp.url,
    VTS_MAIL_TO: 'lab@example.com',
    VTS_PUBLIC_URL: 'https://vts.example.com/',
    VTS_INTERNAL_HOSTS: new URL(own.url).host,
  };
  const lab = await start({ environment });
  const a = await lab.addProject('a');
  await a.call('PUT', '/project-settings', { mailTo: ['a@example.com'] });
  await a.call('POST', '/webhooks', { type: 'slack', name: 'own', url: own.url });
  await lab.admin.call('POST', '/webhooks', { type: 'slack', name: 'other', url: other.url });
  await a.upload(build('1', 'pass'));
  await a.upload(build('2', 'fail'));
  own.answer = (response) => response.writeHead(503).end();
  for (let turn = 0; turn < 20; turn++) await lab.runAfter(3);
  own.answer = (response) => response.end();
  await lab.runAfter(120);

  expect((await a.list('/deliveries')).map(({ status }) => status)).toEqual(['sent', 'sent']);
  expect(smtp.mails).toMatchObject([{ recipients: ['a@example.com'] }]);
  for (const text of [smtp.mails[0].text, own.requests[0].body])
    expect(text).toContain('https://vts.example.com/p/a/tests/Camera');
  expect(other.requests).toEqual([]);
});

it("applies a project's own retention, and not the lab's", async () => {
  const lab = await start({ environment: { VTS_KEEP_POSTSUBMIT_DAYS: '1' } });
  const [a, b] = [await lab.addProject('a'), await lab.addProject('b')];
  await a.call('PUT', '/project-settings', { keepPostsubmitDays: 2 });
  for (const project of [a, b]) for (const id of ['1', '2']) await project.upload(build(id, 'pass'));
  for (const minutes of [0, 2, 2, 4 * 24 * 60, 2]) await lab.runAfter(minutes);
  const runs = (project) =>
    project.list('/tests/Camera/runs').then(
      ({ length }) => length,
      () => 0,
    );
  expect(await runs(a)).toBeLessThan(2);
  expect(await runs(b)).toBe(2);
});

it('gives every project a turn between those of a busy one, and goes on when one fails', async () => {
  const lab = await start();
  for (const name of ['busy', 'failing', 'small']) await lab.addProject(name);
  const turns = [];
  const job = jobInTurns(lab.services, ({ project: { name } = { name: 'default' } }) => async () => {
    turns.push(name);
    if (name === 'failing') throw new Error('It broke.');
    if (name === 'busy') lab.clock.offset += TURN_MS;
    return { outcome: { work: 1 }, isCutShort: name === 'busy' && turns.filter((each) => each === name).length < 3 };
  });
  await expect(job()).rejects.toThrow('It broke.');
  const round = ['default', 'busy', 'small'];
  expect(turns).toEqual(['default', 'busy', 'failing', 'small', ...round, ...round]);
});

it.each([
  ['busy', undefined],
  [undefined, 'small'],
])("reads a project's upload ahead of the backlog of %s, on one machine", async (busy, small) => {
  const { topic, log } = embeddedServices();
  for (let at = 0; at < 100; at++) {
    await topic.publish({ uploadId: `backlog-${at}`, project: busy });
    // Messages of the oldest's millisecond would keep their places too.
    if (at === 0) await sleep(5);
  }
  await topic.publish({ uploadId: 'late', project: small });
  const read = [];
  const stop = topic.subscribe({ deliver: async ({ uploadId }) => read.push(uploadId) }, log, { concurrency: 1 });
  await until(() => read.length === 101, 'every delivery');
  await stop();
  expect(read.indexOf('late')).toBe(1);
});
