import type { Page, PageQuery } from '../../../model/api/endpoint';
import type { Entities, Key } from '../../../platform/entities';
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

export function putFavorite(entities: Entities, favorite: UserFavorite): Promise<void> {
  const { userId, module } = favorite;
  const indexed = { userId: indexable(userId), module: indexable(module) };
  return entities.put([{ key: favoriteKey(userId, module), indexed, document: favorite }]);
}

/** A user's favourites, or a module's subscribers. */
export function listFavorites<Item>(
  entities: Entities,
  field: 'userId' | 'module',
  value: string,
  page: PageQuery,
  itemOf: (favorite: UserFavorite) => Item,
): Promise<Page<Item>> {
  const query = { kind: KIND, equal: { [field]: indexable(value) } };
  return pageByKey<UserFavorite, Item>(entities, query, page, ({ document }) => itemOf(document!));
}

export function allSubscribers(entities: Entities, module: string): Promise<UserFavorite[]> {
  return allDocuments(entities, { kind: KIND, equal: { module: indexable(module) } });
}
