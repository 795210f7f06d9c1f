import { route, type Route } from '../../http/route';
import * as api from '../../model/api/compare';
import { runGate } from '../../model/api/gate';
import { compareText } from '../../model/lists';
import { buildNameOf, variantOf } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { cursorOf, offsetOf, pageOfList, positionOf, toPage } from '../../storage/paging';
import { judgeFailures } from '../breakages';
import { startOfMessage, unfinishedRun } from '../cases';
import { issuesByModule, listActiveIssues, type Issue } from '../issues';
import { comparePerformance } from '../measurements';
import type { StoredRun } from '../runs';
import { countPairs, Difference } from './difference';
import { decideGate } from './gate';
import { lostPairs } from './lost';
import { baseBuildsOf, readHead, readPairs, runsOfPairs, type RunPair } from './pairs';
import { pairKey, sumChanges } from './rules/changes';

const MAX_BASE_BUILDS = 100;

async function pairsOf(entities: EntityStore, query: api.CompareQuery): Promise<RunPair[]> {
  const head = await readHead(entities, query);
  const [pairs, lost] = await Promise.all([
    readPairs(entities, query, head),
    query.base === 'latest' ? lostPairs(entities, query, head) : [],
  ]);
  return lost.length === 0
    ? pairs
    : [...pairs, ...lost].sort((left, right) => compareText(pairKey(left), pairKey(right)));
}

function describeSide(runs: StoredRun[]): api.ComparedModule['head'] {
  const newest = runs.at(-1);
  if (!newest) return undefined;
  const [incomplete, filtered] = [unfinishedRun(runs)?.incomplete, runs.every((run) => run.filtered)];
  return { ...variantOf(newest), build: buildNameOf(newest), runId: newest.id, incomplete, filtered };
}

async function withIssues(entities: EntityStore, { module, head }: RunPair, issues: Issue[], items: api.ChangedCase[]) {
  if (issues.length === 0) return items;
  const failures = items.map((item) => ({ name: item.case, message: item.message }));
  const standings = await judgeFailures(entities, { module, variant: head.at(-1)!, issues }, failures);
  return items.map((item, at) => ({ ...item, knownIssue: standings[at]!.knownIssue }));
}

const WORST_FIRST: api.Change[] = ['newlyFailing', 'missing', 'stillFailing', 'fixed', 'added'];

function worseFirst(left: api.ComparedModule, right: api.ComparedModule): number {
  return WORST_FIRST.map((change) => right.counts[change] - left.counts[change]).find(Boolean) ?? 0;
}

/** A position is a row and the key of its pair, so that a module that arrives meanwhile shifts no page. */
function resumeAt(cursor: string | undefined): { row: number; key: string } {
  const [row, ...key] = (positionOf(cursor) ?? '0').split('/');
  return { row: offsetOf(cursorOf(row!)), key: key.join('/') };
}

export const compareRoutes: Route[] = [
  route(api.compare, async ({ query }, { entities }) => {
    const pairs = await pairsOf(entities, query);
    const counts = await countPairs(entities, pairs);
    const modules = pairs
      .flatMap(({ module, variant, base, head }, at) => {
        const isListed = Object.values(counts[at]!).some(Boolean) || !base[0] || !head[0] || unfinishedRun(head);
        if (!isListed) return [];
        return { module, ...variant, counts: counts[at]!, base: describeSide(base), head: describeSide(head) };
      })
      .sort(worseFirst);
    const baseBuilds = baseBuildsOf(pairs).slice(0, MAX_BASE_BUILDS);
    return { counts: sumChanges(counts), moduleCount: pairs.length, baseBuilds, ...pageOfList(modules, query) };
  }),

  route(api.listChangedCases, async ({ query }, { entities, now }) => {
    const { change, limit } = query;
    const start = resumeAt(query.cursor);
    const pairs = (await pairsOf(entities, query)).filter((pair) => pairKey(pair) >= start.key);
    const counts = await countPairs(entities, pairs);
    const failsInHead = change === 'newlyFailing' || change === 'stillFailing';
    const issuesOf = issuesByModule(failsInHead ? await listActiveIssues(entities, now()) : []);
    const found: { position: string; item: api.ChangedCase }[] = [];
    for (const pair of pairs.filter((_, at) => counts[at]![change] > 0)) {
      const from = pairKey(pair) === start.key ? start.row : 0;
      const cases = await (await Difference.of(entities, pair)).cases(change, from, limit + 1 - found.length);
      const items = await withIssues(
        entities,
        pair,
        issuesOf(pair.module),
        cases.map(({ item }) => item),
      );
      if (
        found.push(...cases.map(({ row }, at) => ({ position: `${row + 1}/${pairKey(pair)}`, item: items[at]! }))) >
        limit
      )
        break;
    }
    return toPage(
      found,
      limit,
      ({ item }) => ({ ...item, message: startOfMessage(item.message) }),
      ({ position }) => position,
    );
  }),

  route(api.listPerformanceDifferences, async ({ query }, { entities }) => {
    const differences = await comparePerformance(
      entities,
      ...runsOfPairs(await pairsOf(entities, query)),
      query.unknown,
    );
    return { ...pageOfList(differences, query), total: differences.length };
  }),

  route(runGate, ({ query }, services) => decideGate(services, query)),
];
