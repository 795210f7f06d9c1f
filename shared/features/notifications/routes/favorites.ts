import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/favorites';
import { requireTest } from '../../runs';
import { favoriteKey, listFavorites, putFavorite } from '../store/user-favorite';

export const favoriteRoutes: Route[] = [
  route(api.listFavorites, ({ query, caller }, { entities }) =>
    listFavorites(entities, 'userId', caller.id, query, ({ module, muted }) => ({ module, muted })),
  ),

  route(api.putFavorite, async ({ params: { module }, body: { muted }, caller }, { entities }) => {
    // A favourite outlives its module, which may come back.
    const [known] = await entities.get([favoriteKey(caller.id, module)]);
    if (!known) await requireTest(entities, module);
    await putFavorite(entities, { userId: caller.id, userName: caller.name, email: caller.email, module, muted });
    return { module, muted };
  }),

  route(api.deleteFavorite, async ({ params, caller }, { entities }) => {
    await entities.delete([favoriteKey(caller.id, params.module)]);
    return undefined;
  }),

  route(api.listSubscribers, ({ params, query }, { entities }) =>
    listFavorites(entities, 'module', params.module, query, ({ userName, email, muted }) => ({
      name: userName,
      email,
      muted,
    })),
  ),
];
