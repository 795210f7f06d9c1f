import type { Page, PageQuery } from '../../../model/api/endpoint';
import type { Webhook } from '../../../model/api/webhooks';
import { NotFound } from '../../../model/errors';
import type { Entity, EntityReader, Key } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { keyName } from '../../../storage/keys';
import { allDocuments, pageByKey } from '../../../storage/paging';

const KIND = 'Webhook';

export interface StoredWebhook extends Omit<Webhook, 'host'> {
  url: string;
  secret?: string;
}

export function webhookKey(id: string): Key {
  return [KIND, keyName(id)];
}

export function webhookEntity(webhook: StoredWebhook): Entity<StoredWebhook> {
  return { key: webhookKey(webhook.id), document: webhook };
}

/** Whoever has the URL of a chat webhook can post to it, so it is as secret as the secret. */
export function describeWebhook({ url, secret, ...webhook }: StoredWebhook): Webhook {
  return { ...webhook, host: new URL(url).host };
}

export async function getWebhook(reader: EntityReader, id: string): Promise<StoredWebhook | undefined> {
  const [entity] = await reader.get<StoredWebhook>([webhookKey(id)]);
  return entity?.document;
}

export async function requireWebhook(reader: EntityReader, id: string): Promise<StoredWebhook> {
  const webhook = await getWebhook(reader, id);
  if (!webhook) throw new NotFound('webhook', id);
  return webhook;
}

export function listWebhooks(entities: EntityStore, page: PageQuery): Promise<Page<Webhook>> {
  return pageByKey<StoredWebhook, Webhook>(entities, { kind: KIND }, page, ({ document }) =>
    describeWebhook(document!),
  );
}

export function allWebhooks(entities: EntityStore): Promise<StoredWebhook[]> {
  return allDocuments(entities, { kind: KIND });
}
