import { updateModules } from '../../shared/features/breakages';
import { reviewDevices } from '../../shared/features/devices';
import { writeDigests } from '../../shared/features/measurements';
import { deliverNotifications } from '../../shared/features/notifications';
import { completePlanReports } from '../../shared/features/plans';
import { jobInTurns, TURN_MS, type Turn } from '../../shared/features/projects';
import { reviewBuilds } from '../../shared/features/readiness';
import { indexForSearch } from '../../shared/features/search';
import { mailWeeklyReports, recordFigures } from '../../shared/features/report';
import { runUpkeep } from '../../shared/features/upkeep';
import { publishQueued, reviveUploads } from '../../shared/features/uploads';
import type { JobOutcome } from '../../shared/model/api/jobs';
import { messageOf } from '../../shared/model/errors';
import type { Ports } from '../../shared/platform/ports';
import { hasDueChanges } from '../../shared/storage/changes';
import { daily } from '../../shared/storage/daily';
import { isReady } from '../../shared/storage/format';
import { migrateUntil } from '../../shared/storage/migration';
import { createServices, type Services } from '../../shared/storage/services';
import type { Step } from '../../shared/storage/step';
import { MIGRATIONS } from '../migrations';

/** Until a lab sets its hour there is no daily timer, and the digests are written as the job's day begins. */
const AT_THE_LABS_HOUR = { daily: writeDigests, weekly: mailWeeklyReports };

/** In order. */
const STEPS: Record<string, Step> = {
  // Before any module changes, so that all are counted as of one time.
  recordFigures: daily('recordFigures', recordFigures),
  reviveUploads,
  reviewDevices,
  updateModules,
  writeDigests: daily('writeDigests', writeDigests),
  completePlanReports,
  reviewBuilds,
  // After every step that decides what to tell.
  deliverNotifications: (services, deadline) => deliverNotifications(services, deadline, AT_THE_LABS_HOUR),
  indexForSearch,
  keepUp: daily('keepUp', runUpkeep),
};

/** Their work comes as a Change. They run only if one is due, or an earlier step has had work and so may have left one. */
const FOLLOWERS = new Set([reviewDevices, reviewBuilds, indexForSearch]);

/**
 * The job starts nothing new after `deadline`, in milliseconds since the epoch. Given a project's name, it works on
 * that one alone.
 */
export function createAlertJob(
  ports: Ports,
  migrations = MIGRATIONS,
): (deadline?: number, project?: string) => Promise<JobOutcome> {
  return jobInTurns(ports, (ofProject) => {
    const services = createServices(ofProject);
    return async (deadline) => {
      if (!(await isReady(services))) {
        const turnEnd = Math.min(deadline, services.now() + TURN_MS);
        if (!(await migrateUntil(services, migrations, turnEnd)))
          return { outcome: { migrating: 1 }, isCutShort: services.now() > turnEnd };
        await publishQueued(services);
      }
      return runSteps(services, deadline);
    };
  });
}

/** Runs every step. One that fails stops no other, and makes the job throw at its end. */
async function runSteps(services: Services, deadline: number): ReturnType<Turn> {
  const newTurnEnd = () => Math.min(deadline, services.now() + TURN_MS);
  let turnEnd = newTurnEnd();
  const outcome: JobOutcome = {};
  const failures: string[] = [];
  let hasChanges: boolean | undefined;
  async function isIdle(): Promise<boolean> {
    if (failures.length > 0 || Object.values(outcome).some(Boolean)) return false;
    return !(hasChanges ??= await hasDueChanges(services.entities, services.now()));
  }
  for (const [step, run] of Object.entries(STEPS)) {
    try {
      outcome[step] = FOLLOWERS.has(run) && (await isIdle()) ? 0 : await run(services, turnEnd);
    } catch (err) {
      services.log.error({ step, err }, 'alert job step failed');
      failures.push(`${step}: ${messageOf(err)}`);
      // A step that is slow to fail must not use up the time of those after it, job after job.
      turnEnd = newTurnEnd();
    }
  }
  // Open pages learn from this count that there is something new to read.
  if (Object.values(outcome).some(Boolean)) services.counters.add('jobsWithWork');
  await services.counters.save();
  if (failures.length > 0) throw new Error(`The alert job failed. ${failures.join('; ')}`);
  services.log[Object.values(outcome).some(Boolean) ? 'info' : 'debug'](outcome, 'alert job done');
  return { outcome, isCutShort: services.now() > turnEnd };
}
