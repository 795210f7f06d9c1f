import type { Device } from '../../../model/run';
import type { Entity, Key } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { Kind } from '../../../storage/kind';

/** Named by their place in the report, because the first device decides the variant. */
const DEVICES = new Kind<[run: Key, at: number], Device>('DeviceInfo', ([run, at]) => [
  ...run,
  String(at).padStart(4, '0'),
]);

export function deviceEntities(runKey: Key, devices: readonly Device[]): Entity<Device>[] {
  return devices.map((device, at) => DEVICES.entity([runKey, at], device));
}

export function listDevices(entities: EntityStore, runKey: Key): Promise<Device[]> {
  return DEVICES.all(entities, { ancestor: runKey });
}

export function deviceKeys(entities: EntityStore, runKey: Key): AsyncGenerator<Key> {
  return DEVICES.scanKeys(entities, { ancestor: runKey });
}
