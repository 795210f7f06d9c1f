// `npm run demo`: fills a scratch folder with the simulated lab, and serves it until it is interrupted.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Command } from 'commander';
import { DEFAULT_PORT } from '../../cli/options';
import { showStatus } from '../../cli/terminal';
import { createAlertJob } from '../../functions/alert';
import { readEnvironment, Settings } from '../../shared/model/settings';
import { openDataFolder } from '../../shared/platform/embedded/data-folder';
import { writeSources } from './coverage';
import { fillLab } from './fill';
import { DAYS } from './schedule';

const PROGRAM = join(import.meta.dirname, '../../dist/cli/main.js');

const { port } = new Command('npm run demo --')
  .description('serve a simulated lab from a scratch folder')
  .option('--port <number>', 'the port', String(DEFAULT_PORT))
  .parse()
  .opts<{ port: string }>();

const scratch = mkdtempSync(join(tmpdir(), 'vts-demo-'));
const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interruption.abort());

/** Runs `work` with a server on the scratch folder. The user's own settings stay out, so that nobody gets its mail. */
async function withServer(args: string[], work: (baseUrl: string, ended: Promise<unknown>) => Promise<unknown>) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('VTS_'));
  const env = { ...Object.fromEntries(inherited), VTS_LOG_LEVEL: 'error', VTS_SOURCE: `checkout:${scratch}/source` };
  const command = [PROGRAM, 'serve', '--data', join(scratch, 'data'), ...args];
  const child = spawn(process.execPath, command, { env, stdio: ['ignore', 'inherit', 'pipe'] });
  const ended = once(child, 'close');
  const [greeting] = await Promise.race([once(createInterface(child.stderr), 'line'), ended]);
  try {
    const baseUrl = /is at (\S+),/.exec(String(greeting))?.[1];
    if (!baseUrl) throw new Error(String(greeting));
    child.stderr.pipe(process.stderr);
    if (!interruption.signal.aborted) await Promise.race([work(baseUrl, ended), once(interruption.signal, 'abort')]);
  } finally {
    child.kill();
    await ended;
  }
}

async function runJobAt(timeMs: number): Promise<void> {
  const ports = openDataFolder(join(scratch, 'data'), readEnvironment(Settings, { VTS_LOG_LEVEL: 'error' }));
  const offset = timeMs - Date.now();
  await createAlertJob({ ...ports, now: () => Date.now() + offset })().finally(ports.close);
}

try {
  writeSources(join(scratch, 'source'));
  // Finds a port that is taken now, and not once the lab is ready.
  await withServer(['--port', port], async () => {});
  console.error(`Simulating ${DAYS} days of a device lab.`);
  await withServer(['--port', '0', '--alert-every', '0'], (baseUrl) =>
    fillLab({ baseUrl }, Date.now(), { runJobAt, onDay: (done) => showStatus(`Day ${done} of ${DAYS}`) }),
  );
  showStatus('');
  await withServer(['--port', port], (baseUrl, ended) => {
    console.error(`The demo is at ${baseUrl}, with simulated data. Ctrl-C stops it and deletes the data.`);
    return ended;
  });
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = interruption.signal.aborted ? 0 : 1;
} finally {
  rmSync(scratch, { recursive: true });
}
process.exit();
