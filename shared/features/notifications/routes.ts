import { randomUUID } from 'node:crypto';
import { refuseOwnNetwork } from '../../http/outside';
import { route, type Route } from '../../http/route';
import * as favoriteApi from '../../model/api/favorites';
import * as api from '../../model/api/notifications';
import * as webhookApi from '../../model/api/webhooks';
import * as scheduleApi from '../../model/api/schedule';
import { userIdOf } from '../../model/caller';
import { NotFound } from '../../model/errors';
import { productOfSubject } from '../../model/notification';
import type { EntityReader } from '../../platform/entities';
import { requireTest } from '../runs';
import { listDeliveries, resendMessage } from './delivery/deliveries';
import { sendTestMessage } from './delivery/test-message';
import { muteFavorites } from './mute';
import { listParts } from './parts';
import { deleteFavorite, getFavorite, listFavorites, putFavorites } from './store/favorite';
import { listNotifications } from './store/notification';
import { readSchedule } from './store/schedule';
import { deleteWebhook, describeWebhook, getWebhook, listWebhooks, webhookEntity } from './store/webhook';
import { setSchedule } from './timers';

async function requireWebhook(reader: EntityReader, id: string) {
  const webhook = await getWebhook(reader, id);
  if (!webhook) throw new NotFound('webhook', id);
  return webhook;
}

export const notificationRoutes: Route[] = [
  route(api.listNotifications, ({ query }, { entities }) => listNotifications(entities, query)),

  route(api.listNotificationParts, ({ params, query }, { entities }) => listParts(entities, params, query)),

  route(scheduleApi.getSchedule, (_, { entities }) => readSchedule(entities)),

  route(scheduleApi.putSchedule, async ({ body }, services) => void (await setSchedule(services, body))),

  route(api.listDeliveries, ({ query }, services) => listDeliveries(services, query)),

  route(api.resendDelivery, ({ params }, services) => resendMessage(services, params.id)),

  route(favoriteApi.listFavorites, ({ query, caller }, { entities }) =>
    listFavorites(entities, { userId: userIdOf(caller) }, query, ({ module, muted, products }) => ({
      module,
      muted,
      products,
    })),
  ),

  route(favoriteApi.putFavorite, async ({ params: { module }, body, caller }, { entities }) => {
    const known = await getFavorite(entities, { userId: userIdOf(caller), module });
    // A favourite outlives its module, which may come back.
    if (!known && !productOfSubject(module)) await requireTest(entities, module);
    const muted = body.muted ?? known?.muted ?? false;
    const products = body.products ?? known?.products;
    await putFavorites(entities, [
      { userId: userIdOf(caller), userName: caller.name, email: caller.email, module, muted, products },
    ]);
    return { module, muted, products };
  }),

  route(favoriteApi.deleteFavorite, async ({ params: { module }, caller }, { entities }) => {
    await deleteFavorite(entities, { userId: userIdOf(caller), module });
    return undefined;
  }),

  route(favoriteApi.listSubscribers, ({ params: { module }, query }, { entities }) =>
    listFavorites(entities, { module }, query, ({ userName, email, muted }) => ({ name: userName, email, muted })),
  ),

  route(api.muteSubscriber, async ({ params }, { entities }) => ({ muted: await muteFavorites(entities, params) })),

  route(webhookApi.listWebhooks, ({ query }, { entities }) => listWebhooks(entities, query)),

  route(webhookApi.createWebhook, async ({ body }, services) => {
    refuseOwnNetwork(services, body.url);
    const webhook = { ...body, id: randomUUID(), createdAt: new Date(services.now()).toISOString() };
    await services.entities.put([webhookEntity(webhook)]);
    return describeWebhook(webhook);
  }),

  route(webhookApi.updateWebhook, ({ params, body }, services) =>
    services.entities.transact(async (transaction) => {
      if (body.url) refuseOwnNetwork(services, body.url);
      const old = await requireWebhook(transaction, params.id);
      const pausedAt = old.enabled && body.enabled === false ? new Date(services.now()).toISOString() : old.pausedAt;
      const webhook = { ...old, ...body, pausedAt };
      transaction.put([webhookEntity(webhook)]);
      return describeWebhook(webhook);
    }),
  ),

  route(webhookApi.deleteWebhook, async ({ params }, { entities }) => void (await deleteWebhook(entities, params.id))),

  route(webhookApi.testWebhook, async ({ params }, services) => {
    const { status, error } = await sendTestMessage(services, await requireWebhook(services.entities, params.id));
    return { delivered: status === 'sent', error };
  }),
];
