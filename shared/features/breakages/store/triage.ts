// Two small children of each Test, from which the lists over all modules are made without reading any module's blocks.
import type { ProductScope } from '../../../model/product';
import type { Entity, Transaction } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf } from '../../../storage/keys';
import { Kind } from '../../../storage/kind';
import { forEachModule, getTest, testKey } from '../../runs';
import { liveVariants, NO_STATE, type FlakyCase, type ModuleCluster, type ModuleState } from '../rules/module-state';
import { clustersOfModule, flakiestOf, flakiestOfModule, FLAKIEST_KEPT } from '../rules/module-summary';
import { sharesOf } from '../rules/products';
import { briefEntities } from './briefs';
import { readState } from './module-state';
import { listProductTriage, productEntities, productKeys, type TriageLists } from './products';

const pathOf = (module: string) => [...testKey(module), 'all'];
const CLUSTERS = new Kind<string, ModuleCluster[], { clusterIds: string[]; issueIds: string[] }>(
  'ModuleClusters',
  pathOf,
);
const FLAKIEST = new Kind<string, FlakyCase[], { order: string }>('ModuleFlakiest', pathOf);
const CLUSTERS_LISTED = 100;
/** A hundred of the longest case names would not fit in an entity. */
const MAX_LIST_BYTES = 400_000;
/** The lists of all of a module's products may go into one commit. */
const MAX_BYTES_OF_PRODUCTS = 2_000_000;

function thatFit<Item>(items: readonly Item[], maxBytes: number): Item[] {
  let bytes = 0;
  return items.filter((item) => (bytes += Buffer.byteLength(JSON.stringify(item))) <= maxBytes);
}

function listsOf(state: ModuleState, maxBytes: number): TriageLists {
  return {
    clusters: thatFit(clustersOfModule(state).slice(0, CLUSTERS_LISTED), maxBytes),
    flakiest: thatFit(flakiestOfModule(state), maxBytes),
  };
}

function entitiesOfProducts(module: string, before: ModuleState, state: ModuleState): Entity[] {
  const maxBytes = Math.min(MAX_LIST_BYTES, MAX_BYTES_OF_PRODUCTS / 2 / sharesOf(state).length);
  return productEntities(module, before, state, (own) => listsOf(own, maxBytes));
}

/** A module with nothing to list has none. */
function triageEntities(module: string, state: ModuleState): Entity[] {
  const { clusters, flakiest } = listsOf(state, MAX_LIST_BYTES);
  const issueIds = [...new Set(liveVariants(state).flatMap(({ coveringIssues }) => coveringIssues))];
  const steadiness = (1 - (flakiest[0]?.flakeRate ?? 0)).toFixed(6);
  const lists = [
    CLUSTERS.entity(module, clusters, { clusterIds: clusters.map(({ id }) => id), issueIds }),
    FLAKIEST.entity(module, flakiest, { order: `${steadiness}-${digestOf(module)}` }),
  ];
  return [...lists.filter(({ document }) => document.length > 0), ...briefEntities(module, state)];
}

/** Writes only what differs. */
export function updateTriage(transaction: Transaction, module: string, before: ModuleState, after: ModuleState): void {
  const [old, current] = [triageEntities(module, before), triageEntities(module, after)];
  const stored = new Set(old.map((entity) => JSON.stringify(entity)));
  const keysOf = (lists: Entity[], state: ModuleState) => [
    ...lists.map(({ key }) => key),
    ...productKeys(module, state),
  ];
  const kept = new Set(keysOf(current, after).map((key) => key.join()));
  transaction.put(current.filter((entity) => !stored.has(JSON.stringify(entity))));
  transaction.put(entitiesOfProducts(module, before, after));
  transaction.delete(keysOf(old, before).filter((key) => !kept.has(key.join())));
}

/** Format 1 had no lists by product. */
export const listModulesByProduct = forEachModule('list modules by product', async ({ entities }, module) =>
  entities.put(entitiesOfProducts(module, NO_STATE, await readState(entities, await getTest(entities, module)))),
);

/** Each module's largest clusters, or its part of one cluster. */
export async function listModuleClusters(
  entities: EntityStore,
  { product, brand }: ProductScope,
  clusterId?: string,
): Promise<ModuleCluster[]> {
  const clusters = product
    ? (await listProductTriage(entities, { product, brand })).flatMap((lists) => lists.clusters)
    : (await CLUSTERS.all(entities, { equal: { clusterIds: clusterId } })).flat();
  return clusters.filter(({ id }) => clusterId === undefined || id === clusterId);
}

/** The flakiest hundred cases lie in the hundred modules whose worst case is flakiest. */
export async function listFlakiest(entities: EntityStore, { product, brand }: ProductScope): Promise<FlakyCase[]> {
  if (product)
    return flakiestOf((await listProductTriage(entities, { product, brand })).flatMap((lists) => lists.flakiest));
  const rows = await FLAKIEST.sorted(entities, { orderBy: 'order' }, FLAKIEST_KEPT);
  return flakiestOf(rows.flatMap(({ document }) => document));
}

export function coversAnyBreakage(entities: EntityStore, issueId: string): Promise<boolean> {
  return CLUSTERS.has(entities, { equal: { issueIds: issueId } });
}
