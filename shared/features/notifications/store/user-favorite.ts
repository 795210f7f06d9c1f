import type { Page, PageQuery } from '../../../model/api/endpoint';
import type { Key } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf, indexable } from '../../../storage/keys';
import { allDocuments, pageByKey } from '../../../storage/paging';

export interface UserFavorite {
  userId: string;
  userName: string;
  email?: string;
  module: string;
  /** It stays a favourite, and sends no mail. */
  muted: boolean;
}

const KIND = 'UserFavorite';

export function favoriteKey(userId: string, module: string): Key {
  return [KIND, digestOf(userId, module)];
}

export function putFavorite(entities: EntityStore, favorite: UserFavorite): Promise<void> {
  const { userId, module } = favorite;
  const indexed = { userId: indexable(userId), module: indexable(module) };
  return entities.put([{ key: favoriteKey(userId, module), indexed, document: favorite }]);
}

/** A user's favourites, or a module's subscribers. */
export function listFavorites<Item>(
  entities: EntityStore,
  field: 'userId' | 'module',
  value: string,
  page: PageQuery,
  itemOf: (favorite: UserFavorite) => Item,
): Promise<Page<Item>> {
  const query = { kind: KIND, equal: { [field]: indexable(value) } };
  return pageByKey<UserFavorite, Item>(entities, query, page, ({ document }) => itemOf(document!));
}

export function allSubscribers(entities: EntityStore, module: string): Promise<UserFavorite[]> {
  return allDocuments(entities, { kind: KIND, equal: { module: indexable(module) } });
}
