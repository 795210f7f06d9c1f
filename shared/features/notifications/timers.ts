// Work at the lab's hour. Its timers lie in the outbox, so the job's one look there finds them too.
import { mondayOf } from '../../model/days';
import { dayAt, nextDay, timeOn, type Schedule } from '../../model/schedule';
import type { Services } from '../../storage/services';
import type { Step } from '../../storage/step';
import { getEntry, outboxEntity, type Timer } from './store/outbox';
import { readSchedule, scheduleEntity } from './store/schedule';

/** A timer runs its step in every job until that answers 0, so the step must be safe to repeat. */
export type TimedSteps = Partial<Record<Timer['name'], Step>>;

function timerOn(name: Timer['name'], day: string, schedule: Schedule) {
  return outboxEntity({ type: 'timer', name, day, dueAt: timeOn(day, schedule) });
}

function nextTimer(name: Timer['name'], schedule: Schedule, nowMs: number) {
  const today = dayAt(nowMs, schedule.zone);
  const day = name === 'daily' ? nextDay(today, 1, schedule, nowMs) : nextDay(mondayOf(today), 7, schedule, nowMs);
  return timerOn(name, day, schedule);
}

/** Leaves one that is running as it is. */
export function startTimer({ entities, now }: Services, name: Timer['name']): Promise<void> {
  return entities.transact(async (transaction) => {
    if (await getEntry(transaction, { type: 'timer', name })) return;
    transaction.put([nextTimer(name, await readSchedule(transaction), now())]);
  });
}

/** A timer keeps its day, so a new hour neither skips a week's mail nor repeats it. */
export function setSchedule({ entities, now }: Services, schedule: Schedule): Promise<void> {
  return entities.transact(async (transaction) => {
    const weekly = await getEntry(transaction, { type: 'timer', name: 'weekly' });
    transaction.put([scheduleEntity(schedule), nextTimer('daily', schedule, now())]);
    if (weekly) transaction.put([timerOn('weekly', weekly.day, schedule)]);
  });
}

export async function runTimer(services: Services, timer: Timer, step: Step, deadline: number): Promise<number> {
  const { entities, now } = services;
  // A query may lag behind a timer that has been moved.
  if ((await getEntry(entities, timer))?.dueAt !== timer.dueAt) return 0;
  const done = await step(services, deadline);
  if (done > 0 || now() > deadline) return done;
  await entities.transact(async (transaction) => {
    if ((await getEntry(transaction, timer))?.dueAt !== timer.dueAt) return;
    transaction.put([nextTimer(timer.name, await readSchedule(transaction), now())]);
  });
  return 0;
}
