import { DEFAULT_SCHEDULE, type Schedule } from '../../../model/schedule';
import type { Entity, EntityReader } from '../../../platform/entities';
import { Kind } from '../../../storage/kind';
import type { Pinned } from '../../../storage/pinned';

const SCHEDULES = new Kind<void, Pinned<Schedule, 'zone' | 'hour'>>('Schedule', () => ['lab']);

export async function readSchedule(reader: EntityReader): Promise<Schedule> {
  return (await SCHEDULES.get(reader)) ?? DEFAULT_SCHEDULE;
}

export function scheduleEntity(schedule: Schedule): Entity {
  return SCHEDULES.entity(undefined, schedule);
}
