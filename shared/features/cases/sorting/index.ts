import type { CaseResult, FoldedCase } from '../../../model/cases';
import { InvalidUpload } from '../../../model/errors';
import { LIMITS } from '../../../model/limits';
import { quote } from '../../../model/wording';
import { foldResults } from '../rules/fold-cases';
import { tellApart, withoutAggregated } from '../rules/tell-apart';
import { Merge } from './merge';
import { sortByName } from './radix-sort';
import { RecordWriter, resultAt, thaw, type HeldResult } from './records';
import { Spill } from './spill';

/** Sorts and folds a run's results. They wait as bytes and, if there are millions, sorted and compressed. */
export class CaseSorter {
  /** Known once it has folded: the first name whose repeats were told apart, although they may be retries. */
  unknownRepeat?: string;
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

  /** Each case once, by name. It uses up the sorter. `onDropped` hears of each result that repeats another file's. */
  *folded(onDropped?: (result: CaseResult) => void): Generator<FoldedCase> {
    const merge = new Merge();
    for (const spill of this.spills.splice(0)) merge.add(spill.results());
    merge.add(sortedResults(this.held));
    while (merge.head) {
      const results = takeNamesakes(merge);
      if (results.length === 1 || areRetries(results)) {
        yield foldResults(results);
        continue;
      }
      const all = results.map(thaw);
      const kept = withoutAggregated(all);
      for (const result of all) if (result.aggregateLevel !== kept[0]!.aggregateLevel) onDropped?.(result);
      const { named, hasUnknownRepeat } = tellApart(kept);
      if (hasUnknownRepeat) this.unknownRepeat ??= kept[0]!.name;
      // Their new names come no earlier, and may be those of other results.
      const renamed = new RecordWriter();
      for (const result of named) renamed.add(result);
      merge.add(sortedResults(renamed));
    }
  }
}

/** The first result, and all others of its name. */
function takeNamesakes(merge: Merge): HeldResult[] {
  const first = merge.take();
  const results = [first];
  let size = 0;
  while (merge.head?.name.equals(first.name)) {
    const { name, message = '', trace = '', originJson } = merge.head;
    size += name.length + message.length + trace.length + (originJson?.length ?? 0);
    if (results.push(merge.take()) > LIMITS.resultsOfName || size > LIMITS.bytesOfName) {
      throw new InvalidUpload(
        `The case ${quote(first.name.toString())} is repeated past the limit of 100,000 results, or 64 MiB of them.`,
      );
    }
  }
  return results;
}

function* sortedResults(records: RecordWriter): Generator<HeldResult, undefined> {
  const { view } = records.bytes;
  const starts = sortByName(view, records.starts());
  for (let at = 0; at < starts.length; at++) yield resultAt(view, starts[at]!);
}

function areRetries(results: HeldResult[]): boolean {
  const { originJson: origin, aggregateLevel: level } = results[0]!;
  return results.every(
    ({ originJson, repeats, aggregateLevel }) =>
      !repeats &&
      aggregateLevel === level &&
      (originJson && origin ? originJson.equals(origin) : originJson === origin),
  );
}
