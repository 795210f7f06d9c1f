import pMap from 'p-map';
import { scanUploads } from '../../shared/features/uploads';
import { Problem } from '../../shared/model/errors';
import type { Entities } from '../../shared/platform/entities';
import type { ObjectInfo, Objects } from '../../shared/platform/objects';

const CONCURRENT_FILES = 8;

export async function namesOf(objects: Objects): Promise<Set<string>> {
  const names = new Set<string>();
  for await (const { name } of objects.list('')) names.add(name);
  return names;
}

/** Objects never change, so one that the target has is done. Answers with the names of all that it then has. */
export async function copyObjects(source: Objects, target: Objects): Promise<Set<string>> {
  const names = await namesOf(target);
  async function copy({ name }: ObjectInfo): Promise<void> {
    if (names.has(name)) return;
    try {
      await target.put(name, source.read(name));
      names.add(name);
    } catch (error) {
      // One that was deleted since the listing is no fault.
      if (await source.stat(name)) throw error;
    }
  }
  await pMap(source.list(''), copy, { concurrency: CONCURRENT_FILES });
  return names;
}

export interface Inventory {
  uploadCount: number;
  /** IDs of uploads. */
  queued: string[];
  withoutFile: string[];
}

export async function takeInventory(entities: Entities, objects: ReadonlySet<string>): Promise<Inventory> {
  const inventory: Inventory = { uploadCount: 0, queued: [], withoutFile: [] };
  for await (const { id, life, object } of scanUploads(entities)) {
    if (life.status === 'deleting') continue;
    inventory.uploadCount++;
    if (life.status === 'queued') inventory.queued.push(id);
    if (!objects.has(object)) inventory.withoutFile.push(id);
  }
  return inventory;
}

export function together(inventories: Inventory[]): Inventory {
  return {
    uploadCount: inventories.reduce((sum, { uploadCount }) => sum + uploadCount, 0),
    queued: inventories.flatMap(({ queued }) => queued),
    withoutFile: inventories.flatMap(({ withoutFile }) => withoutFile),
  };
}

export function requireFiles({ withoutFile }: Inventory): void {
  if (withoutFile.length === 0) return;
  const lacking = `${withoutFile.length} of the uploads, such as ${withoutFile[0]}`;
  throw new Problem(409, `The source lacks the raw files of ${lacking}. Put the files back, or delete those uploads.`);
}
