// Two small children of each Test, from which the lists over all modules are made without reading any module's blocks.
import type { Entity, Transaction } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf } from '../../../storage/keys';
import { Kind } from '../../../storage/kind';
import { testKey } from '../../runs';
import { liveVariants, type FlakyCase, type ModuleCluster, type ModuleState } from '../rules/module-state';
import { clustersOfModule, flakiestOf, flakiestOfModule, FLAKIEST_KEPT } from '../rules/module-summary';

const pathOf = (module: string) => [...testKey(module), 'all'];
const CLUSTERS = new Kind<string, ModuleCluster[], { clusterIds: string[]; issueIds: string[] }>(
  'ModuleClusters',
  pathOf,
);
const FLAKIEST = new Kind<string, FlakyCase[], { order: string }>('ModuleFlakiest', pathOf);
const CLUSTERS_LISTED = 100;
/** A hundred of the longest case names would not fit in an entity. */
const MAX_LIST_BYTES = 400_000;

function thatFit<Item>(items: readonly Item[]): Item[] {
  let bytes = 0;
  return items.filter((item) => (bytes += Buffer.byteLength(JSON.stringify(item))) <= MAX_LIST_BYTES);
}

/** A module with nothing to list has neither. */
function triageEntities(module: string, state: ModuleState): Entity[] {
  const clusters = thatFit(clustersOfModule(state).slice(0, CLUSTERS_LISTED));
  const flakiest = thatFit(flakiestOfModule(state));
  const issueIds = [...new Set(liveVariants(state).flatMap(({ coveringIssues }) => coveringIssues))];
  const steadiness = (1 - (flakiest[0]?.flakeRate ?? 0)).toFixed(6);
  return [
    CLUSTERS.entity(module, clusters, { clusterIds: clusters.map(({ id }) => id), issueIds }),
    FLAKIEST.entity(module, flakiest, { order: `${steadiness}-${digestOf(module)}` }),
  ].filter(({ document }) => document.length > 0);
}

/** Writes only what differs. */
export function updateTriage(transaction: Transaction, module: string, before: ModuleState, after: ModuleState): void {
  const [old, current] = [triageEntities(module, before), triageEntities(module, after)];
  const lacks = (entities: Entity[], value: unknown, part: (entity: Entity) => unknown) =>
    entities.every((entity) => digestOf(part(entity)) !== digestOf(value));
  transaction.put(current.filter((entity) => lacks(old, entity, (other) => other)));
  transaction.delete(old.map(({ key }) => key).filter((key) => lacks(current, key, (other) => other.key)));
}

/** Each module's largest clusters, or its part of one cluster. */
export async function listModuleClusters(entities: EntityStore, clusterId?: string): Promise<ModuleCluster[]> {
  const clusters = (await CLUSTERS.all(entities, { equal: { clusterIds: clusterId } })).flat();
  return clusters.filter(({ id }) => clusterId === undefined || id === clusterId);
}

/** The flakiest hundred cases lie in the hundred modules whose worst case is flakiest. */
export async function listFlakiest(entities: EntityStore): Promise<FlakyCase[]> {
  const rows = await FLAKIEST.sorted(entities, { orderBy: 'order' }, FLAKIEST_KEPT);
  return flakiestOf(rows.flatMap(({ document }) => document));
}

export function coversAnyBreakage(entities: EntityStore, issueId: string): Promise<boolean> {
  return CLUSTERS.has(entities, { equal: { issueIds: issueId } });
}
