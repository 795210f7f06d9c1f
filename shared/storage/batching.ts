// Lets many tasks that run side by side share their calls to the entities, while each is written as if it were alone.
import { groupBy, inBatches } from '../model/lists';
import type { Entities, EntityReader, Key, Transaction } from '../platform/entities';
import type { EntityStore } from './entity-store';

/** The limits of one commit on a legacy database. */
const MAX_GROUPS = 25;
const MAX_WRITES = 500;
/** After these, each transaction goes on by itself, so that one busy group holds up no other. */
const SHARED_ATTEMPTS = 2;

/** The answer to a request that could not share a call. */
const ALONE = Symbol('alone');

/**
 * The same entities, but the gets, puts and transactions that are asked for at about the same time are made together,
 * and equal queries once. If a shared call fails, each of its parts is made alone, and so meets only its own fault. What is read may be shared
 * with other callers, and must not be changed.
 */
export function batching(entities: EntityStore): EntityStore {
  return {
    ...entities,
    get: sharedGet(entities),
    query: sharing(entities.query, (queries) => {
      const calls = new Map([...groupBy(queries, textOf)].map(([text, [query]]) => [text, entities.query(query!)]));
      return Promise.all(queries.map((query) => calls.get(textOf(query))!));
    }) as Entities['query'],
    put: sharing(entities.put, async (lists) => {
      await entities.put([...new Map(lists.flat().map((entity) => [textOf(entity.key), entity])).values()]);
      return lists.map(() => undefined);
    }),
    transact: sharing(entities.transact as (work: Work) => Promise<unknown>, async (works) =>
      (await Promise.all([...inBatches(works, MAX_GROUPS)].map((batch) => commitTogether(entities, batch)))).flat(),
    ) as Entities['transact'],
  };
}

/** One shared call is under way at a time, and the requests that come meanwhile make up the next. */
function sharing<Request, Answer>(
  alone: (request: Request) => Promise<Answer>,
  together: (requests: Request[]) => Promise<(Answer | typeof ALONE)[]>,
): (request: Request) => Promise<Answer> {
  let waiting: { request: Request; resolve(answer: Answer | Promise<Answer>): void }[] = [];
  let lastCall = Promise.resolve();

  async function callForWaiting(): Promise<void> {
    await new Promise(setImmediate);
    const batch = waiting;
    waiting = [];
    const requests = batch.map(({ request }) => request);
    const answers = batch.length > 1 ? await together(requests).catch(() => undefined) : undefined;
    batch.forEach(({ request, resolve }, at) =>
      resolve(!answers || answers[at] === ALONE ? alone(request) : (answers[at] as Answer)),
    );
  }
  return (request) =>
    new Promise((resolve) => {
      if (waiting.push({ request, resolve }) === 1) lastCall = lastCall.then(callForWaiting);
    });
}

function textOf(request: object): string {
  return JSON.stringify(request);
}

function sharedGet(reader: EntityReader): EntityReader['get'] {
  return sharing(
    async (keys: readonly Key[]) => reader.get(keys),
    async (lists) => {
      const distinct: Key[] = [];
      const indexes = new Map<string, number>();
      function indexOf(key: Key): number {
        const text = textOf(key);
        if (!indexes.has(text)) indexes.set(text, distinct.push(key) - 1);
        return indexes.get(text)!;
      }
      const wanted = lists.map((keys) => keys.map(indexOf));
      const found = await reader.get(distinct);
      return wanted.map((own) => own.map((index) => found[index]));
    },
  ) as EntityReader['get'];
}

type Work = (transaction: Transaction) => Promise<unknown>;

/** Runs the works in one transaction. Those that fail or find no room in it are left out whole, for a later one. */
async function commitTogether(entities: Entities, works: Work[]): Promise<unknown[]> {
  let attempts = 0;
  const answers = await entities
    .transact(async (transaction) => {
      if (++attempts > SHARED_ATTEMPTS) throw new Error('The shared transaction did not get through.');
      const shared = new SharedTransaction(transaction);
      const results = await Promise.all(works.map((work) => shared.run(work).catch(() => ALONE)));
      shared.write();
      return results;
    })
    .catch(() => works.map(() => ALONE));
  const rest = works.filter((_, at) => answers[at] === ALONE);
  if (rest.length < 2 || rest.length === works.length) return answers;
  const later = await commitTogether(entities, rest);
  return answers.map((answer) => (answer === ALONE ? later.shift() : answer));
}

interface Write {
  key: Key;
  apply(transaction: Transaction): void;
}

class SharedTransaction {
  /** A read never sees its transaction's writes, so only one work may use each group. */
  private readonly users = new Map<string, Work>();
  private readonly writes: Write[] = [];
  private readonly get: EntityReader['get'];

  constructor(private readonly transaction: Transaction) {
    this.get = sharedGet(transaction);
  }

  async run(work: Work): Promise<unknown> {
    const writes: Write[] = [];
    const answer = await work({
      get: (keys) => (this.claim(work, keys), this.get(keys)),
      put: (list) => list.forEach((entity) => writes.push({ key: entity.key, apply: (to) => to.put([entity]) })),
      insert: (list) => list.forEach((entity) => writes.push({ key: entity.key, apply: (to) => to.insert([entity]) })),
      delete: (keys) => keys.forEach((key) => writes.push({ key, apply: (to) => to.delete([key]) })),
    });
    if (this.writes.length + writes.length > MAX_WRITES) return ALONE;
    for (const { key } of writes) this.claim(work, [key]);
    this.writes.push(...writes);
    return answer;
  }

  /** After all the works, so that an entity which the adapter refuses ends the transaction, and not half of a work. */
  write(): void {
    for (const { apply } of this.writes) apply(this.transaction);
  }

  private claim(work: Work, keys: readonly Key[]): void {
    for (const [kind, name] of keys) {
      const group = `${kind}/${name}`;
      if (!this.users.has(group) && this.users.size < MAX_GROUPS) this.users.set(group, work);
      if (this.users.get(group) !== work) throw new Error('The shared transaction has no room for this group.');
    }
  }
}
