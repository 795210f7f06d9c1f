import { hasMarks, matchesVariant, shortKey, buildKey, variantKey, type Variant } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { readHistories } from '../breakages';
import { byStart } from '../cases';
import {
  type BuildPlace,
  findRuns,
  findRunsWhere,
  queryLike,
  getRuns,
  getTest,
  listTasks,
  type StoredRun,
} from '../runs';
import { placeOfRun } from '../runs/rules';
import { buildsBefore, chooseBase, isAmongBuilds, latestStart } from './rules/base';

/** The runs to look through: a few nearly always do, but a build can have many shards and retries. */
const WINDOWS = [4, 100];

/** A head with no base on `variant` takes that of the variant that differs only in its keys, unless it is a build of `variant`. */
export async function nearestBase(entities: EntityStore, head: StoredRun[], variant: Variant): Promise<StoredRun[]> {
  const first = head[0]!;
  const own = await latestBase(entities, head, variant);
  if (own.length > 0 || !hasMarks(variant) || isAmongBuilds(first, variant)) return own;
  // Another target is another product, which may have another brand.
  const brand = variant.target === first.target ? variant.brand : undefined;
  const { module } = first;
  const query = { module, ...queryLike(variant), suite: variant.suite, type: 'postsubmit' } as const;
  const isLike = (run: StoredRun) =>
    hasMarks(run) && shortKey(run) === shortKey(variant) && matchesVariant({ brand }, run);
  const [other] = (await findRunsWhere(entities, { ...query, startedUntil: latestStart(first) }, isLike, 1)).runs;
  return other ? latestBase(entities, head, other) : [];
}

/** Reads builds one by one, newest first, until `chooseBase` has its answer. */
async function latestBase(entities: EntityStore, head: StoredRun[], variant: Variant): Promise<StoredRun[]> {
  let choice = chooseBase<StoredRun>(head, []);
  for (const window of WINDOWS) {
    const { keys, runsOf, hasAll } = await listCandidates(entities, head, variant, window);
    const builds: StoredRun[][] = [];
    for (const key of keys) {
      builds.push((await runsOf(key)).sort(byStart));
      choice = chooseBase(head, builds);
      if (choice.outcome !== 'undecided') break;
    }
    if (choice.outcome === 'found' || hasAll) break;
  }
  return choice.runs;
}

/** The builds that the newest `window` runs show. `hasAll` says that there are no more runs than that. */
async function listCandidates(entities: EntityStore, head: StoredRun[], variant: Variant, window: number) {
  const first = head[0]!;
  const query = { module: first.module, variant, type: 'postsubmit' } as const;
  const startedUntil = latestStart(first);
  const recent = await findRuns(entities, { ...query, startedUntil }, window);
  const hasAll = recent.length < window;
  const isHeadOlder = isAmongBuilds(first, variant) && !hasAll && recent.at(-1)!.startedAt >= first.startedAt;
  const [older, known] = await Promise.all([
    isHeadOlder ? findRuns(entities, { ...query, startedUntil: first.startedAt - 1 }, window) : [],
    hasAll ? [] : knownBuilds(entities, first.module, variant),
  ]);
  const runsOf = async (key: string) =>
    hasAll && startedUntil === undefined
      ? recent.filter((run) => buildKey(run) === key)
      : findRuns(entities, { ...query, buildKey: key });
  return { keys: buildsBefore(head, variant, [...recent, ...older], known), runsOf, hasAll };
}

/**
 * The newest builds as of the last alert job, and those that wait for the next. Reruns of old builds, as in a
 * bisection, push them out of any window.
 */
async function knownBuilds(entities: EntityStore, module: string, variant: Variant): Promise<BuildPlace[]> {
  const isOwn = (each: Variant) => variantKey(each) === variantKey(variant);
  // In this order, a job that ends meanwhile hides no run.
  const tasks = await listTasks(entities, module);
  const added = tasks.flatMap((task) => ('runId' in task ? { module, id: task.runId } : []));
  const [runs, test] = await Promise.all([getRuns(entities, added), getTest(entities, module)]);
  const waiting = runs.flatMap((run) => (run?.type === 'postsubmit' && isOwn(run) ? placeOfRun(run) : []));
  const histories = await readHistories(entities, test);
  return [...(histories.find((each) => isOwn(each.variant))?.builds ?? []), ...waiting];
}
