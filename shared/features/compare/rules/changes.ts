import { Change, type ChangeCounts } from '../../../model/api/compare';
import type { Verdict } from '../../../model/cases';
import { compareText, groupBy } from '../../../model/lists';
import {
  cellsAmong,
  groupByCell,
  variantKeys,
  qualifierAmong,
  type VariantMarks,
  variantKey,
  variantOf,
  type Run,
  type Variant,
} from '../../../model/run';
import { bySuiteAndStart, isFailure, verdictOfEvidence } from '../../cases/rules';

/** A verdict is undefined where that side lacks the case. Only a pass is a fix: never a skip or an absence. */
function changeOf(base: Verdict | undefined, head: Verdict | undefined): Change | undefined {
  if (head === 'failed') return base === 'failed' ? 'stillFailing' : 'newlyFailing';
  if (base === undefined) return head && 'added';
  if (head === undefined || (head === 'skipped' && base !== 'skipped')) return 'missing';
  return base === 'failed' ? 'fixed' : undefined;
}

/** Calls `visit` for each stretch of changed rows from `from` on, until it answers true. `to` is exclusive. */
function visitChanges(
  base: Uint32Array,
  head: Uint32Array,
  from: number,
  visit: (change: Change, from: number, to: number) => boolean | undefined,
): void {
  for (let to = from; from < head.length; from = to) {
    const [before, after] = [base[from]!, head[from]!];
    while (to < head.length && base[to] === before && head[to] === after) to++;
    if (before === after && !isFailure(after)) continue;
    const change = changeOf(verdictOfEvidence(before), verdictOfEvidence(after));
    if (change && visit(change, from, to)) return;
  }
}

export function sumChanges(parts: readonly ChangeCounts[]): ChangeCounts {
  const sumOf = (change: Change) => parts.reduce((sum, counts) => sum + counts[change], 0);
  return Object.fromEntries(Change.options.map((change) => [change, sumOf(change)])) as ChangeCounts;
}

/** Both have the evidence of each row of one alignment. */
export function countChanges(base: Uint32Array, head: Uint32Array): ChangeCounts {
  const counts = sumChanges([]);
  visitChanges(base, head, 0, (change, from, to) => void (counts[change] += to - from));
  return counts;
}

export function changedRows(base: Uint32Array, head: Uint32Array, wanted: Change, start: number, limit: number) {
  const rows: number[] = [];
  visitChanges(base, head, start, (change, from, to) => {
    for (let row = from; change === wanted && row < to && rows.length < limit; row++) rows.push(row);
    return rows.length === limit;
  });
  return rows;
}

/** The runs of one module and variant on each side, in order of start. One side may have none. */
export interface Pair<R> {
  module: string;
  /** As the head has it. */
  variant: Variant;
  base: R[];
  head: R[];
}

/**
 * In order of module and variant. `inHead` gives the variant of the head that a run of the base stands against, from
 * its module and variant alone.
 */
export function pairRuns<R extends Run>(
  base: readonly R[],
  head: readonly R[],
  inHead: (run: R) => Variant,
): Pair<R>[] {
  const keyOf = variantKeys();
  const variants = new Map<string, Variant>();
  const modules = new Map<string, Map<string, Pair<R>>>();
  function add(side: 'base' | 'head', runs: R[], variant: Variant): void {
    const [{ module }, key] = [runs[0]!, keyOf(variant)];
    if (!variants.has(key)) variants.set(key, variantOf(variant));
    if (!modules.has(module)) modules.set(module, new Map());
    const pair = modules.get(module)!.get(key) ?? { module, variant, base: [], head: [] };
    pair[side] = pair[side].concat(runs).sort(bySuiteAndStart);
    modules.get(module)!.set(key, pair);
  }
  for (const runs of cellsAmong(base)) add('base', runs, inHead(runs[0]!));
  for (const runs of cellsAmong(head)) add('head', runs, runs[0]!);
  const inOrder = <Value>(map: Map<string, Value>) => [...map].sort(([left], [right]) => compareText(left, right));
  return inOrder(modules).flatMap(([, pairs]) => {
    const own = inOrder(pairs).map(([key, pair]) => Object.assign(pair, { variant: variants.get(key)! }));
    // A module's name already tells its rows from those of other modules.
    if (own.length === 1) return own;
    const qualify = qualifierAmong(own.map(({ variant }) => variant));
    return own.map((pair) => Object.assign(pair, { variant: qualify(pair.variant) }));
  });
}

export function pairKey({ module, variant }: { module: string; variant: Variant }): string {
  return `${module}\0${variantKey(variant)}`;
}

export type Mark = keyof VariantMarks;
type Place = Variant & { module: string };

/**
 * Gives the variant of the head that one of the base stands against. Where each side has just one variant of a module
 * that the other lacks, and they differ only in `mayDiffer`, they are a pair: a presubmit is seldom signed as its base is.
 */
export function standInsFor(base: readonly Place[], head: readonly Place[], mayDiffer: readonly Mark[]) {
  const keyOf = (place: Place) => pairKey({ module: place.module, variant: place });
  const blanks = Object.fromEntries(mayDiffer.map((mark) => [mark, undefined]));
  const likenessOf = (place: Place) => keyOf({ ...variantOf(place), module: place.module, ...blanks });
  const [ofBase, ofHead] = [groupByCell(base), groupByCell(head)];
  const unpaired = (own: typeof ofBase, other: typeof ofBase) =>
    [...own].flatMap(([key, modules]) =>
      [...modules].flatMap(([module, [place]]) => (other.get(key)?.has(module) ? [] : place!)),
    );
  const wanting = groupBy(unpaired(ofHead, ofBase), likenessOf);
  const standIns = new Map<string, Variant>();
  for (const [likeness, own] of groupBy(unpaired(ofBase, ofHead), likenessOf)) {
    const others = wanting.get(likeness);
    if (own.length === 1 && others?.length === 1) standIns.set(keyOf(own[0]!), others[0]!);
  }
  return (place: Place): Variant => (standIns.size > 0 ? (standIns.get(keyOf(place)) ?? place) : place);
}
