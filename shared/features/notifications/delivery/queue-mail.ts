import type { Services } from '../../../storage/services';
import type { Mail } from '../channels/mail-body';
import { outboxEntity } from '../store/outbox';

/** Answers false, and queues nothing, if the outbox has had a message with this ID in the last week. */
export function queueMail({ entities, now }: Services, id: string, address: string, mail: Mail): Promise<boolean> {
  const message = { id, channel: 'mail', address, recipient: address, subject: mail.subject, payload: mail };
  const life = { status: 'pending', attempts: 0, createdAt: new Date(now()).toISOString(), dueAt: now() } as const;
  return entities.insert(outboxEntity({ type: 'message', ...message, ...life }));
}
