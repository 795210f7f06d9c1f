import type { Measure, PointHeader, PointSummary, Spread } from '../../../model/measurements';
import { unitOf } from '../../../model/point-unit';
import { spreadOf } from './spread';

/** More labels than this are positions or timestamps, and not things to follow one by one. */
const MAX_FOLLOWED_LABELS = 1000;

export function summarizePoint(
  header: PointHeader,
  values: ArrayLike<number>,
  labels: readonly string[],
): PointSummary {
  if (values.length === 0) return header;
  const byLabel = new Map<string, number[]>();
  for (const [at, label] of labels.entries()) {
    if (!byLabel.has(label)) byLabel.set(label, []);
    byLabel.get(label)!.push(values[at]!);
    if (byLabel.size > MAX_FOLLOWED_LABELS) break;
  }
  const summary = { ...header, spread: spreadOf(values) };
  if (byLabel.size === 0 || byLabel.size > MAX_FOLLOWED_LABELS) return summary;
  return { ...summary, labels: [...byLabel].map(([label, own]) => [label, spreadOf(own)]) };
}

/** What a run's points add to series: one sample for each label, or one for a point as a whole. */
export function* samplesOf(points: readonly PointSummary[]): Iterable<{ measure: Measure; spread: Spread }> {
  for (const point of points) {
    const { id, name, case: testCase, options, regressionMode, spread, labels } = point;
    const measure = { point: name, pointId: id, case: testCase, options, unit: unitOf(point), regressionMode };
    if (labels) yield* labels.map(([label, own]) => ({ measure: { ...measure, label }, spread: own }));
    else if (spread) yield { measure, spread };
  }
}
