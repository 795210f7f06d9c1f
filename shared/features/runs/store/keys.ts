import type { Key } from '../../../platform/entities';
import { keyName } from '../../../storage/keys';

/** The root of a module's entity group. */
export function testKey(module: string): Key {
  return ['Test', keyName(module)];
}

/** The module of any key in its group. */
export function moduleOfKey([, name]: Key): string {
  return name!;
}

export function runKey(module: string, runId: string): Key {
  return [...testKey(module), 'TestRun', keyName(runId)];
}
