import { foldResult } from '../../shared/features/cases/rules/fold-result';

const NONE = { hasPassed: false, labFault: false, mayBeCopy: false };

it.each([
  ['a pass after a failure is flaky', ['failed', 'passed'], { verdict: 'flaky', mayBeCopy: false }],
  ['a skip cures nothing', ['failed', 'skipped'], { verdict: 'failed' }],
  ['the last failure stands', ['passed', 'failed'], { verdict: 'failed', labFault: false }],
  ['a lost device is the fault of the lab', ['failed deviceLost'], { verdict: 'failed', labFault: true }],
  ['a lost device excuses no earlier failure', ['failed', 'failed deviceLost'], { labFault: false }],
  ['a pass after a lost device is clean', ['failed deviceLost', 'passed'], { verdict: 'passed' }],
  ['a copied pass cures nothing', ['passed', 'failed', 'passed isSuspect'], { verdict: 'failed' }],
  ['a first pass is no copy', ['failed', 'passed isSuspect'], { verdict: 'flaky' }],
  ["another run's retry may have copied", ['failed', 'passed retriesOtherRun'], { verdict: 'flaky', mayBeCopy: true }],
])('%s', (_, results, expected) => {
  const folded = results
    .map((text) => text.split(' '))
    .reduce(
      (soFar, [verdict, flag]) =>
        foldResult(soFar, { verdict, deviceLost: false, retriesOtherRun: false, [flag]: true }),
      NONE,
    );
  expect(folded).toMatchObject(expected);
});
