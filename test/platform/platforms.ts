import { EMULATORS, startCloud } from '../../testing/stand-ins';
import { embeddedServices } from '../support/lab';

function openEmbedded() {
  const services = embeddedServices();
  let unsubscribe;
  return {
    services,
    subscribe(subscriber) {
      unsubscribe = services.topic.subscribe(subscriber, services.log, { maxAttempts: 5, firstBackoffMs: 10 });
    },
    stop: () => unsubscribe?.(),
  };
}

/** Each opens empty ports, whose topic gives a message five attempts in quick succession. */
export const platforms = [
  { name: 'one machine', open: openEmbedded },
  { name: 'Google Cloud', open: () => startCloud({ environment: EMULATORS }) },
];

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function bytesOf(chunks): Promise<Buffer> {
  return Buffer.concat(await collect(chunks));
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}
