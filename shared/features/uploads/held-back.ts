// While the data is being migrated, uploads are accepted and stay queued. They are published again at its end.
import type { Ports } from '../../platform/ports';
import type { Subscriber } from '../../platform/topic';
import { isReady } from '../../storage/format';
import type { Services } from '../../storage/services';
import { listQueued } from './store/upload';

/** Until then each message is acknowledged, since one that kept failing would have its upload set aside. */
export function onlyWhenReady(ports: Ports, subscriber: Subscriber): Subscriber {
  return {
    deliver: async (message, isRepeat) => ((await isReady(ports)) ? subscriber.deliver(message, isRepeat) : undefined),
    deadLetter: async (message) => ((await isReady(ports)) ? subscriber.deadLetter(message) : undefined),
  };
}

/** If this breaks off, the scheduled job publishes each of the rest when it is overdue. */
export async function publishQueued({ entities, topic }: Services): Promise<void> {
  for (const { id } of await listQueued(entities)) await topic.publish({ uploadId: id });
}
