import { type NameColumn, nameIn, sortByName } from './radix-sort';
import { type HeldResult, recordAt, type RecordWriter, resultAt } from './records';

/** As many of a run's results as are sorted at once. The records have no names, and `starts` finds that of each name. */
export class SortedPart {
  private readonly order: Uint32Array;

  constructor(
    private readonly names: NameColumn,
    private readonly records: DataView,
    private readonly starts: Uint32Array,
  ) {
    this.order = sortByName(names);
  }

  *results(): Generator<HeldResult, undefined> {
    const { order, names, records, starts } = this;
    for (let at = 0; at < order.length; at++) yield resultAt(records, starts[order[at]!]!, nameIn(names, order[at]!));
  }

  /** In order, with their names. */
  copyTo(writer: RecordWriter, afterEach: () => void): void {
    for (const index of this.order) {
      writer.addNamed(recordAt(this.records, this.starts[index]!), nameIn(this.names, index));
      afterEach();
    }
  }
}
