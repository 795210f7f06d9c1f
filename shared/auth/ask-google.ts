import type { z } from 'zod';
import { messageOf, Problem } from '../model/errors';
import { TransientFault } from '../platform/faults';
import { withRetries } from '../storage/retry';
import type { Services } from '../storage/services';

/** A host waits 60 s and never sends a report again, so half of that is spent on waiting for Google to come back. */
const RETRY_MS = 30_000;
const ATTEMPT_MS = 5000;
const RETRY_AFTER_SECONDS = 10;
/** How Google says that a token is not valid. Every other failure, throttling included, may pass. */
const REFUSALS = [400, 401];

/** The answer to a request to Google, or undefined if it refuses. */
export async function askGoogle<Schema extends z.ZodType>(
  services: Pick<Services, 'log'>,
  url: string,
  answer: Schema,
  init: RequestInit = {},
): Promise<z.output<Schema> | undefined> {
  async function attempt() {
    const response = await fetch(url, { ...init, redirect: 'error', signal: AbortSignal.timeout(ATTEMPT_MS) });
    const text = await response.text();
    if (REFUSALS.includes(response.status)) return undefined;
    if (!response.ok) throw new Error(`status ${response.status}`);
    return answer.parse(JSON.parse(text));
  }
  const asPassing = (error: unknown) => Promise.reject(new TransientFault(messageOf(error)));
  return withRetries({ log: services.log, retryMs: RETRY_MS }, () => attempt().catch(asPassing)).catch(
    (error: unknown) => {
      const detail = `The credential cannot be checked, because ${url} is not answering (${messageOf(error)}).`;
      throw new Problem(503, detail, RETRY_AFTER_SECONDS);
    },
  );
}
