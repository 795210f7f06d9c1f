import type { Step } from '../../storage/step';
import { batchNotifications } from './delivery/batch';
import { sendMessages } from './delivery/send';
import { listDue } from './store/outbox';

/** Answers with the number of messages sent. With nothing due it makes one call. */
export const deliverNotifications: Step = async (services, deadline) => {
  const { entities, now } = services;
  if (now() > deadline) return 0;
  let due = await listDue(entities, now());
  let failure: { error: unknown } | undefined;
  if (due.some(({ type }) => type !== 'message')) {
    // What is already queued goes out even if this fails.
    await batchNotifications(services, deadline).catch((error: unknown) => (failure = { error }));
    due = await listDue(entities, now());
  }
  const messages = due.filter((entry) => entry.type === 'message');
  const sent = await sendMessages(services, messages, deadline);
  if (failure) throw failure.error;
  return sent;
};
