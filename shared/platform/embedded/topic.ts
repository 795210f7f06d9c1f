import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Subscriber, Topic, UploadMessage } from '../topic';
import type { Database } from './database';

export interface DeliveryPolicy {
  /** Enough that small uploads share syncs, and few enough to bound memory. */
  concurrency: number;
  maxAttempts: number;
  firstBackoffMs: number;
}

const DEFAULT_POLICY: DeliveryPolicy = { concurrency: 16, maxAttempts: 6, firstBackoffMs: 1000 };
const MAX_BACKOFF_MS = 600_000;
/** A backoff is multiplied by a random number between this and one less. */
const MAX_JITTER = 1.5;
/** How soon a retry, or a message that another thread published, is noticed. */
const POLL_MS = 200;
const FEW_MESSAGES = 16;
/** The project of a row, which is empty for `default`. */
const PROJECT = `substr(upload_id, instr(upload_id || '/', '/') + 1)`;

interface Message {
  id: number;
  /** `UPLOAD`, or `UPLOAD/PROJECT`. */
  text: string;
  failures: number;
}

function textOf({ uploadId, project }: UploadMessage): string {
  return project ? `${uploadId}/${project}` : uploadId;
}

function messageOfText(text: string): UploadMessage {
  const [uploadId = '', project] = text.split('/');
  return project ? { uploadId, project } : { uploadId };
}

/** A message stays in its table until it has been handled, so one in flight when the server dies is delivered again. */
export class SqliteTopic implements Topic {
  private readonly sql;
  private wake = (): void => {};

  constructor(private readonly database: Database) {
    const { sqlite } = database;
    this.sql = {
      // A project with few messages goes ahead of the others', so that one project's backlog holds up no other.
      add: sqlite.prepare(
        `INSERT INTO messages (upload_id, due_at, failures) VALUES (@text, CASE
           WHEN (SELECT count(*) FROM (SELECT 1 FROM messages WHERE ${PROJECT} = @project LIMIT ${FEW_MESSAGES})) < ${FEW_MESSAGES}
           THEN min(@now, coalesce((SELECT due_at FROM messages WHERE ${PROJECT} <> @project ORDER BY due_at LIMIT 1), @now))
           ELSE @now END, 0)`,
      ),
      addMissing: sqlite.prepare(
        `INSERT INTO messages (upload_id, due_at, failures)
         SELECT value, ?, 0 FROM json_each(?) WHERE value NOT IN (SELECT upload_id FROM messages)`,
      ),
      // A message that is due later than its longest backoff allows was stamped before the clock was set back.
      due: sqlite.prepare<unknown[], Message>(
        `SELECT id, upload_id AS text, failures FROM messages
         WHERE (due_at <= @now OR due_at > @now + ${MAX_JITTER} * min(@firstBackoffMs * (1 << min(failures, 30) >> 1), ${MAX_BACKOFF_MS}))
           AND upload_id NOT IN (SELECT value FROM json_each(@busy))
         ORDER BY due_at LIMIT @limit`,
      ),
      postpone: sqlite.prepare('UPDATE messages SET due_at = ?, failures = failures + 1 WHERE id = ?'),
      remove: sqlite.prepare('DELETE FROM messages WHERE id = ?'),
    };
  }

  async publish(message: UploadMessage): Promise<void> {
    await this.database.write(() =>
      this.sql.add.run({ text: textOf(message), project: message.project ?? '', now: Date.now() }),
    );
    this.wake();
  }

  /** Publishes those that have no message. The others keep their place and their count of failures. */
  async publishMissing(uploadIds: string[], project?: string): Promise<void> {
    const texts = uploadIds.map((uploadId) => textOf({ uploadId, project }));
    await this.database.write(() => this.sql.addMissing.run(Date.now(), JSON.stringify(texts)));
  }

  /** Starts the one subscription. The function returned stops it, and resolves once the deliveries in flight end. */
  subscribe(subscriber: Subscriber, log: Logger, overrides: Partial<DeliveryPolicy> = {}): () => Promise<void> {
    const policy = { ...DEFAULT_POLICY, ...overrides };
    const inFlight = new Map<string, Promise<void>>();
    /** Those in flight that count towards the policy's concurrency. */
    const holdingPlace = new Set<string>();
    let isStopped = false;
    let pendingLook: NodeJS.Immediate | undefined;
    // Messages come and go in bursts, and one look serves them all.
    this.wake = () => void (pendingLook ??= setImmediate(deliverDue));
    const deliverDue = () => {
      pendingLook = undefined;
      if (isStopped || holdingPlace.size >= policy.concurrency) return;
      const busy = JSON.stringify([...inFlight.keys()]);
      const limit = policy.concurrency - holdingPlace.size;
      for (const message of this.sql.due.all({ now: Date.now(), firstBackoffMs: policy.firstBackoffMs, busy, limit })) {
        const { text } = message;
        if (inFlight.has(text)) continue;
        holdingPlace.add(text);
        const stepAside = () => {
          holdingPlace.delete(text);
          this.wake();
        };
        const delivery = this.deliver(message, subscriber, policy, () => isStopped, stepAside)
          .catch((error: unknown) => {
            log.error({ ...messageOfText(text), err: error }, 'could not record a delivery');
            return sleep(policy.firstBackoffMs);
          })
          .finally(() => {
            inFlight.delete(text);
            stepAside();
          });
        inFlight.set(text, delivery);
      }
    };
    const timer = setInterval(this.wake, POLL_MS);
    this.wake();
    return async () => {
      isStopped = true;
      clearInterval(timer);
      await Promise.all(inFlight.values());
    };
  }

  private async deliver(
    { id, text, failures }: Message,
    subscriber: Subscriber,
    { maxAttempts, firstBackoffMs }: DeliveryPolicy,
    isStopped: () => boolean,
    stepAside: () => void,
  ): Promise<void> {
    try {
      if (failures < maxAttempts) await subscriber.deliver(messageOfText(text), undefined, stepAside);
      else await subscriber.deadLetter(messageOfText(text));
    } catch {
      // Being cut short by a shutdown is no failure of the message's.
      if (isStopped()) return;
      // The jitter parts messages that failed together, so that one which kills its worker stops taking others along.
      const backoff = Math.min(firstBackoffMs * 2 ** failures, MAX_BACKOFF_MS) * (MAX_JITTER - Math.random());
      await this.database.write(() => this.sql.postpone.run(Date.now() + Math.floor(backoff), id));
      return;
    }
    await this.database.write(() => this.sql.remove.run(id));
  }
}
