import { randomUUID } from 'node:crypto';
import type { EntityReader, Key } from '../platform/entities';
import type { Services } from './services';

/** The sole right to do something, which passes to another once `until` has gone by. */
export interface Lease {
  name: string;
  holder: string;
  until: number;
}

function leaseKey(name: string): Key {
  return ['Lease', name];
}

async function getLease(reader: EntityReader, name: string): Promise<Lease | undefined> {
  const [entity] = await reader.get<Lease>([leaseKey(name)]);
  return entity?.document;
}

/** Ask in the transaction that relies on the answer. */
export async function holdsLease(reader: EntityReader, { name, holder }: Lease): Promise<boolean> {
  return (await getLease(reader, name))?.holder === holder;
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
    const held = await getLease(transaction, name);
    if (held && held.until > services.now()) return held.holder === lease.holder;
    transaction.put([{ key: leaseKey(name), document: lease }]);
    return true;
  });
  if (!acquired) return undefined;
  try {
    return await work(lease);
  } finally {
    await services.entities.transact(async (transaction) => {
      if (await holdsLease(transaction, lease)) transaction.delete([leaseKey(name)]);
    });
  }
}
