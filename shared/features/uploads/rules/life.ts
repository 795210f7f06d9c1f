// An upload's life, as steps from one status to the next. docs/architecture.md has the diagram.
import type { UploadStatus } from '../../../model/upload';

/** Times that are numbers are milliseconds since the epoch. At `dueAt` the scheduled job comes back to the upload. */
export type UploadLife =
  | {
      status: 'queued';
      dueAt: number;
      /** How often the job has published it again. */
      revivals: number;
      /** The repeated pushes that have reached ingest since it joined the queue. */
      retries?: number;
      /** Why the last attempt failed. */
      error?: string;
      /** Set if it was ingested before, which may have left runs that the next ingest does not yield. */
      requeuedAt?: number;
    }
  | { status: 'ingested'; finishedAt: string }
  /** For what the file holds. */
  | { status: 'rejected'; finishedAt: string; error: string }
  /** Ingest kept failing, through no known fault of the file. Without `dueAt` the job has given up. */
  | { status: 'set-aside'; finishedAt: string; error: string; revivals: number; dueAt?: number }
  /** No list or read shows it, and no ingest may add to it. */
  | { status: 'deleting'; dueAt: number };

type Queued = Extract<UploadLife, { status: 'queued' }>;

export type UploadEvent =
  /** A person asks for another ingest, or sends a file again that was set aside. */
  | { type: 'requeue' }
  | { type: 'revive' }
  | { type: 'retry' }
  | { type: 'fail'; error: string }
  | { type: 'dead-letter' }
  | { type: 'delete' };

/** Longer than an ingest takes, so that one still waiting its turn is seldom published twice. That does no harm. */
const FIRST_REVIVAL_MS = 15 * 60_000;
const MAX_REVIVAL_MS = 24 * 3600_000;
/** After this many further rounds, spread over a day or so, only a person or a new upload of the file tries again. */
const MAX_REVIVALS = 4;
/** By then a query of a legacy database shows every run, and a client has repeated a request whose answer was lost. */
const SECOND_LOOK_MS = 2 * 60_000;

function nextRevival(now: number, revivals: number): number {
  return now + Math.min(FIRST_REVIVAL_MS * 4 ** revivals, MAX_REVIVAL_MS);
}

export function newlyQueued(now: number, revivals = 0): Queued {
  return { status: 'queued', revivals, dueAt: nextRevival(now, revivals) };
}

/** Undefined where the event changes nothing. Only ingest ends the wait in the queue, as `ingested` or `rejected`. */
export function lifeAfter(life: UploadLife, event: UploadEvent, now: number): UploadLife | undefined {
  if (life.status === 'deleting') return undefined;
  const queued = life.status === 'queued' ? life : undefined;
  const { requeuedAt, retries } = queued ?? { requeuedAt: now };
  switch (event.type) {
    case 'requeue':
      return { ...newlyQueued(now), requeuedAt, retries };
    case 'revive':
      if (!('revivals' in life) || (life.dueAt ?? Infinity) > now) return undefined;
      return { ...newlyQueued(now, life.revivals + 1), requeuedAt, retries, error: queued?.error };
    case 'retry':
      return queued && { ...queued, retries: (retries ?? 0) + 1 };
    case 'fail':
      return queued && { ...queued, error: event.error };
    case 'dead-letter':
      return queued && setAside(queued, now);
    case 'delete':
      return { status: 'deleting', dueAt: now + SECOND_LOOK_MS };
  }
}

function setAside({ revivals, retries, error }: Queued, now: number): UploadLife {
  const cause =
    error ?? (retries ? 'it ran out of memory or time, and left no message' : 'its service was full or down');
  return {
    status: 'set-aside',
    finishedAt: new Date(now).toISOString(),
    error: `Set aside, because ingest failed again and again: ${cause}`,
    revivals,
    dueAt: revivals < MAX_REVIVALS ? nextRevival(now, revivals) : undefined,
  };
}

/** The API knows three: to a user, an upload that was set aside is rejected. One that is being deleted has none. */
export function shownStatusOf({ status }: UploadLife): UploadStatus | undefined {
  if (status === 'deleting') return undefined;
  return status === 'set-aside' ? 'rejected' : status;
}
