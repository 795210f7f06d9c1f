// Entities that tell their owner what is done with them.
import type { Entities } from '../platform/entities';
import { dayOf } from './daily';

function bound(entities: Entities): Entities {
  return {
    get: (keys) => entities.get(keys),
    query: (query) => entities.query(query),
    queryKeys: (query) => entities.queryKeys(query),
    querySorted: (query) => entities.querySorted(query),
    kinds: () => entities.kinds(),
    put: (list) => entities.put(list),
    insert: (entity) => entities.insert(entity),
    delete: (keys) => entities.delete(keys),
    transact: (work) => entities.transact(work),
  };
}

export function aroundWrites(
  entities: Entities,
  around: <Answer>(write: () => Promise<Answer>) => Promise<Answer>,
): Entities {
  return {
    ...bound(entities),
    put: async (list) => (list.length > 0 ? around(() => entities.put(list)) : undefined),
    delete: async (keys) => (keys.length > 0 ? around(() => entities.delete(keys)) : undefined),
    insert: (entity) => around(() => entities.insert(entity)),
    transact: (work) => around(() => entities.transact(work)),
  };
}

/** Notes the kinds whose due times the job's steps ask for, and so can tell when any step next has work. */
export function watchingDueTimes(entities: Entities) {
  const kinds = new Set<string>();
  const watched: Entities = {
    ...bound(entities),
    querySorted(query) {
      if (query.orderBy === 'due') kinds.add(query.kind);
      return entities.querySorted(query);
    },
  };
  /** No later than the end of the day on which the visit began, for the daily steps. */
  async function nextDueAt(beganAt: number): Promise<number> {
    const firsts = await Promise.all(
      [...kinds].map((kind) => entities.querySorted({ kind, orderBy: 'due', limit: 1 })),
    );
    const times = firsts.flat().map(({ indexed }) => Date.parse(String(indexed!.due).replace(/Z.*/s, 'Z')));
    return Math.min(dayOf(beganAt), ...times);
  }
  return { entities: watched, nextDueAt };
}
