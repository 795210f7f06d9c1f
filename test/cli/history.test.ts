import { spawn } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { until } from '../../testing/until';
import { suiteXml, zipOf } from '../formats/files';
import { PROGRAM, runCli } from '../support/cli';
import { startLab } from '../support/lab';
import { afterTests, scratchFolder } from '../support/scratch';
import { tradefedXml } from '../support/tradefed';

const resultOf = (build) => tradefedXml({ build, modules: [{ name: 'M', cases: { a: 'pass' } }] });
const stamp = (day) => `2026.01.0${day}_10.00.00`;

function write(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

const namesOf = async (lab) => (await lab.list('/uploads')).map(({ fileName }) => fileName).reverse();

it('sends each result of a tree, oldest first, skips a bad one, and then sends only what is missing', async () => {
  const lab = await startLab();
  const root = write(scratchFolder(), {
    [`android-cts/results/${stamp(4)}/test_result.xml`]: resultOf('4'),
    [`android-cts/results/${stamp(4)}.zip`]: await zipOf({ 'test_result.xml': resultOf('4') }),
    [`android-cts/logs/${stamp(4)}/host_log.txt`]: 'a log',
    [`android-cts/results/${stamp(3)}/test_result.xml`]: resultOf('3').slice(0, -20),
    [`android-cts/results/${stamp(6)}/vintf-files/manifest.xml`]: '<manifest/>',
    'android-cts/testcases/M/test_result.xml': resultOf('9'),
    'old/second.zip': await zipOf({ 'r/test_result.xml': resultOf('2') }),
    'old/z-first.xml': resultOf('1'),
    'unit.xml': suiteXml('<testcase name="t"><failure/></testcase>'),
  });
  symlinkSync(stamp(4), join(root, 'android-cts/results/latest'));
  const send = () => runCli(['upload', root, '--url', lab.url, '--branch', 'main', '--host', '']);

  const first = await send();
  expect(first.code).toBe(1);
  expect(first.stderr).toMatch(/\[3\/4\] .*01\.03_10\.00\.00: rejected\. .*truncated/);
  expect(first.stderr).toContain(`${stamp(6)}: skipped`);
  expect(first.stderr).toContain('5 results: 4 sent, 0 already there, 1 rejected.');
  expect((await namesOf(lab)).slice(0, 4)).toEqual(['z-first.xml', 'second.zip', `${stamp(3)}.zip`, `${stamp(4)}.zip`]);
  expect(await lab.list('/uploads')).toMatchObject([{ counts: { fail: 1 } }, { files: { passedOver: 0 } }, {}, {}, {}]);

  write(root, { [`android-cts/results/${stamp(3)}/test_result.xml`]: resultOf('3') });
  expect(await send()).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('1 sent, 4 already there, 0 rejected'),
  });
  expect((await lab.list('/tests/M/runs')).map(({ build }) => build)).toEqual(['4', '3', '2', '1']);
});

it('sends a tree as one upload with --together, without the programs of the suite', async () => {
  const lab = await startLab();
  const files = [1, 2].map((day) => [`results/${stamp(day)}/test_result.xml`, resultOf(String(day))]);
  const root = write(scratchFolder(), { ...Object.fromEntries(files), 'testcases/M.config': 'large' });
  const { stdout } = await runCli(['upload', root, '--together', '--json', '--url', lab.url]);
  expect(JSON.parse(stdout)).toMatchObject({ runCount: 2, files: { readCount: 2, passedOver: 0 } });
});

it('goes on, with --watch, to send each result once it is finished', async () => {
  const lab = await startLab();
  const root = write(scratchFolder(), {
    'a/test_result.xml': resultOf('1'),
    'b/test_result.xml': resultOf('2').slice(0, -20),
  });
  const child = spawn(process.execPath, [PROGRAM, 'upload', root, '--watch', '--interval', '0.05', '--url', lab.url], {
    stdio: 'ignore',
  });
  afterTests(() => child.kill());
  const hasSent = (name) => until(async () => (await namesOf(lab)).includes(name), name);
  await hasSent('a.zip');
  write(root, { 'c/test_result.xml': resultOf('3') });
  await hasSent('c.zip');
  write(root, { 'b/test_result.xml': resultOf('2') });
  await hasSent('b.zip');
  expect(await namesOf(lab)).toEqual(['a.zip', 'c.zip', 'b.zip']);
});
