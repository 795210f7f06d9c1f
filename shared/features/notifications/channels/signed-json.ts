import { createHmac } from 'node:crypto';
import { inBatches } from '../../../model/lists';
import { pagePaths } from '../../../model/pages';
import { jsonBytes, linkTo } from '../rules/summary';
import { titleOf } from '../rules/title';
import { webhookChannel } from './webhook';

/** A program wants every notification, so a batch over this is split instead of cut. */
const MAX_BODY_BYTES = 500_000;
const BASE64_SECRET_PREFIX = 'whsec_';

/** Signed as Standard Webhooks specifies, so that its libraries can verify it. */
export const signedJson = webhookChannel('json', {
  compose: (notifications, settings) =>
    Array.from(inBatches(notifications, MAX_BODY_BYTES, jsonBytes), (some) => ({
      type: 'notifications',
      title: titleOf(some),
      url: linkTo(settings, pagePaths.notifications()),
      notifications: some,
    })),

  headers({ secret = '' }, { id, body, now }) {
    const key = secret.startsWith(BASE64_SECRET_PREFIX)
      ? Buffer.from(secret.slice(BASE64_SECRET_PREFIX.length), 'base64')
      : secret;
    const timestamp = String(Math.floor(now / 1000));
    const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
    return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${signature}` };
  },
});
