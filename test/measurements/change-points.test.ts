import fc from 'fast-check';
import { findSteps } from '../../shared/features/measurements/rules/change-points';
import { plantSeries, score, TARGET_NOISES } from '../../testing/inputs/series';
import { jittered, range } from './reports';

const indexes = (values) => findSteps(values).map(({ index }) => index);
const series = (length, level) => range(0, length - 1).map((at) => jittered(level(at), at));
const planted = (noise) => range(1, 100).map((seed) => plantSeries(`test ${seed}`, noise, seed > 50));

it.each(TARGET_NOISES)('finds planted steps under %s noise, and few others', (noise) => {
  const { f1, falseAlarms } = score(planted(noise), indexes);
  expect(f1).toBeGreaterThanOrEqual(0.97);
  expect(falseAlarms).toBeLessThanOrEqual(0.02);
});

it.each(['drift', 'wave', 'memory 0.8', 'two modes', 'quantised'])('seldom takes %s for a step', (noise) => {
  expect(score(planted(noise).slice(0, 50), indexes).falseAlarms).toBeLessThanOrEqual(0.04);
});

it.each([
  ['no builds', [], []],
  ['one build', [5], []],
  ['a constant', Array(50).fill(7), []],
  ['three builds at each of two levels', [5, 5, 5, 6, 6, 6], [3]],
  ['a step away from zero', [0, 0, 0, 0, 4, 4, 4, 4], [4]],
  ['negative values', series(40, (at) => (at < 20 ? -1000 : -1200)), [20]],
  ['a step that has held for two builds', series(60, (at) => (at < 58 ? 1000 : 1500)), []],
  ['a step that has held for three', series(60, (at) => (at < 57 ? 1000 : 1500)), [57]],
  ['a blip of two builds', series(60, (at) => (at === 30 || at === 31 ? 5000 : 1000)), []],
  ['a step and its repair', series(60, (at) => (at >= 30 && at < 36 ? 1200 : 1000)), [30, 36]],
  ['a small step among spikes', range(0, 99).map((at) => (at % 17 === 3 ? 30 : at < 50 ? 10 : 11)), [50]],
  [
    'a step right after outliers',
    series(100, (at) => ([45, 46, 48].includes(at) ? 1400 : at < 50 ? 1000 : 1100)),
    [50],
  ],
  ['a step on a slope', series(100, (at) => 1000 + 2 * at + (at < 50 ? 0 : 100)), [50]],
  ['a size that grows by a few bytes', range(0, 59).map((at) => 1e6 + 8 * Math.floor(at / 20)), []],
])('reads %s', (_, values, expected) => {
  expect(indexes(values)).toEqual(expected);
});

it('gives the exact levels of a series without noise', () => {
  expect(findSteps([120, 120, 120, 120, 150, 150, 150, 150])).toEqual([{ index: 4, before: 120, after: 150 }]);
});

it('answers any finite values with ascending builds and finite levels', () => {
  const value = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer({ min: 0, max: 3 }));
  const stretches = fc.array(fc.tuple(value, fc.integer({ min: 1, max: 25 })));
  fc.assert(
    fc.property(stretches, (each) => {
      const values = each.flatMap(([level, length]) => Array(length).fill(level));
      findSteps(values).forEach(({ index, before, after }, at, steps) => {
        expect(index).toBeGreaterThan(steps[at - 1]?.index ?? 0);
        expect(index).toBeLessThan(values.length);
        expect([before, after].every(Number.isFinite)).toBe(true);
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('does not take a staircase of small steps for drift', () => {
  const steps = [30, 50, 70, 90, 110];
  const staircases = range(1, 40).map((seed) => {
    const { values } = plantSeries(`stairs ${seed}`, 'normal', false);
    const climbed = values.slice(0, 135).map((value, at) => value + 3 * steps.filter((step) => step <= at).length);
    return { values: climbed, steps: steps.filter((step) => step + 10 <= climbed.length) };
  });
  expect(score(staircases, indexes).recall).toBeGreaterThanOrEqual(0.93);
});
