import { randomUUID } from 'node:crypto';
import { fromDraft } from '../../../model/notification';
import type { Services } from '../../../storage/services';
import { CHANNELS } from '../channels';
import { outboxEntity, type OutgoingMessage } from '../store/outbox';
import type { StoredWebhook } from '../store/webhook';
import { finished, withFailure } from './send';

const EXAMPLE = {
  branch: 'main',
  target: 'example-userdebug',
  abi: 'arm64-v8a',
  lastPassedBuild: '1',
  firstFailedBuild: '2',
};

/** Sends a made-up breakage at once, even to a paused webhook. It is listed among the deliveries, and never retried. */
export async function sendTestMessage(services: Services, webhook: StoredWebhook): Promise<OutgoingMessage> {
  const channel = CHANNELS.find(({ name }) => name === webhook.type)!;
  const id = `test-${randomUUID()}`;
  const broken = [{ ...EXAMPLE, case: 'Example#case', reason: 'This is a test of the webhook. Nothing is broken.' }];
  const notification = fromDraft({ kind: 'cases', module: 'TestMessage', identity: id, broken }, id, services.now());
  const [payload] = channel.compose(
    { address: webhook.id, name: webhook.name, notifications: [notification] },
    services.settings,
  );
  const message: OutgoingMessage = {
    type: 'message',
    id,
    channel: channel.name,
    address: webhook.id,
    recipient: webhook.name,
    subject: 'Test message',
    status: 'pending',
    attempts: 1,
    createdAt: notification.createdAt,
    dueAt: services.now(),
  };
  const done = await channel.send(services, { ...message, payload }).then(
    (outcome) => finished(message, outcome, services.now()),
    (error: unknown) => finished(withFailure(message, error, services.now()), 'failed', services.now()),
  );
  await services.entities.put([outboxEntity(done)]);
  return done;
}
