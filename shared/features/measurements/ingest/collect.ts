import { quote } from '../../../formats/format';
import { InvalidUpload } from '../../../model/errors';
import type { CoverageRecord, HalCoverage, PointHeader, ProfilingPoint } from '../../../model/measurements';
import type { BlockWriter } from '../../../storage/blocks';
import { digestOf } from '../../../storage/keys';
import { cleanPath, mergeLines } from '../rules/coverage';
import { packMeasurements, type CollectedFile, type CollectedPoint, type PackedMeasurements } from './pack';

/** Leaves room for the longest name of a case. */
const MAX_POINT_HEADER_BYTES = 128 * 1024;
const MAX_PATH_BYTES = 4096;
/** What one run may hold. Each takes a few hundred MB at its limit. */
const RUN_LIMITS = {
  'profiling values': 20_000_000,
  'lines of coverage': 20_000_000,
  'profiling points and covered files': 500_000,
  'characters in the names of its points and files': 100_000_000,
};

interface OpenFile extends CollectedFile {
  /** How many lines there were after the last merge. */
  mergedLength: number;
}

/** Collects one run's profiling points and coverage. */
export class RunMeasurements {
  private readonly points = new Map<string, CollectedPoint>();
  private readonly files = new Map<string, OpenFile>();
  private readonly hal: HalCoverage[] = [];
  private readonly held = new Map<string, number>();

  addProfilingPoint({ values, labels, ...point }: ProfilingPoint): void {
    this.hold('profiling values', values.length);
    const options = [...new Set(point.options)].sort();
    const id = digestOf(point.name, point.case, options, point.type, point.yLabel);
    if (!this.points.has(id)) {
      const header = JSON.stringify({ id, ...point, options });
      if (Buffer.byteLength(header) > MAX_POINT_HEADER_BYTES) {
        throw new InvalidUpload(
          `The name, axis labels and options of the point ${quote(point.name)} are past the limit of 128 KiB.`,
        );
      }
      this.holdEntry(header);
      // A copy, since text cut from a piece of the file would keep the piece in memory.
      this.points.set(id, { header: JSON.parse(header) as PointHeader, values: [], labels: [] });
    }
    const open = this.points.get(id)!;
    append(open.values, values);
    append(open.labels, labels);
  }

  addCoverage({ project, revision, lines, hits, ...record }: CoverageRecord): void {
    const path = cleanPath(project ? `${project}/${record.path}` : record.path) || '.';
    if (Buffer.byteLength(path + revision) > MAX_PATH_BYTES) {
      throw new InvalidUpload(`The path and revision of the file ${quote(path)} are past the limit of 4 KiB.`);
    }
    if (!this.files.has(path)) {
      this.holdEntry(path + revision);
      const isAbsolute = (!project && record.path.startsWith('/')) || undefined;
      const header = structuredClone({ path, project: cleanPath(project), revision, isAbsolute });
      this.files.set(header.path, { header, lines: [], hits: [], mergedLength: 0 });
    }
    const file = this.files.get(path)!;

    append(file.lines, lines);
    append(file.hits, hits);
    // A file that every case reports takes the memory of its lines, and not of its records.
    if (file.lines.length <= 2 * file.mergedLength) return;
    const merged = mergeLines(file);
    this.hold('lines of coverage', merged.lines.length - file.mergedLength);
    Object.assign(file, merged, { mergedLength: merged.lines.length });
  }

  addHalCoverage(coverage: HalCoverage): void {
    this.hal.push(coverage);
  }

  pack(blocks: BlockWriter): Promise<PackedMeasurements> {
    const { points, files, hal } = this;
    return packMeasurements({ points: [...points.values()], files: [...files.values()], hal }, blocks);
  }

  private holdEntry(names: string): void {
    this.hold('profiling points and covered files', 1);
    this.hold('characters in the names of its points and files', names.length);
  }

  private hold(what: keyof typeof RUN_LIMITS, count: number): void {
    const held = (this.held.get(what) ?? 0) + count;
    this.held.set(what, held);
    if (held > RUN_LIMITS[what])
      throw new InvalidUpload(`A run has more than the limit of ${RUN_LIMITS[what].toLocaleString('en')} ${what}.`);
  }
}

/** Spreading a million arguments would overflow the stack. */
function append<Item>(list: Item[], more: readonly Item[]): void {
  for (const item of more) list.push(item);
}
