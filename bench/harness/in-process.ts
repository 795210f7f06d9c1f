// The product's own parts in this process, for what cannot be seen from outside it.
import { Collector } from '../../shared/features/uploads/ingest/collector';
import { newlyQueued } from '../../shared/features/uploads/rules/life';
import { type Receipt, uploadEntity } from '../../shared/features/uploads/store/upload';
import { readEnvironment, Settings } from '../../shared/model/settings';
import { openDataFolder } from '../../shared/platform/embedded/data-folder';
import type { Ports } from '../../shared/platform/ports';
import { createServices } from '../../shared/storage/services';
import { scratchFolder } from './scratch';

export function openServices(folder = scratchFolder()) {
  return openDataFolder(folder, readEnvironment(Settings, { VTS_LOG_LEVEL: 'silent' }));
}

/** Packs and commits whatever `fill` reports, as ingest does for an upload. */
export async function ingest(ports: Ports, id: string, fill: (sink: Collector, upload: Receipt) => unknown) {
  const services = createServices(ports);
  const upload = { id, kind: 'file', parameters: {}, receivedAt: new Date().toISOString() } as Receipt;
  const queued = { ...upload, life: newlyQueued(Date.now()), object: '' };
  await services.entities.put([uploadEntity(queued)]);
  const collector = new Collector(services, queued);
  await fill(collector, upload);
  await collector.commit({ isRepeat: false });
}
