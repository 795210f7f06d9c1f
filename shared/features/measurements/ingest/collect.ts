import { InvalidUpload } from '../../../model/errors';
import type { CoverageRecord, HalCoverage, PointHeader, ProfilingPoint } from '../../../model/measurements';
import { quote } from '../../../model/wording';
import type { BlockWriter } from '../../../storage/blocks';
import { digestOf } from '../../../storage/keys';
import { CoveredFiles } from './covered-files';
import { append, Holdings } from './holdings';
import { packMeasurements, type CollectedPoint, type PackedMeasurements } from './pack';

/** Leaves room for the longest name of a case. */
const MAX_POINT_HEADER_BYTES = 128 * 1024;

/** Collects one run's profiling points and coverage. */
export class RunMeasurements {
  private readonly points = new Map<string, CollectedPoint>();
  private readonly holdings = new Holdings();
  private readonly files = new CoveredFiles(this.holdings);
  /** Of the report that is being read, which may yet prove damaged. */
  private readonly unsettled = new CoveredFiles(this.holdings);
  private readonly hal: HalCoverage[] = [];

  addProfilingPoint({ values, labels, ...point }: ProfilingPoint): void {
    this.holdings.hold('profiling values', values.length);
    const options = [...new Set(point.options)].sort();
    const id = digestOf(point.name, point.case, options, point.type, point.yLabel);
    if (!this.points.has(id)) {
      const header = JSON.stringify({ id, ...point, options });
      if (Buffer.byteLength(header) > MAX_POINT_HEADER_BYTES) {
        throw new InvalidUpload(
          `The name, axis labels and options of the point ${quote(point.name)} are past the limit of 128 KiB.`,
        );
      }
      this.holdings.holdEntry(header);
      // A copy, since text cut from a piece of the file would keep the piece in memory.
      this.points.set(id, { header: JSON.parse(header) as PointHeader, values: [], labels: [] });
    }
    const open = this.points.get(id)!;
    append(open.values, values);
    append(open.labels, labels);
  }

  addCoverage(record: CoverageRecord): void {
    this.unsettled.add(record);
  }

  settleCoverage(isKept: boolean): void {
    this.unsettled.moveTo(isKept ? this.files : undefined);
  }

  addHalCoverage(coverage: HalCoverage): void {
    this.hal.push(coverage);
  }

  pack(blocks: BlockWriter): Promise<PackedMeasurements> {
    this.settleCoverage(true);
    return packMeasurements({ points: [...this.points.values()], files: this.files.resolved(), hal: this.hal }, blocks);
  }
}
