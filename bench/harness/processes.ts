import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { sum } from 'simple-statistics';
import { atEnd } from './scratch';

const CLOCK_TICK_MS = 10;
const SAMPLE_MS = 100;

/** The user's own settings stay out, so that they change no figure and nobody gets mail. */
function ownEnvironment(settings: Record<string, string> = {}): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('VTS_'))),
    ...settings,
  };
}

function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    // It has just ended.
    return '';
  }
}

/** A process and its descendants. */
export function familyOf(pid: number): number[] {
  return [pid, ...(procFile(pid, `task/${pid}/children`).match(/\d+/g) ?? []).map(Number).flatMap(familyOf)];
}

/** The sum of the processes' peaks, so pages that they share count in each. */
export function peakMib(pids: number[]): number {
  return sum(pids.map((pid) => Number(/VmHWM:\s*(\d+)/.exec(procFile(pid, 'status'))?.[1] ?? 0))) / 1024;
}

/** Of a process and its descendants. Other work on the machine disturbs it less than the clock. */
export function cpuMs(pid: number): number {
  const userAndSystem = (each: number) => procFile(each, 'stat').split(') ').at(-1)!.split(' ').slice(11, 13);
  return sum(familyOf(pid).flatMap(userAndSystem).map(Number)) * CLOCK_TICK_MS;
}

function startNode(args: string[], settings?: Record<string, string>, cwd?: string) {
  const child = spawn(process.execPath, args, {
    cwd,
    env: ownEnvironment(settings),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const ended = once(child, 'close');
  return { child, ended, stop: atEnd(() => (child.kill(), ended)) };
}

/** Runs Node to its end. An exit code that is not in `codes` throws. */
export async function runNode(args: string[], { settings = {}, cwd = '.', codes = [0] } = {}) {
  const began = performance.now();
  const { child, ended, stop } = startNode(args, settings, cwd);
  let mib = 0;
  const sampler = setInterval(() => (mib = Math.max(mib, peakMib(familyOf(child.pid!)))), SAMPLE_MS);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), ended]);
  const ms = performance.now() - began;
  clearInterval(sampler);
  await stop();
  if (!codes.includes(code)) throw new Error(`node ${args.join(' ')} ended with ${code}: ${stderr.slice(-2000)}`);
  return { ms, mib, stdout, code: code as number };
}

/** Starts a server that says on its standard error where it "is at". */
export async function startListening(args: string[], settings?: Record<string, string>) {
  const { child, ended, stop } = startNode(args, settings);
  const passOn = (piece: Buffer) => process.stderr.write(piece);
  child.stdout.on('data', passOn);
  let said = '';
  const baseUrl = await new Promise<string>((ready, fail) => {
    child.stderr.on('data', (piece) => {
      const address = /is at (\S+),/.exec((said += piece));
      if (address) ready(address[1]!);
    });
    ended.then(() => fail(new Error(said)), fail);
  });
  child.stderr.on('data', passOn);
  return { baseUrl, pid: child.pid!, ended, stop };
}
