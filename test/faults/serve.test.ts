import { execFileSync } from 'node:child_process';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { jest } from '@jest/globals';
import { clientOf } from '../../testing/client';
import { startSmtp } from '../notifications/support';
import { runCli, serve } from '../support/cli';
import { embeddedServices } from '../support/lab';
import { scratchFolder } from '../support/scratch';
import { tradefedXml } from '../support/tradefed';
import { labOver } from '../upkeep/support';

// A worker takes many rounds of garbage collection to give up.
jest.setTimeout(600_000);

const resultOf = (name, cases, build = '1') => tradefedXml({ build, modules: [{ name, cases }] });
const passing = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`case${at}`, 'pass']));

it('sets aside an upload that kills its worker, with the reason, and ingests those around it', async () => {
  const server = await serve({ args: ['--worker-memory', '32'] });
  // A benchmark is parsed whole, and each of these objects takes twenty times its text.
  const params = Array(1_000_000).fill({});
  const benchmark = { name: 'b', className: 'C', metrics: { timeNs: { runs: [1] } }, params };
  const huge = gzipSync(JSON.stringify({ benchmarks: [benchmark] }), { level: 1 });
  const poison = await server.send(huge, { module: 'Huge' });
  const others = [];
  while ((await server.get(`/uploads/${poison}`)).status === 'queued') {
    others.push(await server.send(resultOf(`M${others.length}`, passing(3))));
    await sleep(250);
  }
  expect((await server.outcome(poison)).error).toMatch(/^Set aside.*ran out of its 32 MiB.*--worker-memory/);
  for (const id of others) expect(await server.outcome(id)).toMatchObject({ status: 'ingested' });
  expect(await server.list('/tests')).toHaveLength(others.length);
  expect(await server.stop()).toBe(0);

  const larger = await serve({ data: server.data });
  await larger.call('POST', `/uploads/${poison}/ingest`);
  expect(await larger.outcome(poison)).toMatchObject({ status: 'ingested', runs: [{ module: 'Huge' }] });
});

it('stops cleanly while a worker holds an ingest, and finishes it after the next start', async () => {
  const server = await serve();
  await server.upload(resultOf('First', passing(1)));
  // A suspended worker is handed the ingest and never ends it, however fast ingest is.
  const workers = String(execFileSync('ps', ['-A', '-o', 'pid=,ppid='])).matchAll(
    RegExp(`(\\d+) +${server.pid}$`, 'gm'),
  );
  for (const [, pid] of workers) process.kill(Number(pid), 'SIGSTOP');
  const id = await server.send(resultOf('Held', passing(1000)));
  expect(await server.get(`/uploads/${id}`)).toMatchObject({ status: 'queued' });
  expect(await server.stop()).toBe(0);
  expect(server.output.stdout).not.toMatch(/"ERROR"|"results":1000\b/);

  const again = await serve({ data: server.data });
  expect(await again.outcome(id)).toMatchObject({ status: 'ingested' });
  expect(await again.list('/tests/Held/runs')).toMatchObject([{ passCount: 1000 }]);
});

it('ingests at its start an upload that was recorded but never published', async () => {
  // This lab's messages stay in memory, so its folder is as a kill or a backup between the two writes leaves it.
  const lab = await labOver(embeddedServices());
  const id = await lab.send(resultOf('M', passing(3)));
  expect(await (await serve({ data: lab.raw.folder })).outcome(id)).toMatchObject({ status: 'ingested' });
});

it('loses nothing when it is killed at random moments under load', () => {
  const output = execFileSync(process.execPath, ['--import', 'tsx', 'test/faults/run-kills.ts', '--kills', '4']);
  const totals = JSON.parse(String(output));
  expect(totals).toMatchObject({ kills: 4, lost: 0, damaged: 0 });
  expect(totals.acknowledged).toBeGreaterThanOrEqual(4);
});

it.each([
  ['127.0.0.1', '127.0.0.1'],
  ['0.0.0.0', hostname()],
])('links its mail to its own address when it listens on %s', async (host, linkedHost) => {
  const [smtp, data] = [await startSmtp(), scratchFolder()];
  const { stdout: token } = await runCli(['token', 'create', 'qa', '--role', 'administrator', '--data', data]);
  const environment = { VTS_SMTP_URL: smtp.url, VTS_MAIL_TO: 'lab@example.com', VTS_NOTIFY_QUIET_MINUTES: '0' };
  const { port } = new URL((await serve({ data, args: ['--host', host], environment })).url);
  const client = clientOf(`http://127.0.0.1:${port}`, { authorization: `Bearer ${token.trim()}` });
  await client.upload(resultOf('M', { a: 'fail' }));
  await client.runAlerts();
  expect(smtp.mails[0].text).toContain(`http://${linkedHost}:${port}/tests/M`);
});
