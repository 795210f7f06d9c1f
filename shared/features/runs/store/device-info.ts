import type { Device } from '../../../model/run';
import type { Entity, Key } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { allDocuments } from '../../../storage/paging';

/** Named by their place in the report, because the first device decides the variant. */
export function deviceEntities(runKey: Key, devices: readonly Device[]): Entity<Device>[] {
  return devices.map((device, at) => ({
    key: [...runKey, 'DeviceInfo', String(at).padStart(4, '0')],
    document: device,
  }));
}

export function listDevices(entities: EntityStore, runKey: Key): Promise<Device[]> {
  return allDocuments(entities, { kind: 'DeviceInfo', ancestor: runKey });
}
