import type { PointDetail } from '../../../model/api/performance';
import type { Spread } from '../../../model/measurements';

const PERCENTILES = [1, 2, 5, 10, 25, 50, 75, 90, 95, 98, 99];
const MAX_BINS = 50;

export function ascending(values: ArrayLike<number>): Float64Array {
  return Float64Array.from(values).sort();
}

/** Interpolates between ranks, as NumPy and spreadsheets do. It takes typed arrays, which sort far faster. */
export function quantile(sorted: Float64Array, share: number): number {
  const rank = (sorted.length - 1) * share;
  const [low, high] = [sorted[Math.floor(rank)]!, sorted[Math.ceil(rank)]!];
  return low === high ? low : low * (1 - (rank % 1)) + high * (rank % 1);
}

export function spreadOf(values: ArrayLike<number>): Spread {
  const sorted = ascending(values);
  const at = (share: number) => quantile(sorted, share);
  return { count: sorted.length, min: at(0), p25: at(0.25), median: at(0.5), p75: at(0.75), max: at(1) };
}

/** Each run has one vote. The quartiles are those within a typical run or those between runs, whichever are wider. */
export function foldSpreads(runs: readonly Spread[]): Spread {
  if (runs.length === 1) return runs[0]!;
  const across = (field: keyof Spread) => spreadOf(runs.map((run) => run[field]));
  const medians = across('median');
  return {
    count: runs.reduce((sum, { count }) => sum + count, 0),
    min: across('min').min,
    p25: Math.min(across('p25').median, medians.p25),
    median: medians.median,
    p75: Math.max(across('p75').median, medians.p75),
    max: across('max').max,
  };
}

export function distributionOf(
  values: Float64Array,
  trimPercent: number,
): Pick<PointDetail, 'percentiles' | 'histogram'> {
  if (values.length === 0) return { percentiles: [], histogram: [] };
  const sorted = ascending(values);
  const trimmed = Math.floor((sorted.length * trimPercent) / 100);
  return {
    percentiles: PERCENTILES.map((percentile) => ({ percentile, value: quantile(sorted, percentile / 100) })),
    histogram: histogramOf(sorted.subarray(trimmed, sorted.length - trimmed)),
  };
}

function histogramOf(sorted: Float64Array): PointDetail['histogram'] {
  const ends = Float64Array.of(sorted[0]!, sorted.at(-1)!);
  const length = ends[0] === ends[1] ? 1 : Math.min(Math.ceil(Math.sqrt(sorted.length)), MAX_BINS);
  let next = 0;
  return Array.from({ length }, (_, bin) => {
    const first = next;
    const to = quantile(ends, (bin + 1) / length);
    while (next < sorted.length && (sorted[next]! < to || bin === length - 1)) next++;
    return { from: quantile(ends, bin / length), to, count: next - first };
  });
}
