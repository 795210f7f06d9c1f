import type { Entity } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { scan } from '../../../storage/paging';
import type { UserFavorite } from './user-favorite';

/** Mutes every favourite that is mailed to an address, and says how many. It is rare, so it reads them all. */
export async function muteAddress(entities: EntityStore, address: string): Promise<number> {
  const muted: Entity<UserFavorite>[] = [];
  for await (const entity of scan<UserFavorite>(entities, { kind: 'UserFavorite' })) {
    const favorite = entity.document!;
    if (favorite.email?.toLowerCase() === address.toLowerCase())
      muted.push({ ...entity, document: { ...favorite, muted: true } });
  }
  await entities.put(muted);
  return muted.length;
}
