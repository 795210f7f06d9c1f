// Reads what the runs of one module on one ABI say together.
import { verdictOfCode } from '../../model/case-code';
import { groupBy } from '../../model/lists';
import { variantOf } from '../../model/run';
import { OWN_SUBPLAN, subplanName } from '../../model/subplans';
import type { EntityStore } from '../../storage/entity-store';
import {
  addRun,
  Alignment,
  allCodes,
  isFailure,
  maskReason,
  messagesAt,
  positionsOf,
  readClusters,
  runIndexOf,
} from '../cases';
import { bySuiteAndStart, unfinishedRun } from '../cases/rules';
import type { PlanRun } from '../plans';
import { findRuns, getRuns, type StoredRun } from '../runs';
import type { OpenCell } from './rules/findings';
import { waysToFinish, type SubplanKind } from './rules/finishing';

export type Attempt = PlanRun['invocations'][number] & { planRunId: string };
/** `shard` is set for a share of the whole plan. */
export type Member = Attempt['members'][number] &
  Pick<Attempt, 'retryOf' | 'shard'> & {
    /** An index into the attempts. */
    attempt: number;
    /** Its attempt asked for the whole plan. */
    isOfWholePlan: boolean;
    /** Its attempt came after one at the whole plan, and repeated no module in which nothing was left to run. */
    mayBeRest: boolean;
  };

/** As much as a known issue's reason is matched against. */
const MAX_MESSAGE_LENGTH = 1000;
/** A module's size is looked for among this many of its newest runs. */
const RUNS_TO_SEARCH = 50;

/** Branch and keys do not part them, since all of `attempts` have been found to be of one build. */
export function cellsOfAttempts(attempts: readonly Attempt[]): Member[][] {
  const members = attempts.flatMap(({ members, retryOf, shard, filtered }, attempt) => {
    const ofAttempt = { retryOf, attempt, shard: filtered ? undefined : shard, isOfWholePlan: !filtered };
    return members.map((member): Member => ({ ...member, ...ofAttempt, mayBeRest: false }));
  });
  const cells = [...groupBy(members, cellKey).values()];
  const firstWhole = attempts.findIndex(({ filtered }) => !filtered);
  const repeating = new Set(cells.flatMap(needlessAttempts));
  for (const member of members)
    member.mayBeRest = firstWhole >= 0 && member.attempt > firstWhole && !repeating.has(member.attempt);
  return cells;
}

export function cellKey({ abi, module }: Pick<Member, 'abi' | 'module'>): string {
  return `${abi}\n${module}`;
}

/** Those that ran cases of a cell which the plan had run to its end, and in which nothing had failed. */
function needlessAttempts(members: readonly Member[]): number[] {
  const isClean = ({ isOfWholePlan, incomplete, failCount }: Member) => isOfWholePlan && !incomplete && failCount === 0;
  const isNeedless = ({ resultCount }: Member, at: number) =>
    at > 0 && resultCount > 0 && members.slice(0, at).every(isClean);
  return members.filter(isNeedless).map(({ attempt }) => attempt);
}

/** Undefined unless a subplan that may have held all that was left is the run's only filter. */
export function subplanKindOf(run: StoredRun, { mayBeRest }: Pick<Member, 'mayBeRest'>): SubplanKind | undefined {
  const name = run.scope?.subplan;
  if (name === undefined || !mayBeRest) return undefined;
  if (name === subplanName(run.plan?.name ?? '', run)) return 'own';
  // Ours for another build held what was left there.
  return name.startsWith(OWN_SUBPLAN) ? undefined : 'renamed';
}

/** Why no run of the whole module, or set of shards, has taken it to its end. */
export function whyUnfinished(members: readonly Member[]): string | undefined {
  const whole = members.filter(({ filtered }) => !filtered);
  if (whole.length > 0) return unfinishedRun(whole)?.incomplete;
  const shards = members.flatMap((member) => (member.shard ? [[member.shard.index, member] as const] : []));
  if (shards.length === 0) return 'Only some of its cases were asked for.';
  return [...new Map(shards).values()].find(({ incomplete }) => incomplete)?.incomplete;
}

/** The runs of a cell, lined up case by case. Undefined while one of them is being deleted. */
export async function foldCell(entities: EntityStore, members: readonly Member[], known?: (StoredRun | undefined)[]) {
  const stored = known ?? (await getRuns(entities, members));
  if (stored.includes(undefined)) return undefined;
  const runs = members
    .map(({ attempt, mayBeRest }, at) => ({ ...stored[at]!, attempt, mayBeRest }))
    .sort(bySuiteAndStart);
  const columns = runs.map(({ cases }) => cases);
  const [alignment, codes] = await Promise.all([Alignment.of(entities, columns), allCodes(entities, columns)]);
  const evidence = new Uint32Array(alignment.rowCount);
  /** For each run, the rows that stood failed after it. */
  const failing: number[][] = [];
  for (const [index, run] of columns.entries()) {
    await entities.pace();
    addRun(evidence, { runs, index, codes: codes[index]!, places: alignment.rowsOf(run) });
    failing.push(rowsWhere(evidence.length, (row) => isFailure(evidence[row]!)));
  }
  return { runs, alignment, evidence, failing, codes: columns.map((run, at) => alignment.spread(run, codes[at]!)) };
}
type Folded = NonNullable<Awaited<ReturnType<typeof foldCell>>>;

export function rowsWhere(count: number, holds: (row: number) => boolean): number[] {
  const rows: number[] = [];
  for (let row = 0; row < count; row++) if (holds(row)) rows.push(row);
  return rows;
}

/** Lists at most `limit` failures. `reason` comes from `whyUnfinished`. */
export async function describeCell(entities: EntityStore, folded: Folded, limit: number, reason?: string) {
  const { runs, alignment, evidence, failing, codes } = folded;
  const rows = failing.at(-1)!.slice(0, limit);
  const runOf = (row: number) => runs[runIndexOf(evidence[row]!)]!;
  const places = rows.map((row) => ({ run: runOf(row).cases, position: alignment.positionOf(runOf(row).cases, row) }));
  const [names, messages] = await Promise.all([alignment.namesAt(rows), messagesAt(entities, places)]);
  const texts = names.map((name, at) => ({ name, message: messages[at] }));
  const clusters = await readClusters(entities, runs[0]!.module, runs, texts);
  const failures = rows.map((row, at) => {
    const verdicts = codes.flatMap((ofRun) => (ofRun[row] ? verdictOfCode(ofRun[row]) : []));
    return {
      name: names[at]!,
      message: messages[at]?.slice(0, MAX_MESSAGE_LENGTH),
      cause: maskReason(messages[at]),
      cluster: clusters[at]!,
      runId: runOf(row).id,
      suiteVersion: runOf(row).suiteVersion,
      failedAttempts: verdicts.filter((verdict) => verdict === 'failed').length,
      attempts: verdicts.length,
    };
  });
  const speaker = rows.length > 0 ? runOf(rows[0]!) : runs.at(-1)!;
  return {
    module: speaker.module,
    subject: { ...variantOf(speaker), product: speaker.product, suiteVersion: speaker.suiteVersion },
    failures,
    unlisted: failing.at(-1)!.length - rows.length,
    unfinished: reason === undefined ? undefined : { reason, unless: await findWaysToFinish(entities, folded) },
  } satisfies OpenCell;
}

async function findWaysToFinish(entities: EntityStore, { runs, alignment, codes }: Folded): Promise<string[][]> {
  const ended = runs.filter(({ filtered, incomplete }) => filtered && !incomplete);
  if (ended.length === 0) return [];
  const isResult = (code = 0, at: number) => code !== 0 && !(runs[at]!.incomplete && verdictOfCode(code) === 'skipped');
  const hasResult = (row: number) => codes.some((ofRun, at) => isResult(ofRun[row], at));
  const unreached = await alignment.namesAt(rowsWhere(alignment.rowCount, (row) => !hasResult(row)));
  const whole = codes.filter((_, at) => !runs[at]!.filtered);
  const isNew = (code: number, row: number) => code !== 0 && !whole.some((other) => other[row]);
  const isRepeat = (code: number, row: number) =>
    code !== 0 && verdictOfCode(whole.findLast((other) => other[row])?.[row] ?? 0) === 'passed';
  const filtered = ended.map(async (run) => {
    const own = codes[runs.indexOf(run)]!;
    return {
      subplan: subplanKindOf(run, run),
      excluded: run.scope?.excluded && (await notListed(entities, runs, run.scope.excluded)),
      wentOn: own.some(isNew) && !own.some(isRepeat),
    };
  });
  const total = sizeOf(runs);
  return waysToFinish({
    results: alignment.rowCount - unreached.length,
    unreached,
    total,
    usualTotal: total ?? (await sizeOnOtherBuilds(entities, ended[0]!)),
    filtered: await Promise.all(filtered),
  });
}

async function notListed(entities: EntityStore, runs: readonly StoredRun[], names: string[]): Promise<string[]> {
  const positions = await Promise.all(runs.map(({ cases }) => positionsOf(entities, cases.names, names)));
  return names.filter((_, at) => positions.every((ofRun) => ofRun[at]! < 0));
}

/** The number of cases that the first run of the whole module which knows it gives. A retry may count some twice. */
function sizeOf(runs: readonly StoredRun[]): number | undefined {
  for (const { incomplete, cases, resultCount, scope: { total = 0 } = {} } of runs.filter((run) => !run.filtered)) {
    if (!incomplete && cases.count > 0) return cases.count;
    // Some writers give the number of results as the total.
    if (total > resultCount) return total - (resultCount - cases.count);
  }
  return undefined;
}

async function sizeOnOtherBuilds(entities: EntityStore, run: StoredRun): Promise<number | undefined> {
  const others = await findRuns(entities, { module: run.module, variant: run }, RUNS_TO_SEARCH);
  return sizeOf(others.filter((other) => other.suiteVersion === run.suiteVersion && other.testBuild === run.testBuild));
}
