import { isDeepStrictEqual } from 'node:util';
import { kindOf, type Entities, type Entity, type Key } from '../../shared/platform/entities';
import { BLOCK_KINDS } from '../../shared/storage/blocks';
import { FORMAT_KEY } from '../../shared/storage/format';
import type { Services } from '../../shared/storage/services';

/** Each may have a megabyte. */
const BATCH = 200;
/** What starts work goes last, so that a function that is running finds all that the work needs. */
const LAST_KINDS = ['Test', 'MeasuredTest', 'PlanRun', 'PendingRun', 'Outbox', 'Upload'];

/** Every kind of either side, but for the version, which each platform records in its own way. */
async function kindsOf(...sides: Services[]): Promise<string[]> {
  const lists = await Promise.all(sides.map((side) => side.entities.kinds()));
  const kinds = [...new Set([...BLOCK_KINDS, ...lists.flat()])].filter((kind) => kind !== kindOf(FORMAT_KEY));
  return kinds.sort((left, right) => LAST_KINDS.indexOf(left) - LAST_KINDS.indexOf(right));
}

async function* batchesOf<Row>(side: Services, read: (after?: Key) => Promise<Row[]>, keyOf: (row: Row) => Key) {
  for (let after: Key | undefined; ;) {
    const rows = await read(after);
    if (rows.length > 0) yield rows;
    if (rows.length < BATCH) return;
    after = keyOf(rows.at(-1)!);
  }
}

function entitiesOf(side: Services, kind: string): AsyncGenerator<Entity[]> {
  const read = (after?: Key) => side.entities.query({ kind, after, limit: BATCH });
  return batchesOf(side, read, ({ key }) => key);
}

export async function copyEntities(source: Services, target: Services): Promise<void> {
  for (const kind of await kindsOf(source)) {
    for await (const batch of entitiesOf(source, kind)) await target.entities.put(batch);
  }
}

/** Makes the target, which is on this machine, equal to the source. Answers with how many entities differed. */
export async function mirrorEntities(source: Services, target: Services): Promise<number> {
  let differences = 0;
  for (const kind of await kindsOf(source, target)) {
    let after: Key | undefined;
    for await (const batch of entitiesOf(source, kind)) {
      const keys = batch.map(({ key }) => key);
      const copies = await target.entities.get(keys);
      const changed = batch.filter((entity, at) => !areEqual(entity, copies[at]));
      await target.entities.put(changed);
      differences += changed.length + (await deleteOthers(target.entities, { kind, after, before: keys.at(-1) }, keys));
      after = keys.at(-1);
    }
    differences += await deleteOthers(target.entities, { kind, after }, []);
  }
  return differences;
}

function areEqual(entity: Entity, copy: Entity | undefined): boolean {
  const partsOf = ({ indexed = {}, document, bytes }: Entity) => [indexed, document, bytes?.length ? bytes : undefined];
  return copy !== undefined && isDeepStrictEqual(partsOf(entity), partsOf(copy));
}

async function deleteOthers(entities: Entities, range: { kind: string; after?: Key; before?: Key }, keys: Key[]) {
  const kept = new Set(keys.map((key) => JSON.stringify(key)));
  const stored = await entities.queryKeys({ ...range, limit: Number.MAX_SAFE_INTEGER });
  const others = stored.filter((key) => !kept.has(JSON.stringify(key)));
  await entities.delete(others);
  return others.length;
}
