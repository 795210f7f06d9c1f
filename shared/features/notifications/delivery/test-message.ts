import { randomUUID } from 'node:crypto';
import { fromDraft } from '../../../model/notification';
import type { Services } from '../../../storage/services';
import { CHANNELS } from '../channels';
import { TEST_PREFIX } from '../channels/webhook';
import type { StoredWebhook } from '../store/webhook';

const EXAMPLE = {
  branch: 'main',
  target: 'example-userdebug',
  abi: 'arm64-v8a',
  lastPassedBuild: '1',
  firstFailedBuild: '2',
};

/** Sends a made-up breakage at once, past the outbox. Throws as the channel does. */
export async function sendTestMessage(services: Services, webhook: StoredWebhook): Promise<void> {
  const channel = CHANNELS.find(({ name }) => name === webhook.type)!;
  const id = TEST_PREFIX + randomUUID();
  const broken = [{ ...EXAMPLE, case: 'Example#case', reason: 'This is a test of the webhook. Nothing is broken.' }];
  const notification = fromDraft({ kind: 'cases', module: 'TestMessage', identity: id, broken }, id, services.now());
  const [payload] = channel.compose(
    { address: webhook.id, name: webhook.name, notifications: [notification] },
    services.settings,
  );
  await channel.send(services, { id, address: webhook.id, createdAt: notification.createdAt, payload });
}
