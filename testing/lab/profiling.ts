// The lab's profiling points: noise around a level, which in a few series steps on a known day.
import type { Fields } from '../inputs/protobuf';
import { around } from './chance';
import { MAIN, type Job } from './schedule';

const TYPE = { timestamp: 1, labeled: 2, unlabeled: 3 };
const WORSE_WHEN = { higher: 2, lower: 3 };
const SAMPLES = 120;
/** The slower of the two devices takes this much longer over everything. */
const PLOVER_FACTOR = 1.3;

interface Point {
  module: string;
  name: string;
  type: keyof typeof TYPE;
  level: number;
  worseWhen?: keyof typeof WORSE_WHEN;
  xLabel?: string;
  yLabel: string;
  /** Each label's multiple of the level. */
  labels?: Record<string, number>;
  /** From `age` days ago, on the main branch. */
  step?: { age: number; factor: number; product?: string };
}

const SIZES = { 64: 1, 512: 1.1, 4096: 1.6, 16384: 3.1, 65536: 8.4 };
const BY_SIZE = { type: 'labeled', labels: SIZES, xLabel: 'Message size (bytes)' } as const;

// prettier-ignore
const POINTS: Point[] = [
  { module: 'HwBinderPerformanceTest', name: 'hwbinder_vector_roundtrip_latency', ...BY_SIZE, level: 31_000, yLabel: 'Round trip (ns)', step: { age: 8, factor: 1.22, product: 'heron' } },
  { module: 'HwBinderPerformanceTest', name: 'hwbinder_throughput', type: 'labeled', labels: { 2: 1, 4: 1.8, 8: 2.9 }, xLabel: 'Threads', level: 24_000, worseWhen: 'lower', yLabel: 'Transactions a second' },
  { module: 'FmqPerformanceTest', name: 'fmq_write_latency', ...BY_SIZE, level: 410, yLabel: 'Latency (ns)', step: { age: 17, factor: 0.74 } },
  { module: 'VtsBootTimeTest', name: 'cold_boot', type: 'timestamp', level: 18_400_000, yLabel: 'Time (µs)', step: { age: 11, factor: 1.14, product: 'plover' } },
  { module: 'VtsBootTimeTest', name: 'warm_boot', type: 'timestamp', level: 11_900_000, yLabel: 'Time (µs)' },
  { module: 'VtsHalSensorsV2_0Target', name: 'activate', type: 'unlabeled', level: 820_000, yLabel: 'Latency (ns)', step: { age: 6, factor: 1.35 } },
  { module: 'VtsHalLightV2_0Target', name: 'setLight', type: 'unlabeled', level: 96_000, yLabel: 'Latency (ns)' },
];

/** A module's `ProfilingReportMessage`s. */
export function profilingOf(module: string, job: Job): Fields[] {
  return POINTS.filter((point) => point.module === module).map((point) => ({
    1: point.name,
    2: TYPE[point.type],
    3: WORSE_WHEN[point.worseWhen ?? 'higher'],
    31: point.xLabel,
    32: point.yLabel,
    ...valuesOf(point, job),
  }));
}

function valuesOf(point: Point, job: Job): Fields {
  const keys = [point.name, job.build, job.product];
  const level = around(levelOf(point, job), 0.025, ...keys);
  if (point.type === 'timestamp') return { 11: job.startMs * 1000, 12: job.startMs * 1000 + level };
  if (point.labels) {
    const values = Object.values(point.labels).map((multiple) => around(level * multiple, 0.015, ...keys, multiple));
    return { 21: Object.keys(point.labels), 22: values };
  }
  // Now and then a call is preempted, which gives latencies their long tail.
  return { 22: Array.from({ length: SAMPLES }, (_, at) => around(level * (at % 20 ? 1 : 1.8), 0.25, ...keys, at)) };
}

function levelOf({ level, step, worseWhen }: Point, { age, branch, product }: Job): number {
  const hasStepped = step && branch === MAIN && age <= step.age && (step.product ?? product) === product;
  const slowness = product === 'plover' ? PLOVER_FACTOR : 1;
  return level * (hasStepped ? step.factor : 1) * (worseWhen === 'lower' ? 1 / slowness : slowness);
}
