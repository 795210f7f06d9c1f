import type { Services } from '../../storage/services';
import { batchNotifications } from './delivery/batch';
import { sendMessages } from './delivery/send';
import { listDue } from './store/outbox';
import { runTimer, type TimedSteps } from './timers';

/** A step of the job. Answers with the number of messages sent. With nothing due it makes one call. */
export async function deliverNotifications(services: Services, deadline: number, timed: TimedSteps = {}) {
  const { entities, now } = services;
  if (now() > deadline) return 0;
  let due = await listDue(entities, now());
  let failure: { error: unknown } | undefined;
  // What is already queued goes out even if these fail.
  const note = (error: unknown) => (failure = { error });
  for (const timer of due.filter((entry) => entry.type === 'timer')) {
    const step = timed[timer.name];
    if (step) await runTimer(services, timer, step, deadline).catch(note);
  }
  if (due.some(({ type }) => type !== 'message')) {
    await batchNotifications(services, deadline).catch(note);
    due = await listDue(entities, now());
  }
  const messages = due.filter((entry) => entry.type === 'message');
  const sent = await sendMessages(services, messages, deadline);
  if (failure) throw failure.error;
  return sent;
}
