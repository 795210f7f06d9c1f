import { Problem } from '../../../model/errors';
import { LIMITS } from '../../../model/limits';
import { compareText, firstIndexWhere } from '../../../model/lists';
import { readBlocks } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import type { CaseColumns } from './columns';
import { matchNames, type Extra, type Match, type Room } from './match-names';
import { NAME_INDEX, type NameBlock } from './names';
import { RunCases } from './run-cases';

const MOST_ROOM: Room = { names: LIMITS.casesInRun, characters: Infinity };

/** A run's cases as stretches that fill rows without a gap. `positions` has one more entry: the number of cases. */
interface Stretches {
  positions: number[];
  rows: number[];
}

/**
 * Lines up the cases of several runs: one row for each name that any of them has, in order of name. Rows are the
 * positions of the widest run, moved up by the names that it lacks, so only blocks that differ from its own are read.
 * With a b d e as the widest and b c as another, the rows are a b c d e. The widest then has two stretches, at the rows
 * 0 and 3, and the other has one, at row 1.
 */
export class Alignment {
  readonly rowCount: number;
  /** By the ID of a run's index of names. */
  private readonly stretches = new Map<string, Stretches>();

  private constructor(
    private readonly widest: RunCases,
    private readonly extras: Extra[],
  ) {
    this.rowCount = widest.columns.count + extras.length;
    extras.forEach((extra, at) => (extra.row = extra.before + at));
  }

  /** `runs` is not empty. */
  static async of(entities: EntityStore, runs: readonly CaseColumns[]): Promise<Alignment> {
    const { alignment, runCount } = await Alignment.ofFirst(entities, runs, MOST_ROOM);
    if (runCount === runs.length) return alignment;
    throw new Problem(400, 'These runs differ in more than the limit of 5,000,000 case names. Ask for fewer runs.');
  }

  /** Of as many runs, from the first on, as leave the names that the widest lacks within `room`. That is at least one. */
  static async ofFirst(
    entities: EntityStore,
    runs: readonly CaseColumns[],
    room: Room,
  ): Promise<{ alignment: Alignment; runCount: number }> {
    const ids = [...new Set(runs.map(({ names }) => names))];
    const widest = new RunCases(
      entities,
      runs.reduce((best, run) => (run.count > best.count ? run : best)),
    );
    if (ids.length === 1) return { alignment: new Alignment(widest, []), runCount: runs.length };

    const indexes = await readBlocks(entities, NAME_INDEX, ids);
    const own = new Map((await widest.nameBlocks()).map(({ id, from, count }) => [id, [{ from, count }]]));
    const foreign = indexes.map((index) => index.filter(({ id }) => !own.has(id)));
    const { extras, matches, fitCount } = await matchNames(widest, foreign, room);
    const runCount = fitCount === ids.length ? runs.length : runs.findIndex(({ names }) => names === ids[fitCount]);
    // The widest is left out, so its names must not be rows.
    if (runs.indexOf(widest.columns) >= runCount)
      return Alignment.ofFirst(entities, runs.slice(0, runCount || 1), room);

    await entities.pace();
    extras.sort((left, right) => left.before - right.before || compareText(left.name, right.name));
    const alignment = new Alignment(widest, extras);
    const matchesOf = ({ id }: NameBlock): Match[] => (own.get(id) ?? matches.get(id))!;
    for (const [at, index] of indexes.slice(0, fitCount).entries()) {
      await entities.pace();
      alignment.stretches.set(ids[at]!, alignment.stretchesOf(index.flatMap(matchesOf)));
    }
    return { alignment, runCount };
  }

  /** A rough measure, for caches. */
  get bytes(): number {
    const names = this.extras.reduce((sum, { name }) => sum + name.length + 100, 0);
    return [...this.stretches.values()].reduce((sum, { rows }) => sum + 16 * rows.length + 100, names);
  }

  /** A run's codes by row, with 0 where it lacks the case. The answer may be `codes` itself. */
  spread(run: CaseColumns, codes: Uint8Array): Uint8Array {
    if (run.count === this.rowCount) return codes;
    const byRow = new Uint8Array(this.rowCount);
    const { positions, rows } = this.stretches.get(run.names)!;
    rows.forEach((row, at) => byRow.set(codes.subarray(positions[at], positions[at + 1]), row));
    return byRow;
  }

  /** The row of each of a run's cases; undefined if that is its position. */
  rowsOf(run: CaseColumns): Int32Array | undefined {
    if (run.count === this.rowCount) return undefined;
    const all = new Int32Array(run.count);
    const { positions, rows } = this.stretches.get(run.names)!;
    rows.forEach((row, at) => {
      for (let position = positions[at]!; position < positions[at + 1]!; position++) all[position] = row++;
    });
    return all;
  }

  /** Where a run has the case of a row, if it does. */
  positionOf(run: CaseColumns, row: number): number | undefined {
    if (run.count === this.rowCount) return row;
    const { positions, rows } = this.stretches.get(run.names)!;
    const at = firstIndexWhere(rows.length, (each) => rows[each]! > row) - 1;
    if (at < 0) return undefined;
    const position = positions[at]! + row - rows[at]!;
    return position < positions[at + 1]! ? position : undefined;
  }

  async namesAt(rows: readonly number[]): Promise<string[]> {
    const extrasBefore = rows.map((row) => firstIndexWhere(this.extras.length, (at) => this.extras[at]!.row >= row));
    const isExtra = (at: number) => this.extras[extrasBefore[at]!]?.row === rows[at];
    const names = await this.widest.namesAt(rows.map((row, at) => (isExtra(at) ? -1 : row - extrasBefore[at]!)));
    return rows.map((_, at) => (isExtra(at) ? this.extras[extrasBefore[at]!]!.name : names[at]!));
  }

  /** 1 for each row whose name passes `test`. If a name passes, so must any text that holds it. */
  async markRows(test: (text: string) => boolean): Promise<Uint8Array> {
    const own = new Uint8Array(this.widest.columns.count);
    for await (const { block, names } of this.widest.readNames(await this.widest.nameBlocks())) {
      if (!test(names.text)) continue;
      for (let at = 0; at < block.count; at++) own[block.from + at] = Number(test(names.at(at)));
    }
    const marks = this.spread(this.widest.columns, own);
    for (const { name, row } of this.extras) marks[row] = Number(test(name));
    return marks;
  }

  /** `matches` are those of all of a run's blocks. An extra that falls within one of them splits it. */
  private stretchesOf(matches: readonly Match[]): Stretches {
    const { extras } = this;
    const stretches: Stretches = { positions: [0], rows: [] };
    let endRow = -1;
    function append(row: number, count: number): void {
      const { positions, rows } = stretches;
      if (row !== endRow) positions.push(positions[rows.push(row) - 1]!);
      positions[rows.length]! += count;
      endRow = row + count;
    }
    let passed = 0;
    for (const match of matches) {
      if ('name' in match) {
        append(match.row, 1);
        continue;
      }
      for (let { from } = match, end = from + match.count; from < end;) {
        while (passed < extras.length && extras[passed]!.before <= from) passed++;
        const to = Math.min(end, extras[passed]?.before ?? end);
        append(from + passed, to - from);
        from = to;
      }
    }
    return stretches;
  }
}
