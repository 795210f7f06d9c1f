// SQLite answers at once, so a request that only reads never leaves the queue of promises, and all others would wait
// for its end. Each read therefore first lets the event loop turn, if work has held it for long.
import type { Entities } from '../platform/entities';

/** A turn of the event loop costs microseconds, and a small request needs a few of them. */
const SLICE_MS = 2;

/** Await it between pieces of long work. It answers undefined while the work may go on. */
export type Pace = () => Promise<void> | undefined;

export function newPace(): Pace {
  let slice: { endsAt: number; nextTurn: Promise<void> } | undefined;
  return () => {
    slice ??= {
      endsAt: performance.now() + SLICE_MS,
      nextTurn: new Promise<void>((resolve) => setImmediate(resolve)).then(() => (slice = undefined)),
    };
    return performance.now() < slice.endsAt ? undefined : slice.nextTurn;
  };
}

export function pacedEntities(entities: Entities, pace: Pace): Entities {
  // All who wait are woken together, and those who then find the new slice used up wait again.
  const paced = <Answer>(read: () => Promise<Answer>): Promise<Answer> => pace()?.then(() => paced(read)) ?? read();
  return {
    ...entities,
    get: (keys) => paced(() => entities.get(keys)),
    query: (query) => paced(() => entities.query(query)),
    queryKeys: (query) => paced(() => entities.queryKeys(query)),
    querySorted: (query) => paced(() => entities.querySorted(query)),
  };
}
