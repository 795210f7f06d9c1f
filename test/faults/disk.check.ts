// Needs Linux, with strace and prlimit, and no privileges: npm run test:disk
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { clientOf } from '../../testing/client';
import { PROGRAM } from '../support/cli';
import { afterTests, scratchFolder } from '../support/scratch';
import { tradefedXml } from '../support/tradefed';

const resultOf = (build) => tradefedXml({ build, modules: [{ name: 'M', cases: { a: 'pass', b: 'fail' } }] });

/** Starts the server in a process group of its own, with its log in a file. */
async function serveUnder(wrapper: string[]) {
  const folder = realpathSync(scratchFolder(tmpdir()));
  const [data, logFile] = [join(folder, 'data'), join(folder, 'log')];
  const log = openSync(logFile, 'a');
  const [program, ...args] = [...wrapper, process.execPath, PROGRAM, 'serve', '--port', '0', '--data', data];
  const child = spawn(program, [...args, '--alert-every', '0'], { detached: true, stdio: ['ignore', log, 'pipe'] });
  closeSync(log);
  await once(child, 'spawn');
  const closed = once(child, 'close');
  async function stop() {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGTERM');
    return (await closed)[0];
  }
  afterTests(stop);
  const [greeting] = await once(child.stderr, 'data');
  expect(String(greeting)).toMatch(/is at/);
  const processes = () => [
    child.pid,
    ...readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').match(/\d+/g),
  ];
  return { ...clientOf(/is at (\S+),/.exec(greeting)[1]), data, logFile, processes, stop };
}

/** The system calls in a trace, in the order in which they returned. */
function returnedCalls(trace: string): string[] {
  const unfinished = new Map();
  return trace.split('\n').flatMap((line) => {
    const [, thread, call = ''] = /^(\d+)\s+(.*)/.exec(line) ?? [];
    if (!call.endsWith('<unfinished ...>')) return call.startsWith('<...') ? unfinished.get(thread) + call : call;
    unfinished.set(thread, call);
    return [];
  });
}

it('syncs the file, its name and its record before it acknowledges an upload', async () => {
  const trace = join(scratchFolder(tmpdir()), 'trace');
  const calls = 'trace=fsync,fdatasync,/^rename,write,writev,pwrite64';
  const server = await serveUnder(['strace', '-f', '--seccomp-bpf', '-y', '-s', '8192', '-e', calls, '-o', trace]);
  const id = await server.send(resultOf('1'));
  await server.stop();

  const steps = {
    'file written': /^write\(\d+<.*\.partial\/.* = [1-9]\d*$/,
    'file synced': /^f(data)?sync\(\d+<.*\.partial\/.* = 0/,
    'file named': /^rename.*objects\/uploads\/.* = 0/,
    'name synced': /^f(data)?sync\(\d+<.*objects\/uploads>.* = 0/,
    'record written': new RegExp(`^pwrite64\\(\\d+<.*-wal>.*${id}`),
    'record synced': /^f(data)?sync\(\d+<.*-wal>.* = 0/,
    acknowledged: /^writev?\(.*HTTP\/1.1 202/,
  };
  const seen = returnedCalls(readFileSync(trace, 'utf8')).flatMap((call) =>
    Object.keys(steps).filter((step) => steps[step].test(call)),
  );
  const untilAnswer = seen.slice(seen.indexOf('file written'), seen.indexOf('acknowledged') + 1);
  expect([...new Set(untilAnswer)]).toEqual(Object.keys(steps));
  expect(untilAnswer.at(-2)).toBe('record synced');
});

describe.each([
  ['no byte', 0],
  ['the file but not its record', 2000],
])('a disk with room for %s', (_room, bytes) => {
  it('gives a 503, still answers reads, and recovers without a restart', async () => {
    const server = await serveUnder([]);
    await server.upload(resultOf('1'));
    await server.runAlerts();
    await server.upload(resultOf('2'));
    const processes = server.processes();
    // Past this offset the kernel refuses every write of the process to any file, the log included.
    const limitFiles = (size) => processes.map((pid) => execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${size}:`]));

    limitFiles(bytes);
    const refused = await server.request('/uploads', { method: 'POST', body: resultOf('3') });
    expect([refused.status, refused.headers.has('retry-after')]).toEqual([503, true]);
    expect(await server.list('/tests/M/runs')).toHaveLength(2);
    expect(readdirSync(join(server.data, 'objects/.partial'))).toEqual([]);
    const job = server.runAlerts();
    await server.get('/health');

    limitFiles('unlimited');
    await job;
    const { id, status } = await server.upload(resultOf('3'));
    await server.runAlerts();
    expect(status).toBe('ingested');
    expect(await server.list('/tests/M/runs')).toHaveLength(3);
    expect(await server.get('/tests/M')).toMatchObject({ passCount: 1, failCount: 1 });
    expect(server.processes()).toEqual(processes);
    expect(readFileSync(server.logFile, 'utf8')).toMatch(new RegExp(`${id}.*upload stored`));
    expect(await server.stop()).toBe(0);
  });
});
