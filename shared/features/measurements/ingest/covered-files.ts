import { InvalidUpload } from '../../../model/errors';
import type { CoverageRecord } from '../../../model/measurements';
import { quote } from '../../../model/wording';
import { cleanPath, mergeLines } from '../rules/coverage';
import { resolvePaths } from '../rules/source-roots';
import { append, type Holdings } from './holdings';
import type { CollectedFile } from './pack';

const MAX_PATH_BYTES = 4096;

interface OpenFile extends CollectedFile {
  roots: readonly string[];
  /** How many lines there were after the last merge. */
  mergedLength: number;
}

/** The line counts of source files, added up by path and roots. */
export class CoveredFiles {
  private readonly files = new Map<string, OpenFile>();

  constructor(private readonly holdings: Holdings) {}

  add({ project, revision, lines, hits, roots = [], ...record }: CoverageRecord): void {
    const path = cleanPath(project ? `${project}/${record.path}` : record.path) || '.';
    if (Buffer.byteLength(path + revision) > MAX_PATH_BYTES) {
      throw new InvalidUpload(`The path and revision of the file ${quote(path)} are past the limit of 4 KiB.`);
    }
    const isAbsolute = (!project && record.path.startsWith('/')) || undefined;
    this.merge({ header: { path, project: cleanPath(project), revision, isAbsolute }, roots, lines, hits });
  }

  /** Empties this one. Without `other`, its files are dropped. */
  moveTo(other?: CoveredFiles): void {
    for (const [key, file] of this.files) {
      this.files.delete(key);
      // Both count against the same holdings, so a file that is new to the other needs no copy.
      if (other && !other.files.has(key)) {
        other.files.set(key, file);
        continue;
      }
      this.holdings.holdEntry(key + file.header.revision, -1);
      this.holdings.hold('lines of coverage', -file.mergedLength);
      other?.merge(file);
    }
  }

  /** Each source file once, however its reports spell it. */
  resolved(): CollectedFile[] {
    const files = [...this.files.values()];
    if (files.every(({ roots }) => roots.length === 0)) return files;
    const paths = resolvePaths(files.map(({ header, roots }) => ({ path: header.path, roots })));
    this.moveTo(undefined);
    const resolved = new CoveredFiles(this.holdings);
    files.forEach((file, at) => resolved.merge({ ...file, header: { ...file.header, path: paths[at]! }, roots: [] }));
    return resolved.resolved();
  }

  private merge({ header, roots, lines, hits }: Omit<OpenFile, 'mergedLength'>): void {
    const key = [header.path, ...roots].join('\0');
    let file = this.files.get(key);
    if (!file) {
      // Copies, since text cut from a piece of the file would keep the piece in memory.
      file = { ...structuredClone({ header, roots }), lines: [], hits: [], mergedLength: 0 };
      this.files.set([file.header.path, ...file.roots].join('\0'), file);
      this.holdings.holdEntry(key + header.revision);
    }
    append(file.lines, lines);
    append(file.hits, hits);
    // A file that every case reports takes the memory of its lines, and not of its records.
    if (file.lines.length <= 2 * file.mergedLength) return;
    const merged = mergeLines(file);
    const added = merged.lines.length - file.mergedLength;
    Object.assign(file, merged, { mergedLength: merged.lines.length });
    this.holdings.hold('lines of coverage', added);
  }
}
