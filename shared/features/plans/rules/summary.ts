import type { PlanRunDetail } from '../../../model/api/plans';
import { bySerial, cellsAmong, provenanceOf, qualified, type Device } from '../../../model/run';
import { isoTimeOf } from '../../../model/upload';
import { sumCounts, withoutSuperseded } from '../../cases/rules';
import { countedCellsOf, stateOf, variantsOf } from './matrix';
import { testedOf, type Invocation, type PlanRun, type Summary } from './plan-run';

const MAX_HOSTS = 100;
const MAX_INVOCATIONS = 1000;

export function summarizePlanRun(planRun: PlanRun): Summary {
  const { id, name, invocations } = planRun;
  const current = currentInvocations(invocations);
  const cells = countedCellsOf(planRun);
  const { totals, startedAt, receivedAt } = invocations[0]!;
  const counts = sumCounts([...cells, ...invocations.map(countsOfSuiteResult)]);
  const modulesTotal = invocations.reduce(
    (most, invocation) => Math.max(most, invocation.modulesTotal),
    cells.length + unlistedModules(current),
  );
  const modulesDone = totals?.modulesDone ?? cells.filter((cell) => cell.incomplete === undefined).length;
  const unfinished = modulesTotal - modulesDone;
  const incomplete =
    whatIsLacking(invocations) ??
    (unfinished > 0 ? `${unfinished} of ${modulesTotal} modules did not run to their end.` : undefined) ??
    (counts.passCount + counts.failCount === 0 ? 'No case ran.' : undefined);
  const endedAt = lastEndOf(invocations);
  return {
    id,
    plan: name,
    // Only some attempts may have come with their folder. The newest folder is the one to retry from.
    ...invocations.reduce((known, each) => ({ ...known, ...provenanceOf(each) }), {}),
    ...testedOf(invocations[0]!),
    state: stateOf({ ...counts, incomplete }),
    startedAt: isoTimeOf(startedAt),
    receivedAt: receivedAt === undefined ? undefined : isoTimeOf(receivedAt),
    endedAt: endedAt === undefined ? undefined : isoTimeOf(endedAt),
    hosts: hostsOf(invocations).slice(0, MAX_HOSTS),
    deviceCount: distinctDevices(invocations.flatMap(({ devices }) => devices)).length,
    ...counts,
    modulesTotal,
    modulesDone,
    modulesFailed: totals ? undefined : cells.filter(({ failCount }) => failCount > 0).length,
    incomplete,
    filtered: isPartOfPlan(invocations),
    attemptCount: invocations.reduce((most, { retryOf }) => Math.max(most, retryOf.length + 1), 1),
    categories: totals?.categories ?? [],
  };
}

export function describePlanRun(planRun: PlanRun): PlanRunDetail {
  const current = new Set(withoutSuperseded(planRun.invocations));
  return {
    ...summarizePlanRun(planRun),
    devices: distinctDevices(planRun.invocations.flatMap(({ devices }) => devices)),
    variants: qualified(variantsOf(planRun)),
    invocations: planRun.invocations.slice(-MAX_INVOCATIONS).map((invocation) => {
      const { uploadId, retryOf, shard, startedAt, endedAt, hosts, links, members } = invocation;
      return {
        uploadId,
        attempt: retryOf.length + 1,
        shard,
        startedAt: isoTimeOf(startedAt),
        endedAt: endedAt === undefined ? undefined : isoTimeOf(endedAt),
        host: hosts[0] ?? '',
        resultsFolder: invocation.resultsFolder,
        links,
        superseded: !current.has(invocation),
        ...sumCounts([...members, countsOfSuiteResult(invocation)]),
      };
    }),
  };
}

/** The whole plan was asked for by one invocation, or by each of the shards. */
export function isPartOfPlan(invocations: readonly Invocation[]): boolean {
  const current = currentInvocations(invocations);
  const shards = current.filter(({ shard }) => shard);
  const areShardsWhole = shards.length > 0 && shards.every(({ filtered }) => !filtered);
  return !areShardsWhole && current.every(({ shard, filtered }) => shard ?? filtered);
}

/** Why a plan run is incomplete in a way that none of its runs shows. */
export function whatIsLacking(invocations: readonly Invocation[]): string | undefined {
  const current = currentInvocations(invocations);
  if (current.some(({ totals }) => totals?.bootFailed)) return 'The device did not boot.';
  const unlisted = unlistedModules(current);
  if (unlisted > 0) return `There is no result for ${unlisted} of its modules.`;
  const shards = current.flatMap(({ shard }) => shard ?? []);
  const arrivedOf = (count: number) => shards.filter((shard) => shard.count === count).length;
  const last = shards.at(-1);
  if (!last || shards.some(({ count }) => arrivedOf(count) >= count)) return undefined;
  return `Only ${arrivedOf(last.count)} of its ${last.count} shards have arrived.`;
}

function hostsOf(invocations: readonly Invocation[]): string[] {
  return [...new Set(invocations.flatMap(({ hosts }) => hosts))].filter(Boolean);
}

/** Undefined if none says when it ended. */
export function lastEndOf(parts: readonly { endedAt?: number }[]): number | undefined {
  const last = parts.reduce((latest, { endedAt = -1 }) => Math.max(latest, endedAt), -1);
  return last < 0 ? undefined : last;
}

/** One for each serial and build. A device that ran both ABIs is one. */
export function distinctDevices(devices: readonly Device[]): Device[] {
  const identityOf = ({ branch, product, target, build, serial }: Device) =>
    JSON.stringify([branch, product, target, build, serial]);
  return [...new Map(bySerial(devices).map((device) => [identityOf(device), device])).values()];
}

/** Without those that were retried, and with only the last of a shard that was run again. */
function currentInvocations(invocations: readonly Invocation[]): Invocation[] {
  const placeOf = ({ id, shard }: Invocation) => (shard ? `${shard.index}/${shard.count}` : id);
  return [...new Map(withoutSuperseded(invocations).map((each) => [placeOf(each), each])).values()];
}

function unlistedModules(current: readonly Invocation[]): number {
  return current.reduce(
    (sum, { totals, awaited, modulesTotal, members }) =>
      sum + (totals ? 0 : (awaited?.length ?? Math.max(modulesTotal - cellCountOf(members), 0))),
    0,
  );
}

export function cellCountOf(members: Invocation['members']): number {
  return cellsAmong(members).length;
}

function countsOfSuiteResult({ totals }: Invocation) {
  return { passCount: totals?.passCount ?? 0, failCount: totals?.failCount ?? 0, skipCount: 0, flakyCount: 0 };
}
