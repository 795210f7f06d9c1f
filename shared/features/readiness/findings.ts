// Works out what the runs of one plan on one build say, or finds it worked out.
import pMap from 'p-map';
import type { BuildRef, RequiredPlan } from '../../model/api/readiness';
import { groupBy } from '../../model/lists';
import { variantOf } from '../../model/run';
import { subplanName } from '../../model/subplans';
import { isoTimeOf } from '../../model/upload';
import { cached, type EntityStore } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import { bySuiteAndStart } from '../cases/rules';
import { getPlanRun, summarizePlanRun, type StoredPlanRun } from '../plans';
import { isPartOfPlan, whatIsLacking } from '../plans/rules';
import { getRuns } from '../runs';
import { cellKey, cellsOfAttempts, describeCell, foldCell, whyUnfinished, type Attempt, type Member } from './cells';
import { mismatchesOf, type Image } from './rules/counting';
import { FINDINGS_VERSION, type Findings, type OpenCell } from './rules/findings';
import { readStoredFindings } from './store';
import { findStrays, isListedByPlan } from './strays';

/** Of one plan on one build. Those past it cannot be waived, and so block. */
const MAX_LISTED_FAILURES = 20_000;
const CONCURRENT_CELLS = 16;

/** Plan runs of one plan. Without `terms`, all of their attempts count. */
export interface Question {
  planRuns: readonly StoredPlanRun[];
  terms?: { ref: BuildRef; image: Image; required: RequiredPlan };
}

/** Equal for equal findings. Undefined while a host's report awaits runs, which arrive without changing it. */
export function digestOfQuestion({ planRuns, terms }: Question): string | undefined {
  if (planRuns.some(({ waiting }) => waiting)) return undefined;
  return digestOf(FINDINGS_VERSION, planRuns.map(({ version }) => version).sort(), terms?.image, terms?.required);
}

export function findingsOf(entities: EntityStore, question: Question): Promise<Findings> {
  const digest = digestOfQuestion(question);
  if (!digest || question.planRuns.length === 0) return workOut(entities, question);
  const ref = question.terms?.ref;
  const find = async () => (ref && (await readStoredFindings(entities, ref, digest))) ?? workOut(entities, question);
  return cached(entities, `findings-of-${digest}`, (findings) => JSON.stringify(findings).length, find);
}

/** The attempts that count, in the order in which they fold, and the newest of each plan run that does not. */
export async function readAttempts(entities: EntityStore, { planRuns, terms }: Question) {
  const read = await Promise.all(planRuns.map(({ summary }) => getPlanRun(entities, summary.id)));
  const all: Attempt[] = read
    .flatMap((planRun) => planRun?.invocations.map((each) => ({ ...each, planRunId: planRun.id })) ?? [])
    .sort(bySuiteAndStart);
  const mismatches = terms ? mismatchesOf(all, terms.image, terms.required) : [];
  const uncounted = all.flatMap(({ planRunId, startedAt }, at) =>
    mismatches[at] ? { ...mismatches[at], planRunId, startedAt: isoTimeOf(startedAt) } : [],
  );
  return {
    attempts: all.filter((_, at) => !mismatches[at]),
    uncounted: [...new Map(uncounted.map((each) => [each.planRunId + each.reason, each])).values()],
  };
}

async function workOut(entities: EntityStore, question: Question): Promise<Findings> {
  const { attempts, uncounted } = await readAttempts(entities, question);
  const cells = cellsOfAttempts(attempts);
  const { whole, ...extent } = await extentOf(entities, question, attempts, cells);
  const { open, failingAfter, recovered } = await readOpenCells(entities, cells, attempts.length);
  const doneAt = cells.map((members) => doneAtOf(members, open.get(members)));
  const described = attempts.map(({ planRunId, startedAt, hosts, resultsFolder, filtered }, at) => ({
    planRunId,
    startedAt: isoTimeOf(startedAt),
    host: hosts[0] ?? '',
    resultsFolder,
    filtered,
    failing: failingAfter[at]!,
    modulesLeft: extent.modulesTotal - doneAt.filter((done) => done <= at).length,
  }));
  const { suite, suiteVersion } = whole ?? attempts.at(-1) ?? {};
  const retry = whole && described[attempts.indexOf(whole)];
  const subplan = whole && subplanName(question.planRuns[0]!.summary.plan, whole);
  const isOpen = ({ failures, unlisted, unfinished }: OpenCell) => failures.length + unlisted > 0 || unfinished;
  const found = { ...extent, recovered, cells: [...open.values()].filter(isOpen) };
  return { attempts: described, retry, subplan, uncounted, suite, suiteVersion, ...found };
}

/** The index of the attempt that finished a cell. */
function doneAtOf(members: readonly Member[], cell: OpenCell | undefined): number {
  if (cell?.unfinished?.unless.length === 0) return Infinity;
  return members.find(({ incomplete }) => !incomplete)?.attempt ?? Infinity;
}

/** How much of the plan the attempts at all of it have covered, with the newest of those. */
async function extentOf(
  entities: EntityStore,
  { planRuns }: Question,
  attempts: readonly Attempt[],
  cells: readonly Member[][],
) {
  const asked = attempts.filter(({ filtered }) => !filtered);
  const wholeRuns = [...groupBy(asked, ({ planRunId }) => planRunId).values()].filter((each) => !isPartOfPlan(each));
  const whole = asked.findLast((attempt) => wholeRuns.some((each) => each.includes(attempt)));
  if (whole?.totals) {
    const summary = summarizePlanRun({ id: '', name: '', invocations: [whole], folded: [] });
    const { modulesTotal, modulesDone, failCount } = summary;
    const absent = Math.max(modulesTotal - modulesDone, 0);
    return { whole, modulesTotal, absent, unnamed: failCount, lacking: absent > 0 ? undefined : summary.incomplete };
  }
  const totalOf = (invocations: Attempt[]) =>
    invocations.some(({ shard, awaited }) => shard ?? awaited)
      ? summarizePlanRun({ id: '', name: '', invocations, folded: [] }).modulesTotal
      : Math.max(...invocations.map(({ modulesTotal }) => modulesTotal));
  const size = Math.max(0, ...wholeRuns.map(totalOf));
  const lacksModules = whole && size > cells.filter(isListedByPlan).length;
  const strays = lacksModules ? await findStrays(entities, planRuns[0]!.summary.plan, whole, cells) : [];
  const absent = Math.max(size - (cells.length - strays.length), 0);
  // Modules without a result are counted apart, since a filtered run can supply them.
  const lacks = wholeRuns.map((each) => whatIsLacking(each.map((attempt) => ({ ...attempt, modulesTotal: 0 }))));
  const hasRun = cells.some((members) => members.some(({ passCount, failCount }) => passCount + failCount > 0));
  const lacking = (lacks.every(Boolean) ? lacks.at(-1) : undefined) ?? (hasRun ? undefined : 'No case ran.');
  const modulesTotal = cells.length + absent;
  return { whole, modulesTotal, absent, strays: strays.map(([first]) => cellKey(first!)), unnamed: 0, lacking };
}

/** Reads cases only where some run failed or none finished, which as a rule is a few cells of thousands. */
async function readOpenCells(entities: EntityStore, cells: readonly Member[][], attemptCount: number) {
  const wanted = cells.filter((members) => members.some(({ failCount }) => failCount > 0) || whyUnfinished(members));
  const runs = await getRuns(entities, wanted.flat());
  const open = new Map<readonly Member[], OpenCell>();
  const failing = Array.from({ length: attemptCount }, () => new Set<string>());
  const everFailed = new Set<string>();
  let room = MAX_LISTED_FAILURES;

  const fold = (members: Member[]) => foldCell(entities, members, runs.splice(0, members.length));
  async function read(members: Member[], folded: Awaited<ReturnType<typeof fold>>, limit: number) {
    const { module } = members[0]!;
    if (!folded) {
      const unfinished = { reason: 'Its run is being deleted.', unless: [] };
      return { module, subject: { ...variantOf(members[0]!), product: '' }, failures: [], unlisted: 0, unfinished };
    }
    const rows = [...new Set(folded.failing.toReversed().flat())].slice(0, MAX_LISTED_FAILURES);
    const names = new Map((await folded.alignment.namesAt(rows)).map((name, at) => [rows[at]!, `${module}\n${name}`]));
    for (const name of names.values()) everFailed.add(name);
    failing.forEach((after, attempt) => {
      const stood = folded.failing[folded.runs.findLastIndex((run) => run.attempt <= attempt)] ?? [];
      for (const row of stood) if (names.has(row)) after.add(names.get(row)!);
    });
    return describeCell(entities, folded, limit, whyUnfinished(members));
  }
  // In order, so that the same failures are listed each time that there are too many.
  for (let start = 0; start < wanted.length; start += CONCURRENT_CELLS) {
    const batch = wanted.slice(start, start + CONCURRENT_CELLS);
    const folds = await Promise.all(batch.map(fold));
    const limits = folds.map((folded) => room - (room = Math.max(room - (folded?.failing.at(-1)!.length ?? 0), 0)));
    const described = await pMap(batch, (members, at) => read(members, folds[at], limits[at]!));
    batch.forEach((members, at) => open.set(members, described[at]!));
  }
  const failingAfter = failing.map(({ size }) => size);
  return { open, failingAfter, recovered: everFailed.size - (failingAfter.at(-1) ?? 0) };
}
