import type { GreenBuild, PlanRunSummary } from '../../../model/api/plans';
import { compareText, groupBy } from '../../../model/lists';
import { buildNameOf } from '../../../model/run';
import { sortBuilds } from '../../runs/rules';

/** A target that the plan has not run on for this long before its newest run on the branch is no longer asked for. */
const TARGET_LIFETIME_MS = 7 * 24 * 3600_000;

/** `planRuns` are postsubmit, newest first. */
export function greenBuildsOf(planRuns: readonly PlanRunSummary[]): GreenBuild[] {
  const named = planRuns.filter((planRun) => buildNameOf(planRun) !== '');
  return [...groupBy(named, ({ plan, branch }) => JSON.stringify([plan, branch])).values()]
    .map(greenBuildOf)
    .sort((left, right) => compareText(left.plan, right.plan) || compareText(left.branch, right.branch));
}

function greenBuildOf(planRuns: PlanRunSummary[]): GreenBuild {
  const { plan, branch, startedAt } = planRuns[0]!;
  const newestOfTargets = [...groupBy(planRuns, ({ target }) => target).values()]
    .map((ofTarget) => ofTarget[0]!)
    .filter((newest) => Date.parse(startedAt) - Date.parse(newest.startedAt) <= TARGET_LIFETIME_MS)
    .sort((left, right) => compareText(left.target, right.target));
  const builds = [...groupBy(planRuns, buildNameOf)].map(([build, ofBuild]) => ({
    key: build,
    build,
    startedAt: Date.parse(ofBuild.at(-1)!.startedAt),
    deciding: newestOfTargets.map(({ target }) => decidingRun(ofBuild, target)),
  }));
  const green = sortBuilds(builds).findLast(({ deciding }) => deciding.every((each) => each?.state === 'passed'));
  const targets = newestOfTargets.map((newest, at) => ({ target: newest.target, newest, green: green?.deciding[at] }));
  return { plan, branch, build: green?.build, targets };
}

/** The newest, except that a part of the plan can show a build to be bad and never to be good. */
function decidingRun(ofBuild: PlanRunSummary[], target: string): PlanRunSummary | undefined {
  return ofBuild.find((each) => each.target === target && (!each.filtered || each.state === 'failed'));
}
