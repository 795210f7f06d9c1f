// How much each device and host was used.
import { groupBy } from '../../../model/lists';

/** One invocation. It is stored, so a change here needs a migration. */
export interface Session {
  planRunId: string;
  invocationId: string;
  /** Its module runs. Fewer than before means that some were deleted, or have expired. */
  runCount: number;
  serials: string[];
  host: string;
  product: string;
  suite?: string;
  plan: string;
  isRetry: boolean;
  /** Microseconds since the epoch. */
  startedAt: number;
  /** For so long it held each of its devices. */
  ms: number;
  /** It lost a device. Which of several is known only if the message names it. */
  lost?: { serials: string[] };
}

export interface Use {
  runs: number;
  hours: number;
  lostCount: number;
  last: Session;
}

const HOUR_MS = 3600_000;

export function lostAmong(serials: readonly string[], messages: readonly string[]): Session['lost'] {
  if (messages.length === 0) return undefined;
  const words = new Set(messages.flatMap((message) => message.match(/\w(?:[\w.:-]*\w)?/g) ?? []));
  return { serials: serials.filter((serial) => serials.length === 1 || words.has(serial)) };
}

function useOf(sessions: readonly Session[], hasLost: (session: Session) => unknown): Use {
  return {
    runs: sessions.length,
    hours: sessions.reduce((sum, { ms }) => sum + ms, 0) / HOUR_MS,
    lostCount: sessions.filter(hasLost).length,
    last: sessions.reduce((last, session) => (session.startedAt > last.startedAt ? session : last)),
  };
}

export function useBySerial(sessions: readonly Session[]): (Use & { serial: string })[] {
  const uses = sessions.flatMap((session) => session.serials.map((serial) => ({ serial, session })));
  return [...groupBy(uses, ({ serial }) => serial)].map(([serial, own]) => ({
    serial,
    ...useOf(
      own.map(({ session }) => session),
      ({ lost }) => lost?.serials.includes(serial),
    ),
  }));
}

export function useByHost(sessions: readonly Session[]): (Use & { host: string; deviceCount: number })[] {
  const named = sessions.filter(({ host }) => host);
  return [...groupBy(named, ({ host }) => host)].map(([host, own]) => ({
    host,
    deviceCount: new Set(own.flatMap(({ serials }) => serials)).size,
    ...useOf(own, ({ lost }) => lost),
  }));
}
