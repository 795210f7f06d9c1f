import { randomUUID } from 'node:crypto';
import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/notifications';
import * as webhookApi from '../../../model/api/webhooks';
import { messageOf } from '../../../model/errors';
import { sendTestMessage } from '../delivery/test-message';
import { listNotifications } from '../store/notification';
import { listDeliveries } from '../store/outbox';
import { muteAddress } from '../store/unsubscribe';
import { describeWebhook, listWebhooks, requireWebhook, webhookEntity, webhookKey } from '../store/webhook';

export const notificationRoutes: Route[] = [
  route(api.listNotifications, ({ query }, { entities }) => listNotifications(entities, query)),

  route(api.listDeliveries, ({ query }, { entities }) => listDeliveries(entities, query)),

  route(api.muteSubscriber, async ({ params }, { entities }) => ({ muted: await muteAddress(entities, params.email) })),

  route(webhookApi.listWebhooks, ({ query }, { entities }) => listWebhooks(entities, query)),

  route(webhookApi.createWebhook, async ({ body }, services) => {
    const webhook = { ...body, id: randomUUID(), createdAt: new Date(services.now()).toISOString() };
    await services.entities.put([webhookEntity(webhook)]);
    return describeWebhook(webhook);
  }),

  route(webhookApi.updateWebhook, ({ params, body }, services) =>
    services.entities.transact(async (transaction) => {
      const webhook = { ...(await requireWebhook(transaction, params.id)), ...body };
      transaction.put([webhookEntity(webhook)]);
      return describeWebhook(webhook);
    }),
  ),

  route(webhookApi.deleteWebhook, async ({ params }, { entities }) => {
    await entities.delete([webhookKey(params.id)]);
    return undefined;
  }),

  route(webhookApi.testWebhook, async ({ params }, services) =>
    sendTestMessage(services, await requireWebhook(services.entities, params.id)).then(
      () => ({ delivered: true }),
      (error: unknown) => ({ delivered: false, error: messageOf(error) }),
    ),
  ),
];
