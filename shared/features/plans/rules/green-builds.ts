import type { GreenBuild, PlanRunSummary } from '../../../model/api/plans';
import { compareText, groupBy } from '../../../model/lists';
import { buildNameOf, qualified } from '../../../model/run';
import { byBuild, targetKey, testedAtMs } from './builds';

/** A target that the plan has not run on for this long before its newest run on the branch is no longer asked for. */
const TARGET_LIFETIME_MS = 7 * 24 * 3600_000;
/** What an upload gets if its lab names no branch: nothing, or the Android release. */
const DEFAULT_BRANCH = /^(android-([\d.]+|[A-Z]\w*))?$/;

/** Whether any case fails once the results of these plan runs are folded. */
type HasFailures = (planRuns: PlanRunSummary[]) => Promise<boolean>;

/** `planRuns` are postsubmit. */
export async function greenBuildsOf(
  planRuns: readonly PlanRunSummary[],
  hasFailures: HasFailures,
): Promise<GreenBuild[]> {
  const named = planRuns.filter((planRun) => buildNameOf(planRun) !== '');
  const lines = groupBy(named, (planRun) => Object.values(lineOf(planRun)).join('\0'));
  return Promise.all(
    [...lines].sort(([left], [right]) => compareText(left, right)).map(([, line]) => greenBuildOf(line, hasFailures)),
  );
}

/** What has one green build. Products share their builds only on a branch that the lab has named. */
function lineOf({ plan, branch, product, brand }: PlanRunSummary) {
  return DEFAULT_BRANCH.test(branch) && product ? { plan, branch, product, brand } : { plan, branch };
}

async function greenBuildOf(planRuns: PlanRunSummary[], hasFailures: HasFailures): Promise<GreenBuild> {
  const since = Math.max(...planRuns.map(testedAtMs)) - TARGET_LIFETIME_MS;
  const recent = planRuns.filter((planRun) => testedAtMs(planRun) >= since);
  const keys = [...new Set(recent.map(targetKey))].sort();
  const builds = byBuild(planRuns).map((own) => keys.map((key) => own.filter((each) => targetKey(each) === key)));
  const decide = (ofTarget: PlanRunSummary[]) => decidingRun(ofTarget, hasFailures);

  let green: (PlanRunSummary | undefined)[] = [];
  for (const ofTargets of builds.filter((each) => each.every((own) => wholeRun(own)?.state === 'passed'))) {
    green = await Promise.all(ofTargets.map(decide));
    if (green.every((each) => each!.state === 'passed')) break;
    green = [];
  }
  const newestBuilds = keys.map((_, at) => builds.find((ofTargets) => ofTargets[at]!.length > 0)![at]!);
  const newest = await Promise.all(newestBuilds.map(async (own) => (await decide(own)) ?? own[0]!));
  const qualifiers = qualified(newest.map((each) => ({ ...each, abi: '' }))).map(({ qualifier }) => qualifier);
  return {
    ...lineOf(planRuns[0]!),
    build: green[0] && buildNameOf(green[0]),
    targets: newest.map((each, at) => ({
      target: each.target,
      qualifier: qualifiers[at],
      newest: each,
      green: green[at],
    })),
  };
}

function wholeRun(ofTarget: PlanRunSummary[]): PlanRunSummary | undefined {
  return ofTarget.find(({ filtered }) => !filtered);
}

/**
 * Of one build on one target: the newest run of the whole plan, unless a failure in another run still stands. So a
 * part of the plan can show a build to be bad, and never to be good.
 */
async function decidingRun(ofTarget: PlanRunSummary[], hasFailures: HasFailures) {
  const [whole, failed] = [wholeRun(ofTarget), ofTarget.find(({ state }) => state === 'failed')];
  if (!whole || !failed || whole.state === 'failed') return whole ?? failed;
  return (await hasFailures(ofTarget)) ? failed : whole;
}
