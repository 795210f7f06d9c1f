import { execFileSync } from 'node:child_process';
import { runCommand } from '../../shared/model/tradefed-commands';
import { runCli } from '../support/cli';
import { labRequiring } from './support';

it.each(["C#a'; echo no; '", 'C#$(echo no) `echo no`', 'C#a[x="1" *]\nb', '~ \\ !'])(
  'hands %j to the console as it is',
  (name) => {
    const command = runCommand({ suite: 'CTS_ON_GSI', plan: name, module: name, case: name });
    const words = execFileSync('sh', ['-c', `printf '%s\\0' ${command}`], { encoding: 'utf8' }).split('\0');
    expect(words).toEqual(['cts-tradefed', 'run', 'commandAndExit', name, '-m', name, '-t', name, '']);
  },
);

it('makes no command of a suite whose name is not a word', () => {
  expect(runCommand({ suite: 'ls;', plan: 'cts' })).toBeUndefined();
});

it('exits with 0 only for a build that is ready', async () => {
  const lab = await labRequiring('cts');
  const ready = (...args) => runCli(['ready', ...args, '--product', 'heron', '--url', lab.url]);
  await lab.send(1, { M: { a: 'fail' } });
  expect(await ready('7', '--format', 'markdown')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('- `M C#a`: failed 1 of 1 attempt'),
  });
  await lab.waive({ module: 'M' });
  expect(await ready('7')).toMatchObject({ code: 0, stdout: expect.stringContaining('Build 7 of heron is ready') });
  const unknown = await ready('8', '--format', 'json');
  expect([unknown.code, JSON.parse(unknown.stdout).blockers]).toMatchObject([
    1,
    [{ kind: 'missing-plan', plan: 'cts' }],
  ]);
});
