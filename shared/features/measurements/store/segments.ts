// The history of a variant's series, in segments of a few runs, each cut into shards of a few series. A new run
// rewrites one segment, and one series is read from one shard of each segment.
import type { RegressionMode, Spread } from '../../../model/measurements';
import { notifiedBuild } from '../../../model/notification';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { jsonSection, parseSection } from '../../../storage/sections';
import { groupByBuild, type BuildOfRuns, type RunOfBuild } from '../../runs';
import { placeOf } from '../../runs/rules';
import type { Sample } from '../rules/series';
import { foldSpreads } from '../rules/spread';
import { listReader, numbersSection, parseNumbers } from './lists';

export const RUNS_IN_SEGMENT = 32;
export const SERIES_IN_SHARD = 128;
/** A cell is a spread and a mode. A count of 0 means that the run lacks the series. */
const CELL_LENGTH = 7;
/** A cell stores the position of its mode here, so add only at the end. */
const MODES: readonly RegressionMode[] = ['unknown', 'disabled', 'increasing', 'decreasing'];

export interface Segment {
  runs: RunOfBuild[];
  shards: string[];
}

export interface Cell {
  spread: Spread;
  mode: RegressionMode;
}

/** A run's cells, by the ID of their series. */
export interface Column {
  run: RunOfBuild;
  cells: Map<string, Cell>;
}

/** Each series' cells, in the order of the segment's runs. */
type Shard = Map<string, Float64Array>;

const SHARD: BlockDecoder<Shard> = {
  kind: 'Block',
  name: 'series shard',
  sections: [0, 1],
  decode([names, cells]) {
    const [ids, numbers] = [parseSection<string[]>(names!), parseNumbers(cells!)];
    const length = numbers.length / ids.length;
    return new Map(ids.map((id, at) => [id, numbers.subarray(at * length, (at + 1) * length)]));
  },
};

/** IDs begin with a digest. Those that sort together share a shard, whatever the number of shards. */
function shardOf(id: string, shardCount: number): number {
  return Math.floor((parseInt(id.slice(0, 6), 16) / 16 ** 6) * shardCount);
}

function cellAt(row: Float64Array | undefined, column: number): Cell | undefined {
  const at = column * CELL_LENGTH;
  if (!row?.[at]) return undefined;
  return {
    spread: {
      count: row[at],
      min: row[at + 1]!,
      p25: row[at + 2]!,
      median: row[at + 3]!,
      p75: row[at + 4]!,
      max: row[at + 5]!,
    },
    mode: MODES[row[at + 6]!]!,
  };
}

export function addSegment(blocks: BlockWriter, columns: readonly Column[]): Segment {
  const ids = new Set<string>();
  for (const { cells } of columns) for (const id of cells.keys()) ids.add(id);
  const shards = Array.from({ length: Math.ceil(ids.size / SERIES_IN_SHARD) || 1 }, (): string[] => []);
  for (const id of [...ids].sort()) shards[shardOf(id, shards.length)]!.push(id);
  return {
    runs: columns.map(({ run }) => run),
    shards: shards.map((own) => blocks.add('Block', [jsonSection(own), numbersSection(numbersOf(own, columns))])),
  };
}

function numbersOf(ids: readonly string[], columns: readonly Column[]): Float64Array {
  const numbers = new Float64Array(ids.length * columns.length * CELL_LENGTH);
  ids.forEach((id, row) =>
    columns.forEach(({ cells }, column) => {
      const cell = cells.get(id);
      if (!cell) return;
      const { count, min, p25, median, p75, max } = cell.spread;
      const mode = MODES.indexOf(cell.mode);
      numbers.set([count, min, p25, median, p75, max, mode], (row * columns.length + column) * CELL_LENGTH);
    }),
  );
  return numbers;
}

export async function readColumns(entities: EntityStore, { runs, shards }: Segment): Promise<Column[]> {
  const rows = (await readBlocks(entities, SHARD, shards)).flatMap((shard) => [...shard]);
  return runs.map((run, column) => {
    const cells = new Map<string, Cell>();
    for (const [id, row] of rows) {
      const cell = cellAt(row, column);
      if (cell) cells.set(id, cell);
    }
    return { run, cells };
  });
}

export type StoredBuild = BuildOfRuns<RunOfBuild & { segment: Segment; column: number }>;

/** Oldest first. */
export function buildsOf(segments: readonly Segment[]): readonly StoredBuild[] {
  return groupByBuild(segments.flatMap((segment) => segment.runs.map((run, column) => ({ ...run, segment, column }))));
}

export const readBuilds = listReader('builds of segments', buildsOf);

/** For each series, a sample from each of the builds that measured it. One lookup. */
export async function readSamples(
  entities: EntityStore,
  builds: readonly StoredBuild[],
  ids: readonly string[],
): Promise<Sample[][]> {
  const segments = [...new Set(builds.flatMap(({ runs }) => runs.map(({ segment }) => segment)))];
  const blockOf = ({ shards }: Segment, id: string) => shards[shardOf(id, shards.length)]!;
  const needed = [...new Set(segments.flatMap((segment) => ids.map((id) => blockOf(segment, id))))];
  const shards = new Map((await readBlocks(entities, SHARD, needed)).map((shard, at) => [needed[at]!, shard]));
  const labels = builds.map((build) => ({ place: placeOf(build), name: notifiedBuild(build.runs[0]!).name }));
  return ids.map((id) => {
    const rows = new Map(segments.map((segment) => [segment, shards.get(blockOf(segment, id))!.get(id)]));
    const samples: Sample[] = [];
    builds.forEach(({ runs }, at) => {
      const cells = runs.map(({ segment, column }) => cellAt(rows.get(segment), column));
      const first = cells.findIndex(Boolean);
      if (first < 0) return;
      const measured = cells.filter((cell) => cell !== undefined);
      const { place, name } = labels[at]!;
      const spread = foldSpreads(measured.map((cell) => cell.spread));
      samples.push({ place, name, runId: runs[first]!.id, spread, mode: measured.at(-1)!.mode });
    });
    return samples;
  });
}
