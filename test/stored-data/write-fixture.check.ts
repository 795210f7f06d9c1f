// Writes the fixture of the current format version: npm run fixture
// It refuses to replace one. Delete the folder of a version that has not been released to write it anew.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FORMAT_VERSION } from '../../shared/platform/format-version';
import { modulePath } from '../../testing/client';
import { runCli, serve } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { buildXml, FIXTURES } from './story';

const SAMPLES = 'test/fixtures/vts-host';
const LISTS = 'tests uploads plan-runs builds clusters favorites known-issues notifications tokens webhooks'.split(' ');
/** What follows the clock of whoever asks. */
const UNSTEADY = ['stale'];

async function fill(server) {
  for (const sample of readdirSync(SAMPLES).filter((name) => name.endsWith('.b64'))) {
    await server.postReport(
      readFileSync(join(SAMPLES, sample)),
      sample.includes('suite') ? '/api/test_suite' : undefined,
    );
  }
  await server.call('POST', '/known-issues', { case: 'C#known', note: 'Antenna' });
  for (const build of [1, 2, 3]) {
    await server.upload(buildXml(build));
    await server.runAlerts();
  }
  await server.upload('<testsuite name="s"><testcase name="timed" time="1.5"/></testsuite>', { module: 'a/b#c%' });
  await server.upload('<testsuite');
  await server.runAlerts();
  await server.call('PUT', '/favorites/Story', { muted: true });
  await server.call('POST', '/tokens', { name: 'host-1' });
  await server.call('POST', '/webhooks', {
    name: 'chat',
    type: 'slack',
    url: 'https://chat.invalid/hook',
    enabled: false,
  });
}

async function recordAnswers(server) {
  const answers = {};
  const record = async (path) => (answers[path] = await server.call('GET', path)).items;
  for (const list of LISTS) await record(`/${list}`);
  for (const { id } of answers['/plan-runs'].items) await record(`/plan-runs/${id}/modules`);
  for (const { name } of answers['/tests'].items) {
    const module = modulePath(name);
    await record(`${module}/breakages`);
    for (const { id } of await record(`${module}/performance`)) await record(`${module}/performance/${id}`);
    for (const { id, coverage } of await record(`${module}/runs`)) {
      const run = `${module}/runs/${id}`;
      for (const path of [run, `${run}/cases?limit=10`, `${run}/hal-coverage`]) await record(path);
      for (const point of await record(`${run}/profiling`)) await record(`${run}/profiling/${point.id}/values`);
      if (coverage) await record(`${run}/coverage`);
    }
  }
  return answers;
}

it('writes a data folder and the answers that it gives', async () => {
  const fixture = join(FIXTURES, String(FORMAT_VERSION));
  expect(existsSync(fixture)).toBe(false);
  const server = await serve();
  await fill(server);
  const answers = JSON.stringify(await recordAnswers(server), (key, value) =>
    UNSTEADY.includes(key) ? undefined : value,
  );
  const backup = scratchFolder();
  expect(await runCli(['backup', backup, '--data', server.data])).toMatchObject({ code: 0 });
  rmSync(join(backup, 'serve.lock'), { force: true });
  cpSync(backup, join(fixture, 'data'), { recursive: true });
  writeFileSync(join(fixture, 'answers.json'), `${answers}\n`);
});
