import { STATUS_CODES } from 'node:http';
import { NotPublic, requestOutside } from '../../../http/outside';
import type { WebhookType } from '../../../model/api/webhooks';
import { messageOf } from '../../../model/errors';
import type { Notification } from '../../../model/notification';
import { productMatcher } from '../../../model/product';
import type { Settings } from '../../../model/settings';
import { matcherOf } from '../../../model/wildcard';
import type { Ports } from '../../../platform/ports';
import { ownerFinder, readOwnership } from '../../owners';
import { partOwnedBy } from '../rules/owners';
import { partAbout } from '../rules/products';
import { allWebhooks, getWebhook, type StoredWebhook } from '../store/webhook';
import { Outage, SEND_TIMEOUT_MS, type Channel } from './channel';

interface WebhookFormat {
  /** The JSON bodies that tell of these notifications. */
  compose(notifications: Notification[], settings: Settings): unknown[];
  headers?(webhook: StoredWebhook, request: { id: string; body: string; now: number }): Record<string, string>;
}

/** The channel of every webhook of one type. The address is the webhook's ID, so a URL that is mended serves retries. */
export function webhookChannel(type: WebhookType, format: WebhookFormat): Channel {
  return {
    name: type,
    hasOneServer: false,

    async recipients({ entities }, batch) {
      const webhooks = (await allWebhooks(entities)).filter((webhook) => webhook.type === type);
      const ownersOf = webhooks.some(({ owner }) => owner) ? ownerFinder(await readOwnership(entities)) : undefined;
      return webhooks.map((webhook) => {
        const { owner } = webhook;
        const wanted = batch
          .map(({ notification }) => notification)
          .filter(wantedBy(webhook))
          .flatMap((each) => (owner ? (partOwnedBy(each, ownersOf!(each.module), [owner]) ?? []) : each));
        const isWanted = productMatcher(webhook.products);
        return {
          address: webhook.id,
          name: webhook.name,
          notifications: wanted.flatMap((each) => partAbout(each, isWanted) ?? []),
        };
      });
    },

    compose: ({ notifications }, settings) => format.compose(notifications, settings),

    isPaused: async ({ entities }, address) => (await getWebhook(entities, address))?.enabled === false,

    async send(services, { id, address, payload }) {
      const { entities, now } = services;
      const webhook = await getWebhook(entities, address);
      if (!webhook) return 'dropped';
      const body = JSON.stringify(payload);
      await postToWebhook(services, webhook.url, body, format.headers?.(webhook, { id, body, now: now() }));
      return 'sent';
    },
  };
}

function wantedBy({
  modules,
  createdAt,
  enabled,
  pausedAt = '',
}: StoredWebhook): (notification: Notification) => boolean {
  const matchers = (modules.length > 0 ? modules : ['*']).map((pattern) => matcherOf(pattern));
  return (notification) =>
    notification.createdAt >= createdAt &&
    (enabled || notification.createdAt <= pausedAt) &&
    matchers.some((matches) => matches(notification.module));
}

/** No error holds the URL or the answer's body: one is a secret, and the other is not ours to show. */
export async function postToWebhook(
  ports: Ports,
  url: string,
  body: string,
  headers?: Record<string, string>,
): Promise<void> {
  const response = await requestOutside(ports, url, {
    method: 'POST',
    body,
    headers: { 'Content-Type': 'application/json; charset=utf-8', ...headers },
    signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
  }).catch((error: Error) => {
    throw error instanceof NotPublic
      ? error
      : new Outage(`The webhook did not answer: ${messageOf(error.cause ?? error)}.`);
  });
  response.destroy();
  const status = response.statusCode!;
  if (status < 300) return;
  const answer = `The webhook answered ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status === 429 || status >= 500) throw new Outage(`${answer}.`);
  throw new Error(status < 400 ? `${answer}. Redirects are not followed; give the final URL.` : `${answer}.`);
}
