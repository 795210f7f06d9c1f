// Keeps the index up to date. Only a block that has no filter yet is read.
import pMap from 'p-map';
import { compareText, inBatches } from '../../model/lists';
import { batching } from '../../storage/batching';
import { type EntityStore, withOwnCache } from '../../storage/entity-store';
import type { MigrationStep } from '../../storage/migration';
import type { Services } from '../../storage/services';
import type { Step } from '../../storage/step';
import { swapVersion } from '../../storage/versioned';
import { readModuleTexts, scanTextChanges } from '../breakages';
import { nameList } from '../cases';
import { listTests, moduleOfKey } from '../runs';
import { filterMaker } from './rules/trigrams';
import { addShards, getIndex, indexEntity, readShards, type IndexedModule, type TextKind } from './store';
import { BLOCKS_PER_READ, readTexts } from './texts';

/** A whole run of CTS, since a legacy database takes one write a second to the index. */
const CHANGES_PER_SWAP = 2000;
const MODULES_PER_MIGRATION_BATCH = 250;
/** They share their lookups. */
const CONCURRENT_MODULES = 50;

/** The IDs of a module's blocks, or undefined if the module is gone. */
type BlockIds = Record<TextKind, string[]> | undefined;

export const indexForSearch: Step = async (services, deadline) => {
  let indexed = 0;
  if (services.now() > deadline) return indexed;
  for await (const changes of scanTextChanges(services.entities, CHANGES_PER_SWAP)) {
    if (changes.length === 0) break;
    const modules = [...new Set(changes.map(moduleOfKey))];
    await indexModules(services, modules);
    await services.entities.delete(changes);
    indexed += modules.length;
    if (services.now() > deadline) break;
  }
  return indexed;
};

/** Format 1 had no index. It follows every step that changes the state of modules. */
export const indexAllForSearch: MigrationStep = {
  name: 'index modules for search',
  async runBatch(services, cursor) {
    const { items, nextCursor } = await listTests(services.entities, { limit: MODULES_PER_MIGRATION_BATCH, cursor });
    const modules = items.map(({ name }) => name);
    if (modules.length > 0) await indexModules(services, modules);
    return { cursor: nextCursor, count: modules.length };
  },
};

/** The version changes even if no shard does, so that a job that read the modules earlier cannot have the last word. */
function indexModules(services: Services, modules: readonly string[]): Promise<void> {
  const entities = batching(services.entities);
  return swapVersion(services, getIndex, async (index, writer) => {
    const read = async (module: string) => [module, await blockIdsOf(entities, module)] as const;
    const changed = new Map(await pMap(modules, read, { concurrency: CONCURRENT_MODULES }));
    async function update(kind: TextKind): Promise<string[]> {
      const before = await readShards(entities, index[kind]);
      return addShards(writer, await withChanges(services.entities, kind, before, changed), index[kind]);
    }
    const shards = { case: await update('case'), failure: await update('failure') };
    return (transaction) => transaction.put([indexEntity(shards)]);
  });
}

async function blockIdsOf(entities: EntityStore, module: string): Promise<BlockIds> {
  const texts = await readModuleTexts(entities, module);
  if (!texts) return undefined;
  const lists = await Promise.all(texts.nameLists.map((list) => nameList(entities, list).nameBlocks()));
  return { case: [...new Set(lists.flat().map(({ id }) => id))], failure: texts.pages };
}

async function withChanges(
  entities: EntityStore,
  kind: TextKind,
  before: readonly IndexedModule[],
  changed: ReadonlyMap<string, BlockIds>,
): Promise<IndexedModule[]> {
  const filters = new Map(before.flatMap(({ blocks }) => blocks.map(({ id, filter }) => [id, filter] as const)));
  const unread = [...changed.values()].flatMap((ids) => ids?.[kind] ?? []).filter((id) => !filters.has(id));
  const filterOf = filterMaker();
  for (const ids of inBatches([...new Set(unread)], BLOCKS_PER_READ)) {
    const blocks = await readTexts(withOwnCache(entities), kind, ids);
    ids.forEach((id, at) => filters.set(id, filterOf(blocks[at]!.text())));
  }
  const after = before.filter(({ module }) => !changed.has(module));
  for (const [module, ids] of changed) {
    if (ids && (kind === 'case' || ids[kind].length > 0))
      after.push({ module, blocks: ids[kind].map((id) => ({ id, filter: filters.get(id)! })) });
  }
  return after.sort((left, right) => compareText(left.module, right.module));
}
