import type { Entities, Entity } from '../../../platform/entities';
import { Kind } from '../../../storage/kind';
import { testKey } from '../../runs';
import type { ModuleState } from '../rules/module-state';
import { briefOfModule, type ModuleBrief } from '../rules/open-breakages';

const BRIEFS = new Kind<string, ModuleBrief>('ModuleBrief', (module) => [...testKey(module), 'all']);
const MAX_BYTES = 400_000;

/** None for a module without breakages. */
export function briefEntities(module: string, state: ModuleState): Entity[] {
  const brief = briefOfModule(module, state);
  if (!brief) return [];
  return [BRIEFS.entity(module, Buffer.byteLength(JSON.stringify(brief)) <= MAX_BYTES ? brief : { module })];
}

/** One for each module that has breakages. */
export function listBriefs(entities: Entities): Promise<ModuleBrief[]> {
  return BRIEFS.all(entities);
}
