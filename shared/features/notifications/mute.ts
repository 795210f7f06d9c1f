import type { Entities } from '../../platform/entities';
import { allFavorites, putFavorites } from './store/favorite';

/** Mutes the favourites of a user, or all that are mailed to an address, and says how many. */
export async function muteFavorites(entities: Entities, of: { userId: string } | { email: string }) {
  // Addresses have no index: muting by one is rare, so it reads every favourite.
  const muted = (await allFavorites(entities, 'userId' in of ? of : {}))
    .filter(({ email }) => 'userId' in of || email?.toLowerCase() === of.email.toLowerCase())
    .map((favorite) => ({ ...favorite, muted: true }));
  await putFavorites(entities, muted);
  return muted.length;
}
