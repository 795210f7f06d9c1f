import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runCli } from '../support/cli';
import { startLab } from '../support/lab';
import { scratchFolder } from '../support/scratch';
import { evidenceOf, logged, logOf, ran, resultXml, STAMP, START } from './support';

it("sends a retry's logs after its results, and those of the attempt that a failure was carried over from", async () => {
  const lab = await startLab();
  const [root, later] = [scratchFolder(), '2026.03.02_00.00.00'];
  const modules = { M: { 'a.A#old': { trace: 'x' }, 'a.A#new': { trace: 'y' } } };
  const logcat = (when, names) => logOf(names.map((name) => ran(name, 'fail', logged('D When', when))));
  const history = `<RunHistory><Run start="${START}"/></RunHistory>`;
  const files = {
    [`results/${STAMP}/test_result.xml`]: resultXml(modules),
    [`results/${later}/test_result.xml`]: resultXml(modules, { start: START + 9000, history }),
    [`logs/${STAMP}/inv_1/device_logcat_test_SER1_1.txt`]: logcat('first', ['a.A#old', 'a.A#new']),
    [`logs/${later}/inv_2/device_logcat_test_SER1_2.txt`]: logcat('second', ['a.A#new']),
    [`logs/${later}/inv_2/a.A#new-SER1-screenshot-on-failure_3.png`]: '\0\0\0 damaged',
    [`logs/${later}/inv_2/bugreport_3.zip`]: 'large',
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  symlinkSync(later, join(root, 'results/latest'));

  const { code, stdout, stderr } = await runCli(['upload', join(root, 'results/latest'), '--json', '--url', lab.url]);
  expect([code, JSON.parse(stdout).runCount]).toEqual([0, 1]);
  expect(stderr).toMatch(/2 files sent; 1 left out.*\n.*screenshot.*left out.*\n.*1 file sent\./);
  expect((await evidenceOf(lab, 'M', 'a.A#new')).log).toContain('second');
  expect((await evidenceOf(lab, 'M', 'a.A#old')).log).toContain('first');
  expect(await lab.list('/uploads')).toHaveLength(1);
});

it('has the record of the results name a cut-off zip among the logs that it leaves out', async () => {
  const lab = await startLab();
  const { stdout } = await runCli(['upload', 'test/fixtures/awkward/cut-zip-among-logs', '--json', '--url', lab.url]);
  expect(JSON.parse(stdout).warnings.join()).toContain('tombstones_1.zip');
});
