// Where the names of a module's cases and the messages of its breakages lie, and a note of each change in them.
import { isDeepStrictEqual } from 'node:util';
import type { Entities, Key, Transaction } from '../../../platform/entities';
import { Changes } from '../../../storage/changes';
import type { EntityStore } from '../../../storage/entity-store';
import { getTest, testKey } from '../../runs';
import { liveVariants, newestBuild, type ModuleState } from '../rules/module-state';
import { readState } from './module-state';

/** The IDs of blocks. */
export interface ModuleTexts {
  nameLists: string[];
  pages: string[];
}

/** No key is written twice, so the reader can delete those that it has listed without a transaction. */
const CHANGES = new Changes<{ module: string; version: number }, object>(
  'search',
  ({ module }) => testKey(module),
  ({ version }) => String(version),
);

const distinct = (ids: string[]) => [...new Set(ids)].sort();

function textsOf(state: ModuleState): ModuleTexts | undefined {
  const lists = [...state.variants.map(newestBuild), ...(state.uncounted ?? [])].map(({ names }) => names);
  const pages = liveVariants(state).flatMap((variant) => variant.pages.map(({ id }) => id));
  return lists.length > 0 ? { nameLists: distinct(lists), pages: distinct(pages) } : undefined;
}

/** Undefined for a module that is gone. */
export async function readModuleTexts(entities: EntityStore, module: string): Promise<ModuleTexts | undefined> {
  return textsOf(await readState(entities, await getTest(entities, module)));
}

/** `version` is that of the Test before the change. */
export function noteTextChange(
  transaction: Transaction,
  { module, version }: { module: string; version: number },
  before: ModuleState,
  after: ModuleState,
): void {
  if (!isDeepStrictEqual(textsOf(before), textsOf(after))) transaction.put([CHANGES.entity({ module, version }, {})]);
}

/** Each key lies in the group of a module that has changed. Delete it once the change is dealt with. */
export function scanTextChanges(entities: Entities, batchSize: number): AsyncGenerator<Key[]> {
  return CHANGES.scanKeyBatches(entities, batchSize);
}
