import { z } from 'zod';
import { ProductPatterns } from '../product';
import { endpoint, pageOf, PageQuery } from './endpoint';

export const Favorite = z.object({ module: z.string(), muted: z.boolean(), products: ProductPatterns.optional() });
export type Favorite = z.infer<typeof Favorite>;

export const listFavorites = endpoint({
  method: 'get',
  path: '/api/v1/favorites',
  summary: "List the caller's favourite modules",
  role: 'viewer',
  query: PageQuery,
  response: pageOf(Favorite),
});

export const putFavorite = endpoint({
  method: 'put',
  path: '/api/v1/favorites/:module',
  summary: 'Make a module a favourite, which subscribes the caller to its notifications unless it is muted',
  role: 'viewer',
  body: z.strictObject({
    muted: z.boolean().optional().describe('Without it, a favourite stays as it is, and a new one is not muted'),
    products: ProductPatterns.optional(),
  }),
  response: Favorite,
});

export const deleteFavorite = endpoint({
  method: 'delete',
  path: '/api/v1/favorites/:module',
  summary: "Take a module off the caller's favourites",
  role: 'viewer',
});

export const listSubscribers = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/subscribers',
  summary: 'List the people who have a module as a favourite',
  role: 'administrator',
  query: PageQuery,
  response: pageOf(z.object({ name: z.string(), email: z.string().optional(), muted: z.boolean() })),
});
