import { grpc, type CallOptions, type ClientOptions } from 'google-gax';
import { CommitTooLarge, Contention, KeyTaken, TransientFault } from '../faults';

const { ABORTED, CANCELLED, DEADLINE_EXCEEDED, INTERNAL, INVALID_ARGUMENT, RESOURCE_EXHAUSTED, UNAVAILABLE, UNKNOWN } =
  grpc.status;

const TRANSIENT_CODES = new Set([CANCELLED, DEADLINE_EXCEEDED, INTERNAL, RESOURCE_EXHAUSTED, UNAVAILABLE, UNKNOWN]);

/** Long enough to commit 10 MiB or to wait for a lock, and short enough to answer the caller in time. */
const CALL_TIMEOUT_MS = 30_000;

export function clientOptions(projectId: string, emulatorHost: string | undefined): ClientOptions {
  if (!emulatorHost) return { projectId };
  const { hostname, port } = new URL(`http://${emulatorHost}`);
  return { projectId, servicePath: hostname, port: Number(port), sslCreds: grpc.credentials.createInsecure() };
}

/** The clients write into the options that they are given, so each call gets its own. */
export function singleAttempt(): CallOptions {
  return { timeout: CALL_TIMEOUT_MS, retry: null };
}

/** For calls that are safe to repeat. Left alone, the clients would go on trying for ten minutes. */
export function fewAttempts(): CallOptions {
  return {
    retry: {
      retryCodes: [UNAVAILABLE],
      backoffSettings: {
        maxRetries: 3,
        initialRetryDelayMillis: 100,
        retryDelayMultiplier: 3,
        maxRetryDelayMillis: 1000,
        initialRpcTimeoutMillis: CALL_TIMEOUT_MS,
        rpcTimeoutMultiplier: 1,
        maxRpcTimeoutMillis: CALL_TIMEOUT_MS,
      },
    },
  };
}

/** The answer of a call, or its failure in the ports' terms. */
export async function answerOf<Answer>(call: Promise<[Answer, ...unknown[]]>): Promise<Answer> {
  try {
    return (await call)[0];
  } catch (error) {
    const { code, message } = error as grpc.ServiceError;
    // Datastore gives an expired transaction no code of its own.
    const hasExpired = code === INVALID_ARGUMENT && /transaction has expired/i.test(message);
    if (code === ABORTED || hasExpired) throw new Contention(message, { cause: error });
    if (code === grpc.status.ALREADY_EXISTS) throw new KeyTaken(message, { cause: error });
    if (code === INVALID_ARGUMENT && /too (big|large)/i.test(message))
      throw new CommitTooLarge(message, { cause: error });
    throw TRANSIENT_CODES.has(code) ? new TransientFault(message, { cause: error }) : error;
  }
}
