import { execFileSync } from 'node:child_process';
import { sized } from '../support/size';

function play(...args) {
  return JSON.parse(String(execFileSync('npm', ['run', '--silent', 'test:faults', '--', ...args])));
}

it('ends in the same state as without faults, on both platforms', () => {
  const each = sized(12, 60);
  const { schedules, failedSeeds, faults, newsByKind } = play('--count', String(2 * each));
  expect([schedules, failedSeeds]).toEqual([{ embedded: each, google: each }, []]);
  expect(Object.keys(faults).sort()).toEqual([
    'died',
    'diedWriting',
    'failed',
    'outage',
    'repeated',
    'stalled',
    'timedOut',
  ]);
  expect(Object.keys(newsByKind).sort()).toEqual(['broken', 'coverage', 'fixed', 'performance', 'performance-digest']);
});

it('replays a seed exactly', () => {
  const options = ['--seed', '7', '--count', sized('2', '4')];
  expect(play(...options)).toEqual(play(...options));
});
