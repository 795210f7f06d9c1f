import type { FileSummary, LineHits } from '../../../model/measurements';
import type { BlockDecoder } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf } from '../../../storage/keys';
import { jsonSection, parseSection } from '../../../storage/sections';
import { runKey, type RunRef } from '../../runs';
import { trendOf } from '../rules/covered-builds';
import { FILES, readChildren, type FileHeader } from './children';
import { listReader } from './lists';

const FILES_PER_BATCH = 1000;
const LINES_PER_BATCH = 1_000_000;

export type StoredFile = FileHeader & LineHits;

/** How many of the first files to load at once. */
export function firstBatch<File>(files: readonly File[], linesOf: (file: File) => number): number {
  let lines = 0;
  const first = files.slice(0, FILES_PER_BATCH);
  return first.findIndex((file) => (lines += linesOf(file)) >= LINES_PER_BATCH) + 1 || first.length;
}

export function* batchesOfFiles<File>(files: readonly File[], linesOf: (file: File) => number): Generator<File[]> {
  for (const rest = [...files]; rest.length > 0;) yield rest.splice(0, firstBatch(rest, linesOf));
}

export function summarizeFile(path: string, { lines, hits }: LineHits): FileSummary {
  const covered = lines.filter((_, at) => hits[at]! > 0);
  return { path, lines: lines.length, covered: covered.length, digest: digestOf(lines, covered).slice(0, 16) };
}

/** A path can be longer than a key allows. */
export function coverageName(path: string): string {
  return digestOf(path);
}

/** Lines are stored as gaps, which are nearly all 1 or 2 and so compress well. */
export function lineSections({ lines, hits }: LineHits): Buffer[] {
  return [jsonSection([lines.map((line, at) => line - (lines[at - 1] ?? 0)), hits])];
}

const LINES: BlockDecoder<LineHits> = {
  kind: 'Block',
  name: 'line hits',
  sections: [0],
  decode([section]) {
    const [gaps, hits] = parseSection<[number[], number[]]>(section!);
    let line = 0;
    return { lines: gaps.map((gap) => (line += gap)), hits };
  },
};

/** One answer for each path. The caller checks that the run exists. */
export async function getCoverageFiles(
  entities: EntityStore,
  { module, id }: RunRef,
  paths: readonly string[],
): Promise<(StoredFile | undefined)[]> {
  const found = await readChildren(entities, FILES, LINES, runKey(module, id), paths.map(coverageName));
  return found.map((file) => file && { ...file.header, ...file.bulk });
}

/** A variant's coverage trend is one list of its builds, oldest first. */
export const readTrends = listReader('coverage trend', trendOf);
