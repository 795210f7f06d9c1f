// Folds what the other features know into the sections of a report.
import { sum } from 'simple-statistics';
import { AGE_LIMITS, type First, type Report } from '../../../model/api/report';
import { DAY_MS } from '../../../model/days';
import { compareText, groupBy } from '../../../model/lists';
import type { Notification } from '../../../model/notification';
import { variantKey } from '../../../model/run';

/** A report is read on paper and in mail. The pages that it links to have the rest. */
export const ROWS = 10;
const BUILD_ROWS = 30;
const HOUR_MS = 3600_000;

export function firstOf<Item>(items: readonly Item[], count = ROWS): First<Item> {
  return { items: items.slice(0, count), total: items.length };
}

/** Each product's builds are newest first. Products take turns for the rows, so that the newest of each is shown. */
export function buildsOf(verdicts: Report['builds']['items']): Report['builds'] {
  const ranked = [...groupBy(verdicts, ({ product }) => product).values()].flatMap((own) => [...own.entries()]);
  const shown = new Set(
    firstOf(
      ranked.toSorted(([a], [b]) => a - b),
      BUILD_ROWS,
    ).items.map(([, each]) => each),
  );
  return {
    items: verdicts
      .filter((each) => shown.has(each))
      .map(({ product, brand, build, ready, summary }) => ({ product, brand, build, ready, summary })),
    total: verdicts.length,
    ready: verdicts.filter(({ ready }) => ready).length,
  };
}

/** A case counts once, on however many variants and builds it was told of. `notifications` list all their cases. */
export function changesOf(notifications: readonly Notification[]): Report['changes'] {
  const modules = [...groupBy(notifications, ({ module }) => module)].map(([module, own]) => {
    const count = (list: 'broken' | 'fixed') =>
      own.reduce(
        (most, each) => Math.max(most, each[`${list}Total`]),
        new Set(own.flatMap((each) => each[list].map((item) => item.case))).size,
      );
    return { module, broken: count('broken'), fixed: count('fixed') };
  });
  modules.sort((a, b) => b.broken - a.broken || b.fixed - a.fixed || compareText(a.module, b.module));
  const [broken, fixed] = [sum(modules.map((each) => each.broken)), sum(modules.map((each) => each.fixed))];
  return { ...firstOf(modules), broken, fixed };
}

interface OpenGroup {
  owner?: string;
  state: string;
  cases: number;
  sinceMs: number;
}

export function openOf(groups: readonly OpenGroup[], nowMs: number): Report['open'] {
  const casesOf = (some: readonly OpenGroup[] = []) => sum(some.map(({ cases }) => cases));
  const owners = [...groupBy(groups, ({ owner }) => owner)].map(([owner, own]) => {
    const aged = groupBy(own, ({ sinceMs }) => AGE_LIMITS.filter((days) => nowMs - sinceMs >= days * DAY_MS).length);
    return {
      owner,
      cases: casesOf(own),
      newCases: casesOf(own.filter(({ state }) => state === 'new')),
      byAge: Array.from({ length: AGE_LIMITS.length + 1 }, (_, at) => casesOf(aged.get(at))),
    };
  });
  owners.sort((a, b) => b.cases - a.cases || compareText(a.owner ?? '', b.owner ?? ''));
  const unowned = casesOf(groups.filter(({ owner }) => owner === undefined));
  return { ...firstOf(owners, 2 * ROWS), cases: casesOf(groups), unowned };
}

/** A regression is told at once, and again in the digest. Regressions come first, and then the largest. */
export function performanceOf(notifications: readonly Notification[]): Report['performance'] {
  const told = notifications.flatMap((each) =>
    'changes' in each ? each.changes.map((change) => ({ ...change, module: each.module })) : [],
  );
  const changes = [
    ...groupBy(told, (each) => JSON.stringify([each.module, variantKey(each), each.point, each.series, each.build])),
  ].map(([, same]) => same[0]!);
  return firstOf(
    changes.sort((a, b) => compareText(b.direction, a.direction) || Math.abs(b.percent) - Math.abs(a.percent)),
  );
}

/** In percentage points. Less would be shown as no change. */
const MIN_COVERAGE_CHANGE = 0.1;

export function coverageOf(moves: Report['coverage']['items']): Report['coverage'] {
  const size = ({ before, after }: (typeof moves)[number]) => Math.abs(after - before);
  return firstOf(moves.filter((move) => size(move) >= MIN_COVERAGE_CHANGE).sort((a, b) => size(b) - size(a)));
}

interface Spent {
  name: string;
  ms: number;
  retryMs: number;
}

function hoursOf(spent: readonly Spent[]) {
  return {
    hours: sum(spent.map(({ ms }) => ms)) / HOUR_MS,
    retryHours: sum(spent.map(({ retryMs }) => retryMs)) / HOUR_MS,
  };
}

function longestFirst(spent: readonly Spent[]) {
  return [...groupBy(spent, ({ name }) => name)]
    .map(([name, own]) => ({ name, count: own.length, ...hoursOf(own) }))
    .sort((a, b) => b.hours - a.hours || compareText(a.name, b.name));
}

interface Session {
  suite?: string;
  plan: string;
  serials: string[];
  isRetry: boolean;
  ms: number;
}

export function timeOf(sessions: readonly Session[], ofModules: readonly Spent[]): Report['time'] {
  const spent = sessions.map(({ suite, plan, serials, isRetry, ms }) => {
    const deviceMs = ms * Math.max(serials.length, 1);
    return { name: suite || plan, ms: deviceMs, retryMs: isRetry ? deviceMs : 0 };
  });
  return {
    ...hoursOf(spent),
    suites: firstOf(
      longestFirst(spent).map(({ name, count, ...hours }) => ({ suite: name, sessions: count, ...hours })),
    ),
    modules: firstOf(longestFirst(ofModules)).items.map(({ name, count, ...hours }) => ({ module: name, ...hours })),
  };
}
