import { notifiedBuild, type NotificationDraft } from '../../../model/notification';
import type { Variant } from '../../../model/run';
import { findUnsent, notificationId } from '../../notifications';
import { type BuildOfRuns, groupByBuild, type StoredRun } from '../../runs';
import { mergeCoverage } from '../build-coverage';
import { recount, withCoveredBuilds } from '../exclusions';
import { totalsOf } from '../rules/coverage';
import {
  movedFalls,
  isSplit,
  outdatedFalls,
  trendOf,
  untoldFall,
  type CoveredBuild,
  type CoveredRun,
  type Fall,
} from '../rules/covered-builds';
import { excluder } from '../rules/exclusions';
import { addList, readList } from '../store/lists';
import { refOf, type Track } from '../store/measured-test';
import type { TrackUpdate, UpdatedTrack } from './update';

export async function updateCoverage(update: TrackUpdate, old: Track): Promise<UpdatedTrack> {
  const stored = await readList<CoveredBuild>(update.services.entities, old.coverage);
  const builds = await updateBuilds(update, stored);
  if (!builds.some(({ files }) => files) && stored.length === 0) return { track: old };
  if (JSON.stringify(builds) === JSON.stringify(stored)) return { track: old };

  const [before, after] = [trendOf(stored), trendOf(builds)];
  const withdrawn = await findUnsent(update.services.entities, update.module, outdatedFalls(before, after));
  const moved = movedFalls(before, after);
  for (const build of builds) {
    build.toldFall ??= moved.get(build.key);
    if (withdrawn.includes(build.toldFall ?? '')) delete build.toldFall;
  }
  // Removing old runs can shift the peak, but nothing has fallen today, so that alone does not notify. A fall is sought
  // when runs came, when one was withdrawn (a smaller one may remain), or when the newest build, which may hide one, went.
  const mayNotify = update.added.length + withdrawn.length > 0 || before.at(-1)?.key !== after.at(-1)?.key;
  const fall = mayNotify ? untoldFall(trendOf(builds)) : undefined;
  const notification = fall && describeFall(update, old.variant, fall);
  if (notification) builds.find(({ key }) => key === fall.low.key)!.toldFall = notificationId(notification);
  return { track: withCoveredBuilds(old, builds, update.blocks), notification, withdrawn };
}

/** Answers with copies, oldest first. */
async function updateBuilds(update: TrackUpdate, stored: readonly CoveredBuild[]): Promise<CoveredBuild[]> {
  const added = update.added.filter(({ coverage, incomplete }) => coverage ?? incomplete).map(coveredRunOf);
  const touched = new Set([...update.removed, ...added.map(({ id }) => id)]);
  const kept = stored.flatMap(({ runs }) => runs).filter(({ id }) => !touched.has(id));
  const known = new Map(stored.map((build) => [build.key, build]));
  const builds: CoveredBuild[] = [];
  for (const build of groupByBuild([...kept, ...added])) {
    const old = known.get(build.key);
    const isSame = old && ![...old.runs, ...build.runs].some(({ id }) => touched.has(id));
    builds.push(isSame ? { ...old } : { ...(await addUp(update, build)), toldFall: old?.toldFall });
  }
  return builds;
}

function coveredRunOf(run: StoredRun): CoveredRun {
  const { filtered, reportedStart, retryOf, resultCount, coverage, measurements } = run;
  // Only that there is a reason matters here, and it can be long.
  const incomplete = run.incomplete?.slice(0, 1);
  return {
    ...refOf(run),
    incomplete,
    filtered,
    reportedStart,
    retryOf,
    resultCount,
    coverage,
    files: measurements?.files,
  };
}

async function addUp(update: TrackUpdate, build: BuildOfRuns<CoveredRun>): Promise<CoveredBuild> {
  const { services, blocks, module, state } = update;
  const covered = build.runs.filter(({ files }) => files);
  if (covered.length <= 1) {
    const { files, coverage = totalsOf([]) } = covered[0] ?? {};
    const whole = { ...build, files, totals: coverage, isSplit: false };
    return state.exclusions.length > 0 ? (await recount(services.entities, [whole], state.exclusions))[0]! : whole;
  }
  const merged = await mergeCoverage(
    services.entities,
    covered.map((run) => ({ ...run, module })),
  );
  const files = addList(blocks, merged);
  await blocks.drain();
  const totals = totalsOf(merged, excluder(state.exclusions));
  return { ...build, files, totals, isSplit: isSplit(covered, totalsOf(merged)) };
}

function describeFall({ module, state }: TrackUpdate, variant: Variant, fall: Fall): NotificationDraft {
  const { peak, low, before, after } = fall;
  return {
    kind: 'coverage',
    module,
    identity: [variant, state.version],
    variant,
    build: notifiedBuild(low.run),
    runId: low.run.id,
    sinceBuild: notifiedBuild(peak.run).name,
    before,
    after,
  };
}
