import { fork, type ChildProcess } from 'node:child_process';
import { totalmem } from 'node:os';
import type { Settings } from '../../shared/model/settings';
import type { UploadMessage } from '../../shared/platform/topic';

export interface WorkerSetup {
  script: string;
  folder: string;
  settings: Settings;
  /** The limit of its JavaScript heap. */
  memoryMib: number;
}

export type Task = { name: 'ingest'; message: UploadMessage } | { name: 'alert'; project?: string };

export interface Reply {
  id: number;
  answer?: unknown;
  error?: string;
}

/** The worker ended under a task, so the task could not say why it failed. */
export class WorkerDied extends Error {}

const MAX_DEFAULT_MEMORY_MIB = 4096;
/**
 * By default V8 lets a heap grow to four times what is in use, and keeps 48 MiB for young objects. Without the first
 * size, in MiB, a small heap would be collected whole every few buffers. So few young objects are collected sooner by
 * one thread than by several, which must be woken and waited for.
 */
const THRIFTY_HEAP = [
  '--heap-growing-percent=50',
  '--max-semi-space-size=4',
  '--initial-old-space-size=40',
  '--no-parallel-scavenge',
];
/** By default glibc keeps the large buffers that were freed, apart for each thread. */
const THRIFTY_MALLOC = { MALLOC_MMAP_THRESHOLD_: String(256 * 1024), MALLOC_ARENA_MAX: '2' };

/** Half of what the machine or its container has, so that a worker meets its limit before the machine does. */
export function defaultWorkerMemory(): number {
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.min(Math.floor(bytes / 2 / 2 ** 20), MAX_DEFAULT_MEMORY_MIB);
}

/**
 * Runs tasks in a process of its own. If that dies, its tasks fail and the next one starts another. A thread would not
 * do: one large allocation past its memory limit aborts the process around it.
 */
export class WorkerProcess {
  private child: ChildProcess | undefined;
  private ended = Promise.resolve();
  private readonly waiting = new Map<number, { resolve(answer: unknown): void; reject(error: Error): void }>();
  private nextId = 0;
  private isStopped = false;

  constructor(private readonly setup: WorkerSetup) {}

  run<Answer>(task: Task): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.isStopped) return reject(new Error('The server is stopping.'));
      const id = this.nextId++;
      this.waiting.set(id, { resolve, reject });
      this.start().send?.({ id, task });
    });
  }

  /** Called ahead of the first task, it spares that task the wait. */
  start(): ChildProcess {
    if (this.child) return this.child;
    const { script, memoryMib } = this.setup;
    const child = fork(script, {
      execArgv: [...THRIFTY_HEAP, ...process.execArgv, `--max-old-space-size=${memoryMib}`],
      env: { ...THRIFTY_MALLOC, ...process.env },
    });
    // A failure to start or to send is followed by `close`, which fails the tasks.
    let fault: Error | undefined;
    child.on('error', (error) => (fault ??= error)).on('message', (reply: Reply) => this.settle(reply));
    this.ended = new Promise((resolve) =>
      child.once('close', (code, signal) => {
        this.child = undefined;
        this.failAll(this.causeOf(signal ?? fault?.message ?? `exit code ${code}`));
        resolve();
      }),
    );
    child.send?.(this.setup);
    return (this.child = child);
  }

  /** Every task is safe to cut short and to repeat, so none is waited for. */
  async stop(): Promise<void> {
    this.isStopped = true;
    this.child?.kill('SIGKILL');
    await this.ended;
  }

  private settle({ id, answer, error }: Reply): void {
    const task = this.waiting.get(id);
    this.waiting.delete(id);
    if (error === undefined) task?.resolve(answer);
    else task?.reject(new Error(error));
  }

  private causeOf(ending: string): Error {
    if (this.isStopped) return new Error('The server is stopping.');
    if (ending !== 'SIGABRT') return new WorkerDied(`The worker died (${ending}).`);
    // That is how V8 ends a process whose heap is full.
    return new WorkerDied(
      `The worker ran out of its ${this.setup.memoryMib} MiB of memory; see serve --worker-memory.`,
    );
  }

  private failAll(error: Error): void {
    for (const { reject } of this.waiting.values()) reject(error);
    this.waiting.clear();
  }
}
