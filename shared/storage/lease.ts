import { randomUUID } from 'node:crypto';
import type { EntityReader } from '../platform/entities';
import { Kind } from './kind';
import type { Services } from './services';

/** The sole right to do something, which passes to another once `until` has gone by. */
export interface Lease {
  name: string;
  holder: string;
  /** Milliseconds since the epoch. */
  until: number;
}

const LEASES = new Kind<string, Lease>('Lease', (name) => [name]);

/** Ask in the transaction that relies on the answer. */
export async function holdsLease(reader: EntityReader, { name, holder }: Lease): Promise<boolean> {
  return (await LEASES.get(reader, name))?.holder === holder;
}

/** Answers undefined, without running `work`, while another holds the lease. */
export async function underLease<Answer>(
  services: Services,
  name: string,
  durationMs: number,
  work: (lease: Lease) => Promise<Answer>,
): Promise<Answer | undefined> {
  const lease = { name, holder: randomUUID(), until: services.now() + durationMs };
  const acquired = await services.entities.transact(async (transaction) => {
    const held = await LEASES.get(transaction, name);
    if (held && held.until > services.now()) return held.holder === lease.holder;
    transaction.put([LEASES.entity(name, lease)]);
    return true;
  });
  if (!acquired) return undefined;
  try {
    return await work(lease);
  } finally {
    await services.entities.transact(async (transaction) => {
      if (await holdsLease(transaction, lease)) transaction.delete([LEASES.key(name)]);
    });
  }
}
