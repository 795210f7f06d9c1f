import { posix } from 'node:path';
import type { CoverageEntry, FileDifference } from '../../../model/api/coverage';
import { compareText, groupBy } from '../../../model/lists';
import type { FileSummary, LineHits } from '../../../model/measurements';
import type { CoverageTotals } from '../../../model/run';

export type IsExcluded = (path: string) => boolean;

/** One spelling for a path, whichever system or tool wrote it. */
export function cleanPath(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/')).replace(/^\.?(\/|$)|\/$/g, '');
}

/** Adds up the counts of each line. It sorts, so that cost follows the number of lines and not how high they go. */
export function mergeLines({ lines, hits }: LineHits): LineHits {
  if (lines.every((line, at) => at === 0 || line > lines[at - 1]!)) return { lines, hits };
  const merged: LineHits = { lines: [], hits: [] };
  for (const at of [...lines.keys()].sort((a, b) => lines[a]! - lines[b]!)) {
    const isRepeat = merged.lines.at(-1) === lines[at];
    if (!isRepeat) merged.lines.push(lines[at]!);
    merged.hits.push(Math.min((isRepeat ? merged.hits.pop()! : 0) + hits[at]!, Number.MAX_SAFE_INTEGER));
  }
  return merged;
}

export function totalsOf(files: readonly FileSummary[], isExcluded: IsExcluded = () => false): CoverageTotals {
  const totals = { files: 0, lines: 0, covered: 0 };
  for (const { path, lines, covered } of files) {
    if (isExcluded(path)) continue;
    totals.files++;
    totals.lines += lines;
    totals.covered += covered;
  }
  return totals;
}

export function fileEntry({ path, lines, covered }: FileSummary, isExcluded: IsExcluded): CoverageEntry {
  return { type: 'file', path, files: 1, lines, covered, excluded: isExcluded(path) };
}

/** What lies directly in a folder. `files` are sorted by path, and all begin with `prefix`. */
export function folderEntries(files: readonly FileSummary[], prefix: string, isExcluded: IsExcluded): CoverageEntry[] {
  const endOfFolder = ({ path }: FileSummary) => path.indexOf('/', prefix.length);
  const ownFiles = files.filter((file) => endOfFolder(file) < 0).map((file) => fileEntry(file, isExcluded));
  const nested = files.filter((file) => endOfFolder(file) >= 0);
  const folders = groupBy(nested, (file) => file.path.slice(0, endOfFolder(file)));
  const entries = [...folders.values()].map((below): CoverageEntry => {
    const counted = totalsOf(below, isExcluded);
    const excluded = counted.files === 0;
    const path = commonFolder(below[0]!.path, below.at(-1)!.path);
    return { type: 'folder', path, ...(excluded ? totalsOf(below) : counted), excluded };
  });
  return [...entries, ...ownFiles];
}

function commonFolder(first: string, last: string): string {
  let length = 0;
  while (length < first.length && first[length] === last[length]) length++;
  return first.slice(0, first.lastIndexOf('/', length - 1));
}

export interface FilePair {
  path: string;
  base?: FileSummary;
  head?: FileSummary;
}

/** The files that differ, largest net loss first. */
export function differingFiles(base: readonly FileSummary[], head: readonly FileSummary[]): FilePair[] {
  const pairs = new Map<string, FilePair>(base.map((file) => [file.path, { path: file.path, base: file }]));
  for (const file of head) pairs.set(file.path, { ...pairs.get(file.path), path: file.path, head: file });
  const gain = (pair: FilePair) => (pair.head?.covered ?? 0) - (pair.base?.covered ?? 0);
  return [...pairs.values()]
    .filter((pair) => pair.base?.digest !== pair.head?.digest)
    .sort((a, b) => gain(a) - gain(b) || compareText(a.path, b.path));
}

/** A line that is no longer executable is not lost, unless its whole file went unreported. */
export function compareLines(base?: LineHits, head?: LineHits): Pick<FileDifference, 'edited' | 'lost' | 'gained'> {
  const ranBefore = new Set(base?.lines.filter((_, at) => base.hits[at]! > 0));
  if (!head) return { edited: false, lost: rangesOf([...ranBefore]), gained: [] };
  return {
    edited: base !== undefined && base.lines.join() !== head.lines.join(),
    lost: rangesOf(head.lines.filter((line, at) => head.hits[at] === 0 && ranBefore.has(line))),
    gained: rangesOf(head.lines.filter((line, at) => head.hits[at]! > 0 && !ranBefore.has(line))),
  };
}

function rangesOf(lines: readonly number[]): [number, number][] {
  const ranges: [number, number][] = [];
  for (const line of lines) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}
