// Turns a run's profiling points and coverage into its children, its lists and its totals.
import { createHash } from 'node:crypto';
import pMap from 'p-map';
import { compareText, inBatches } from '../../../model/lists';
import type { FileSummary, HalCoverage, LineHits, PointHeader, PointSummary } from '../../../model/measurements';
import type { Entity, Key } from '../../../platform/entities';
import type { BlockWriter } from '../../../storage/blocks';
import { digestOf } from '../../../storage/keys';
import type { StoredRun } from '../../runs';
import { mergeLines, totalsOf } from '../rules/coverage';
import { halTotals, mergeHalCoverage } from '../rules/hal-coverage';
import { summarizePoint } from '../rules/points';
import { coverageName, lineSections, summarizeFile } from '../store/coverage';
import { addList } from '../store/lists';
import { FILES, packChild, POINTS, type Child, type FileHeader } from '../store/children';
import { pointSections } from '../store/point';

/** Keeps the thread pool that compresses busy. */
const CONCURRENT_CHILDREN = 8;
const CHILDREN_PER_BATCH = 100;

export interface CollectedPoint {
  header: PointHeader;
  values: number[];
  labels: string[];
}

export interface CollectedFile extends LineHits {
  header: FileHeader;
}

export interface PackedMeasurements {
  /** Of the content, for the run's ID. */
  digest: string;
  totals: Pick<StoredRun, 'profilingPointCount' | 'coverage' | 'apiCoverage' | 'measurements'>;
  children(runKey: Key): Entity[];
}

interface Packed<Summary> {
  summary: Summary;
  child: Child;
  digest: string;
}

export async function packMeasurements(
  collected: { points: CollectedPoint[]; files: CollectedFile[]; hal: HalCoverage[] },
  blocks: BlockWriter,
): Promise<PackedMeasurements> {
  if (Object.values(collected).every(({ length }) => length === 0)) {
    return { digest: '', totals: { profilingPointCount: 0 }, children: () => [] };
  }
  const points = await packAll(collected.points, ({ header }) => `${header.name}\0${header.id}`, packPoint, blocks);
  const files = await packAll(collected.files, ({ header }) => header.path, packFile, blocks);
  const hal = mergeHalCoverage(collected.hal);
  const measurements = {
    points: addList(blocks, points.summaries),
    files: addList(blocks, files.summaries),
    hal: addList(blocks, hal),
  };
  return {
    digest: digestOf(
      points.digest,
      files.digest,
      hal.map((each) => [each.package, each.version, each.interface, each.apis, each.covered]),
    ),
    totals: {
      profilingPointCount: points.summaries.length,
      coverage: measurements.files === undefined ? undefined : totalsOf(files.summaries),
      apiCoverage: measurements.hal === undefined ? undefined : halTotals(hal),
      measurements,
    },
    children: (runKey) => [...points.children, ...files.children].map((child) => child(runKey)),
  };
}

/** Sorts first, so that the order of a zip's files does not change the run. */
async function packAll<Entry, Summary>(
  entries: readonly Entry[],
  orderOf: (entry: Entry) => string,
  pack: (entry: Entry, blocks: BlockWriter) => Promise<Packed<Summary>>,
  blocks: BlockWriter,
) {
  const sorted = entries.toSorted((a, b) => compareText(orderOf(a), orderOf(b)));
  const packed: Packed<Summary>[] = [];
  for (const batch of inBatches(sorted, CHILDREN_PER_BATCH)) {
    packed.push(...(await pMap(batch, (entry) => pack(entry, blocks), { concurrency: CONCURRENT_CHILDREN })));
    await blocks.drain();
  }
  return {
    summaries: packed.map(({ summary }) => summary),
    children: packed.map(({ child }) => child),
    digest: digestOf(packed.map(({ digest }) => digest)),
  };
}

/** Of the values themselves, and not of their stored form, which may change. */
function contentDigest(fields: unknown[], ...columns: readonly number[][]): string {
  const digest = createHash('sha256').update(JSON.stringify(fields));
  for (const column of columns) digest.update(Float64Array.from(column));
  return digest.digest('base64');
}

async function packPoint(
  { header, values, labels }: CollectedPoint,
  blocks: BlockWriter,
): Promise<Packed<PointSummary>> {
  const { name, options, type, regressionMode, xLabel, yLabel } = header;
  return {
    summary: summarizePoint(header, values, labels),
    digest: contentDigest([name, header.case, options, type, regressionMode, xLabel, yLabel, labels], values),
    child: await packChild(blocks, POINTS, header.id, header, pointSections(values, labels)),
  };
}

async function packFile(file: CollectedFile, blocks: BlockWriter): Promise<Packed<FileSummary>> {
  const { header } = file;
  const merged = mergeLines(file);
  return {
    summary: summarizeFile(header.path, merged),
    digest: contentDigest([header.path, header.project, header.revision], merged.lines, merged.hits),
    child: await packChild(blocks, FILES, coverageName(header.path), header, lineSections(merged)),
  };
}
