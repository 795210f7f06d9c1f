import { Change, type ChangeCounts } from '../../../model/api/compare';
import type { Verdict } from '../../../model/cases';
import { compareText, groupBy } from '../../../model/lists';
import { qualifierAmong, type VariantMarks, variantKey, variantOf, type Run, type Variant } from '../../../model/run';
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

/** In order of module and variant. `inHead` gives the variant of the head that a run of the base stands against. */
export function pairRuns<R extends Run>(
  base: readonly R[],
  head: readonly R[],
  inHead: (run: R) => Variant,
): Pair<R>[] {
  const sided = [
    ...base.map((run) => ({ run, variant: inHead(run), isHead: false })),
    ...head.map((run) => ({ run, variant: run, isHead: true })),
  ];
  const qualify = qualifierAmong(sided.map(({ variant }) => variant));
  return [...groupBy(sided, ({ run, variant }) => pairKey({ module: run.module, variant }))]
    .sort(([left], [right]) => compareText(left, right))
    .map(([, group]) => {
      const side = (isHead: boolean) =>
        group.flatMap((each) => (each.isHead === isHead ? each.run : [])).sort(bySuiteAndStart);
      return {
        module: group[0]!.run.module,
        variant: qualify(variantOf(group[0]!.variant)),
        base: side(false),
        head: side(true),
      };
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
  const [ofBase, ofHead] = [base, head].map((side) => new Map(side.map((place) => [keyOf(place), place])));
  const unpaired = (own: Map<string, Place>, other: Map<string, Place>) =>
    groupBy(
      [...own].flatMap(([key, place]) => (other.has(key) ? [] : place)),
      likenessOf,
    );
  const [spare, wanting] = [unpaired(ofBase!, ofHead!), unpaired(ofHead!, ofBase!)];
  return (place: Place): Variant => {
    const [own, others] = [spare, wanting].map((side) => side.get(likenessOf(place)));
    return !ofHead!.has(keyOf(place)) && own?.length === 1 && others?.length === 1 ? others[0]! : place;
  };
}
