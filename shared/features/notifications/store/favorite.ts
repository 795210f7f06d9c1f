import { putPerson } from '../../../auth/store';
import type { Page, PageQuery } from '../../../model/api/endpoint';
import { userIdOf } from '../../../model/caller';
import type { Entities } from '../../../platform/entities';
import { digestOf } from '../../../storage/keys';
import { Kind } from '../../../storage/kind';
import { forEachBatch } from '../../../storage/migration';

type FavoriteId = { userId: string; module: string };

interface Favorite extends FavoriteId {
  userName: string;
  email?: string;
  /** It stays a favourite, and sends no mail. */
  muted: boolean;
  /** Patterns. Absent or empty for every product. */
  products?: string[];
}

const FAVORITES = new Kind<FavoriteId, Favorite, FavoriteId>('UserFavorite', ({ userId, module }) => [
  digestOf(userId, module),
]);

export function getFavorite(entities: Entities, id: FavoriteId): Promise<Favorite | undefined> {
  return FAVORITES.get(entities, id);
}

export function putFavorites(entities: Entities, favorites: readonly Favorite[]): Promise<void> {
  return entities.put(
    favorites.map((each) => FAVORITES.entity(each, each, { userId: each.userId, module: each.module })),
  );
}

export function deleteFavorite(entities: Entities, id: FavoriteId): Promise<void> {
  return entities.delete([FAVORITES.key(id)]);
}

/** A user's favourites, or a module's subscribers. */
export function listFavorites<Item>(
  entities: Entities,
  equal: Partial<FavoriteId>,
  page: PageQuery,
  itemOf: (favorite: Favorite) => Item,
): Promise<Page<Item>> {
  return FAVORITES.page(entities, { equal }, page, itemOf);
}

export function allFavorites(entities: Entities, equal: Partial<FavoriteId> = {}): Promise<Favorite[]> {
  return FAVORITES.all(entities, { equal });
}

/**
 * Format 1 kept those of a Google account under its number, and recorded no sign-in. Each such person counts as having
 * signed in now, so their mail goes on for as long as anyone's would.
 */
export const keepFavoritesByAddress = forEachBatch<Favorite>(
  'keep favourites by address',
  FAVORITES,
  async (batch, { entities, now }) => {
    const old = batch.filter(({ document: { userId, email } }) => email && !userId.startsWith('email:'));
    for (const email of new Set(old.map(({ document }) => document.email!.toLowerCase()))) {
      await putPerson(entities, { email, name: email, groups: [], isAdmittedByIap: true, signedInAtMs: now() });
    }
    for (const { document } of old) {
      await putFavorites(entities, [{ ...document, userId: userIdOf({ id: document.userId, email: document.email }) }]);
    }
    await entities.delete(old.map(({ key }) => key));
  },
);
