import type { Page, PageQuery } from '../../../model/api/endpoint';
import type { Webhook } from '../../../model/api/webhooks';
import type { Entities, Entity, EntityReader } from '../../../platform/entities';
import { Kind } from '../../../storage/kind';

export interface StoredWebhook {
  id: string;
  type: 'slack' | 'google-chat' | 'json';
  name: string;
  url: string;
  secret?: string;
  /** Patterns of names. Empty for every module. */
  modules: string[];
  /** Patterns. Absent or empty for every product. */
  products?: string[];
  owner?: string;
  enabled: boolean;
  /** While it is not enabled, what was decided up to this time is held for it. */
  pausedAt?: string;
  createdAt: string;
}

const WEBHOOKS = new Kind<string, StoredWebhook>('Webhook', (id) => [id]);

export function webhookEntity(webhook: StoredWebhook): Entity {
  return WEBHOOKS.entity(webhook.id, webhook);
}

/** Whoever has the URL of a chat webhook can post to it, so it is as secret as the secret. */
export function describeWebhook({
  id,
  type,
  name,
  url,
  modules,
  products,
  owner,
  enabled,
  createdAt,
}: StoredWebhook): Webhook {
  return { id, type, name, host: new URL(url).host, modules, products, owner: owner || undefined, enabled, createdAt };
}

export function getWebhook(reader: EntityReader, id: string): Promise<StoredWebhook | undefined> {
  return WEBHOOKS.get(reader, id);
}

export function deleteWebhook(entities: Entities, id: string): Promise<void> {
  return entities.delete([WEBHOOKS.key(id)]);
}

export function listWebhooks(entities: Entities, page: PageQuery): Promise<Page<Webhook>> {
  return WEBHOOKS.page(entities, {}, page, describeWebhook);
}

export function allWebhooks(entities: Entities): Promise<StoredWebhook[]> {
  return WEBHOOKS.all(entities);
}

export async function pausedWebhookIds(entities: Entities): Promise<Set<string>> {
  return new Set((await allWebhooks(entities)).filter(({ enabled }) => !enabled).map(({ id }) => id));
}
