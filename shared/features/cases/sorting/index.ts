import type { CaseResult, FoldedCase } from '../../../model/cases';
import { foldResults, separateOrigins } from '../rules/fold-cases';
import { Merge } from './merge';
import { sortByName } from './radix-sort';
import { RecordWriter, resultAt, thaw, type HeldResult } from './records';
import { Spill } from './spill';

/** Sorts and folds a run's results. They wait as bytes and, if there are millions, sorted and compressed. */
export class CaseSorter {
  private readonly held = new RecordWriter();
  private readonly spills: Spill[] = [];

  /** What `spill` would compress. */
  get heldBytes(): number {
    return this.held.bytes.length;
  }

  add(result: CaseResult): void {
    this.held.add(result);
  }

  spill(): void {
    const { held } = this;
    this.spills.push(new Spill(held.bytes.view, sortByName(held.bytes.view, held.starts())));
    held.bytes.length = 0;
  }

  /** Each case once, by name. It uses up the sorter. */
  *folded(): Generator<FoldedCase> {
    const merge = new Merge();
    for (const spill of this.spills.splice(0)) merge.add(spill.results());
    merge.add(sortedResults(this.held));
    while (merge.head) {
      const first = merge.take();
      const results = [first];
      while (merge.head?.name.equals(first.name)) results.push(merge.take());
      const separated = results.length > 1 && !haveOneOrigin(results) && separateOrigins(results.map(thaw));
      if (!separated) {
        yield foldResults(results);
        continue;
      }
      // Their new names come later, and may be those of other results.
      const renamed = new RecordWriter();
      for (const result of separated) renamed.add(result);
      merge.add(sortedResults(renamed));
    }
  }
}

function* sortedResults(records: RecordWriter): Generator<HeldResult, undefined> {
  const { view } = records.bytes;
  const starts = sortByName(view, records.starts());
  for (let at = 0; at < starts.length; at++) yield resultAt(view, starts[at]!);
}

function haveOneOrigin(results: HeldResult[]): boolean {
  const first = results[0]!.originJson;
  return results.every(({ originJson }) => (originJson && first ? originJson.equals(first) : originJson === first));
}
