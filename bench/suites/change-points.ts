// Scores the change-point finder and a windowed t-test on series with planted steps.
import { mean, sampleVariance } from 'simple-statistics';
import { findSteps } from '../../shared/features/measurements/rules/change-points';
import { NOISES, plantSeries, score, TARGET_NOISES } from '../../testing/inputs/series';
import type { Report } from '../harness/report';

const WINDOW = 10;
/** Two-sided p of 0.0001 at 18 degrees of freedom, which is about 2% over a series of 200 builds. */
const T_LIMIT = 4.97;

function windowedTTest(values: readonly number[]): number[] {
  const t = values.map((_, at) => {
    if (at < WINDOW || at + WINDOW > values.length) return 0;
    const [left, right] = [values.slice(at - WINDOW, at), values.slice(at, at + WINDOW)];
    return Math.abs(mean(left) - mean(right)) / Math.sqrt((sampleVariance(left) + sampleVariance(right)) / WINDOW) || 0;
  });
  const isPeak = (at: number) => t.slice(at - WINDOW, at + WINDOW).every((other) => other <= t[at]!);
  return [...t.keys()].filter((at) => t[at]! > T_LIMIT && isPeak(at));
}

function scoreNoise(noise: string, kind: number, count: number) {
  const plant = (withSteps: boolean) =>
    Array.from({ length: count }, (_, at) => plantSeries(`${1 + at} ${kind} ${withSteps}`, noise, withSteps));
  const series = [...plant(true), ...plant(false)];
  const began = process.cpuUsage();
  const ours = score(series, (values) => findSteps(values).map(({ index }) => index));
  const milliseconds = process.cpuUsage(began).user / 1000 / series.length;
  const baseline = score(series, windowedTTest);
  return {
    Noise: noise,
    F1: ours.f1,
    Recall: ours.recall,
    'False alarms, %': 100 * ours.falseAlarms,
    'ms a series': milliseconds,
    't-test: F1': baseline.f1,
    't-test: false alarms, %': 100 * baseline.falseAlarms,
  };
}

export default async function changePoints(report: Report): Promise<void> {
  const count = report.sized(20, 500);
  const rows = Object.keys(NOISES).map((noise, kind) => scoreNoise(noise, kind, count));
  report.table(`For each kind of noise, ${count} series with planted steps and ${count} without.`, rows);
  const judged = rows.filter((row) => TARGET_NOISES.includes(row.Noise));
  const work = `Change points, the worst of these noises: ${TARGET_NOISES.join(', ')}`;
  report.atLeast(work, Math.min(...judged.map((row) => row.F1)), 0.97, 'in F1');
  report.atMost(work, Math.max(...judged.map((row) => row['False alarms, %'])), 2, 'false alarms in 100');
}
