import { z } from 'zod';
import { LIMITS } from '../limits';
import { ProductPatterns } from '../product';
import { endpoint, pageOf, PageQuery } from './endpoint';

export const WebhookType = z.enum(['slack', 'google-chat', 'json']);
export type WebhookType = z.infer<typeof WebhookType>;

const fields = {
  name: z.string().trim().min(1).max(100),
  url: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .refine((url) => !/^https?:\/\/[^/?#]*@/i.test(url), 'a user name or password cannot be sent in the URL')
    .describe('Never shown again'),
  secret: z
    .string()
    .min(16)
    .max(200)
    .regex(/^(?!whsec_)|^whsec_[A-Za-z0-9+/]{16,}={0,2}$/, 'expected base64 of at least 12 bytes after whsec_')
    .describe('Signs a `json` webhook, which needs one. Never shown again.'),
  modules: z
    .array(z.string().min(1).max(LIMITS.moduleNameBytes))
    .max(100)
    .describe('Names, in which `*` is any text. Empty for every module.'),
  products: ProductPatterns.optional(),
  owner: z
    .string()
    .trim()
    .max(100)
    .optional()
    .describe("Unless empty, it is sent only this owner's broken and fixed cases"),
  enabled: z.boolean(),
};

export const Webhook = z.object({
  id: z.string(),
  type: WebhookType,
  name: fields.name,
  host: z.string().describe('All that is shown of the URL'),
  modules: fields.modules,
  products: fields.products,
  owner: fields.owner,
  enabled: fields.enabled,
  createdAt: z.iso.datetime(),
});
export type Webhook = z.infer<typeof Webhook>;

export const listWebhooks = endpoint({
  method: 'get',
  path: '/api/v1/webhooks',
  summary: 'List the webhooks',
  role: 'administrator',
  query: PageQuery,
  response: pageOf(Webhook),
});

export const createWebhook = endpoint({
  method: 'post',
  path: '/api/v1/webhooks',
  summary: 'Add a webhook, which is sent the notifications made from now on',
  role: 'administrator',
  body: z
    .strictObject({
      ...fields,
      type: WebhookType,
      secret: fields.secret.optional(),
      modules: fields.modules.default([]),
      enabled: fields.enabled.default(true),
    })
    .refine(({ type, secret }) => type !== 'json' || secret, { path: ['secret'], error: 'a json webhook needs one' }),
  response: Webhook,
  status: 201,
});

export const updateWebhook = endpoint({
  method: 'patch',
  path: '/api/v1/webhooks/:id',
  summary: 'Change a webhook. What is left out stays as it is.',
  role: 'administrator',
  body: z.strictObject(fields).partial(),
  response: Webhook,
});

export const deleteWebhook = endpoint({
  method: 'delete',
  path: '/api/v1/webhooks/:id',
  summary: 'Remove a webhook',
  role: 'administrator',
});

export const testWebhook = endpoint({
  method: 'post',
  path: '/api/v1/webhooks/:id/test',
  summary: 'Send a test message to a webhook now, and say how that went',
  role: 'administrator',
  response: z.object({ delivered: z.boolean(), error: z.string().optional() }),
});
