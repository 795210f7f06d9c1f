import { differenceOf } from '../../shared/features/measurements/rules/series';

const at = (median, count = 1) => ({ count, min: median, p25: median, median, p75: median, max: median });
const rise = { direction: 'regression', before: 100, after: 103, build: '7', confirmed: true };
const fall = { direction: 'improvement', before: 103, after: 100, build: '9', confirmed: true };

it.each([
  ['a step within the noise that a change point shows', at(101), 'increasing', [rise], 5, { percent: 3, build: '7' }],
  ['nothing for an unconfirmed change', at(101), 'increasing', [{ ...rise, confirmed: false }], 5, undefined],
  ['nothing for changes both ways', at(101), 'increasing', [rise, fall], 5, undefined],
  ['a step beyond the noise', at(110), 'increasing', [], 5, { direction: 'regression', percent: 10 }],
  ['an improvement where less is worse', at(110), 'decreasing', [], 5, { direction: 'improvement' }],
  ['a rise as worse where the mode is unknown', at(110), 'unknown', [], 5, { direction: 'regression' }],
  ['nothing from one value with no history', at(200), 'increasing', [], undefined, undefined],
  ['a step in many values with no history', at(110, 5), 'increasing', [], undefined, { percent: 10 }],
])('a comparison finds %s', (_, head, mode, between, tolerance, found) => {
  expect(differenceOf(at(100, 5), head, mode, between, tolerance)).toEqual(found && expect.objectContaining(found));
});
