import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { clientOf } from '../../testing/client';
import { afterTests, scratchFolder } from './scratch';

/** The built CLI. `npm test` builds it first. */
export const PROGRAM = resolve('dist/cli/main.js');

export function runCli(args, environment = {}) {
  return new Promise((done) =>
    execFile(
      process.execPath,
      [PROGRAM, ...args],
      { env: { ...process.env, ...environment } },
      (error, stdout, stderr) => done({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

/** Starts `vts-dashboard serve` as a process, with the alert timer off. */
export async function serve({ data = scratchFolder(), args = [], environment = {} } = {}) {
  const command = [PROGRAM, 'serve', '--port', '0', '--data', data, '--alert-every', '0', ...args];
  const child = spawn(process.execPath, command, { env: { ...process.env, ...environment } });
  const exited = once(child, 'close');
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) child[name].on('data', (text) => (output[name] += text));
  async function stop(signal = 'SIGTERM') {
    child.kill(signal);
    return (await exited)[0];
  }
  afterTests(() => stop('SIGKILL'));
  const url = await new Promise((ready, fail) => {
    child.stderr.on('data', () => {
      const address = /is at (\S+),/.exec(output.stderr);
      if (address) ready(address[1]);
    });
    exited.then(() => fail(new Error(output.stderr)));
  });
  return { ...clientOf(url), data, pid: child.pid, output, stop };
}
