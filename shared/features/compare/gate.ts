import type { GateQuery, GateResult } from '../../model/api/gate';
import { NotFound } from '../../model/errors';
import { inBatches } from '../../model/lists';
import type { EntityStore } from '../../storage/entity-store';
import type { Services } from '../../storage/services';
import { judgeFailures } from '../breakages';
import { readClusters, startOfMessage } from '../cases';
import { type Issue, listActiveIssues } from '../issues';
import { comparePerformance } from '../measurements';
import { countPairs, Difference } from './difference';
import { baseBuildsOf, baseVariantOf, CONCURRENT_PAIRS, readHead, readPairs, runsOfPairs, type RunPair } from './pairs';
import { sumChanges } from './rules/changes';
import { gapsInPlanRuns, gapsInRuns } from './rules/gaps';
import { NoResults, type Side } from './sides';

const MAX_LISTED = 100;
/** Of all pairs in flight, with their whole messages. */
const FAILURES_AT_ONCE = 2000;

type Judged = Pick<GateResult, 'newFailures' | 'known' | 'flaky'>;

function firstOf<Item>(items: Item[]): { count: number; items: Item[] } {
  return { count: items.length, items: items.slice(0, MAX_LISTED) };
}

function add<Item>(list: { count: number; items: Item[] }, items: Item[], count = items.length): void {
  list.count += count;
  list.items.push(...items.slice(0, MAX_LISTED - list.items.length));
}

async function judgePair(entities: EntityStore, pair: RunPair, query: GateQuery, issues: Issue[]): Promise<Judged> {
  const judged: Judged = { newFailures: firstOf([]), known: firstOf([]), flaky: firstOf([]) };
  const difference = await Difference.of(entities, pair);
  // The history is the base's, and a waiver is for the suite version that failed.
  const variant = {
    ...(pair.base[0] ?? baseVariantOf(pair.variant, query)),
    suiteVersion: pair.head.at(-1)!.suiteVersion,
  };
  const context = { module: pair.module, variant, issues };
  for (let from = 0; ;) {
    const cases = await difference.cases('newlyFailing', from, FAILURES_AT_ONCE);
    const texts = cases.map(({ item }) => ({ name: item.case, message: item.message }));
    const clusters = issues.some(({ cluster }) => cluster)
      ? await readClusters(entities, pair.module, pair.head, texts)
      : [];
    const failures = texts.map((failure, at) => ({ ...failure, cluster: clusters[at] }));
    (await judgeFailures(entities, context, failures)).forEach(({ knownIssue, flaky, flakeRate }, at) => {
      const item = { ...cases[at]!.item, message: startOfMessage(failures[at]!.message) };
      if (knownIssue) add(judged.known, [{ ...item, knownIssue }]);
      else if (flaky) add(judged.flaky, [{ ...item, flakeRate }]);
      else add(judged.newFailures, [item]);
    });
    if (cases.length < FAILURES_AT_ONCE) return judged;
    from = cases.at(-1)!.row + 1;
  }
}

function shutGate(gaps: GateResult['gaps']['items']): GateResult {
  return {
    passed: false,
    newFailures: firstOf([]),
    gaps: firstOf(gaps),
    regressions: firstOf([]),
    known: firstOf([]),
    flaky: firstOf([]),
    counts: sumChanges([]),
    baseBuilds: firstOf([]),
    modulesWithoutBase: 0,
  };
}

async function decide({ entities, now }: Services, query: GateQuery, head: Side): Promise<GateResult> {
  const [pairs, issues, planRuns] = await Promise.all([
    readPairs(entities, query, head),
    listActiveIssues(entities, now()),
    // Other modules are no concern of one module, but other shards may hold some of its cases.
    query.module === undefined || head.runs.every(({ filtered }) => filtered) ? head.planRuns() : [],
  ]);
  const required = query.require?.split('\n').filter(Boolean) ?? [];
  const counts = await countPairs(entities, pairs);
  const gaps = gapsInRuns(pairs, counts, { required, subset: query.subset, performance: query.performance });
  const result = shutGate([...gapsInPlanRuns(planRuns, query), ...gaps]);
  const tested = pairs.filter((pair) => pair.head.length > 0);
  const failing = [...pairs.keys()].filter((at) => counts[at]!.newlyFailing > 0);
  const judge = (at: number) => judgePair(entities, pairs[at]!, query, issues);
  const weightOf = (at: number) => Math.max(counts[at]!.newlyFailing, FAILURES_AT_ONCE / CONCURRENT_PAIRS);
  for (const batch of inBatches(failing, FAILURES_AT_ONCE, weightOf)) {
    for (const { newFailures, known, flaky } of await Promise.all(batch.map(judge))) {
      add(result.newFailures, newFailures.items, newFailures.count);
      add(result.known, known.items, known.count);
      add(result.flaky, flaky.items, flaky.count);
    }
  }
  const differences = query.performance ? await comparePerformance(entities, ...runsOfPairs(tested)) : [];
  const regressions = firstOf(differences.filter(({ direction }) => direction === 'regression'));
  return {
    ...result,
    passed: result.newFailures.count + result.gaps.count + regressions.count === 0,
    regressions,
    counts: sumChanges(counts),
    baseBuilds: firstOf(baseBuildsOf(tested)),
    modulesWithoutBase: tested.filter(({ base }) => base.length === 0).length,
  };
}

export async function decideGate(services: Services, query: GateQuery): Promise<GateResult> {
  // A head that is not there is an answer of the gate, and no fault of the request.
  const head = await readHead(services.entities, query).catch((error: unknown) => {
    if (error instanceof NotFound || error instanceof NoResults) return error;
    throw error;
  });
  return head instanceof Error ? shutGate([{ reason: head.message }]) : decide(services, query, head);
}
