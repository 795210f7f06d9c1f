import { z } from 'zod';
import { Notification } from '../notification';
import { ProductScope } from '../product';
import { endpoint, pageOf, PageQuery } from './endpoint';

export const listNotifications = endpoint({
  method: 'get',
  path: '/api/v1/notifications',
  summary: 'List what the alert job decided to tell, newest first, whether or not it has been delivered',
  role: 'viewer',
  query: PageQuery.extend({
    ...ProductScope.shape,
    module: z.string().optional(),
    build: z.string().optional().describe("The build's name"),
    kind: z.enum(Notification.options.map(({ shape }) => shape.kind.value)).optional(),
  }),
  response: pageOf(Notification),
});

export const listNotificationParts = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/notifications/:id/parts',
  summary: 'List all that a notification counts, past the first 100. Each part has a piece of one of its lists.',
  role: 'viewer',
  query: PageQuery.extend(ProductScope.shape),
  response: pageOf(Notification),
});

export const Delivery = z.object({
  id: z.string(),
  channel: z.string().describe('`mail`, or the type of a webhook'),
  recipient: z.string().describe('An address, or the name of a webhook'),
  subject: z.string(),
  createdAt: z.iso.datetime(),
  status: z
    .enum(['waiting', 'pending', 'held', 'sent', 'failed', 'dropped'])
    .describe(
      '`waiting`: for its build to go quiet. `held`: its webhook is paused. `dropped`: its recipient has gone.',
    ),
  attempts: z.int(),
  error: z.string().optional().describe('Why the last attempt failed'),
  failures: z
    .array(z.object({ at: z.iso.datetime(), error: z.string() }))
    .describe('The first time of each different error, oldest first; at most 10'),
  dueAt: z.iso.datetime().optional().describe('When one that is waiting or pending goes out, at the earliest'),
  canResend: z.boolean(),
});
export type Delivery = z.infer<typeof Delivery>;

export const listDeliveries = endpoint({
  method: 'get',
  path: '/api/v1/deliveries',
  summary: "List the last week's messages and what became of each, newest first",
  role: 'administrator',
  query: PageQuery,
  response: pageOf(Delivery).extend({
    waiting: z
      .array(Delivery)
      .describe('On the first page: what will be sent once builds are quiet. It can still change.'),
  }),
});

export const resendDelivery = endpoint({
  method: 'post',
  path: '/api/v1/deliveries/:id/resend',
  summary: 'Try a pending message now, or send a copy of one that is done with',
  role: 'administrator',
  response: Delivery,
});

export const muteSubscriber = endpoint({
  method: 'post',
  path: '/api/v1/subscribers/:email/mute',
  summary: 'Mute all the favourites of a person, such as one who has lost access',
  role: 'administrator',
  response: z.object({ muted: z.int() }),
});
