import type { Connection } from '../../shared/model/api/client';

export interface Examination {
  connection: Connection;
  /** How long the test upload may wait in the queue. */
  timeoutSeconds: number;
  /** Where to send a test mail. Without it, the mail server is only signed in to. */
  mailTo?: string;
}

export interface Finding {
  /** `skipped`: the deployment does not use what the check is for. */
  status: 'ok' | 'skipped' | 'failed';
  detail: string;
  /** What to change. */
  advice?: string;
}

export interface Check {
  name: string;
  /** A check fails by throwing: the error's message says what happened, and this what to change. */
  advice: string;
  run(examination: Examination): Promise<Finding>;
}

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const skipped = (detail: string): Finding => ({ status: 'skipped', detail });
/** For a fault that needs other advice than its check's. */
export const failed = (detail: string, advice: string): Finding => ({ status: 'failed', detail, advice });

/** Longer than a cold start. A check should end with a finding even where a firewall drops its packets. */
const ANSWER_MS = 60_000;

/** A redirect is itself a finding, and leads to an address that the user did not name. */
export function plainRequest() {
  return { redirect: 'manual' as const, signal: AbortSignal.timeout(ANSWER_MS) };
}
