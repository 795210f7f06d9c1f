import fc from 'fast-check';
import { failuresToTell, findRise, flakinessOf } from '../../shared/features/breakages/rules/flakiness';
import { rhythmOf } from '../../shared/features/breakages/rules/rhythm';
import { explainFailure, maskReason, saysDeviceLost } from '../../shared/features/cases/rules/reasons';
import { nameList, uniteNames } from '../../shared/features/cases';
import { packCases } from '../../shared/features/cases/store/pack';
import { literalPattern } from '../../shared/model/api/known-issues';
import { matcherOf } from '../../shared/model/wildcard';
import { BlockWriter } from '../../shared/storage/blocks';
import { createServices } from '../../shared/storage/services';
import { embeddedServices } from '../support/lab';
import { DAY_MS } from './story';

const awkward = fc.string({ unit: fc.constantFrom(...'a1\\* /-.x0\n'), maxLength: 14 });

describe('a masked reason', () => {
  it.each([
    ['java.lang.AssertionError: expected:<12> but was:<-3.5>', 'java.lang.AssertionError: expected:<*> but was:<*>'],
    ['No such file /data/local/tmp/run-a/in.bin (ENOENT)', 'No such file * (ENOENT)'],
    ['Surface@3fa9c on 9A271FFAZ005CW at 0xdeadbeef', 'Surface@* on * at *'],
    ['Session 123e4567-e89b-12d3-a456-426614174000 ended after 30ms\n\tat C', 'Session * ended after *ms'],
    ['Camera2Exception: SurfaceFlinger=1 on emulator-5554', 'Camera2Exception: SurfaceFlinger=* on emulator-*'],
    [
      'a.cc:8\nExpected equality of these values:\n  size\n    Which is: 3\n  4\n\nmore',
      'a.cc:*Expected equality of these values:*size*',
    ],
    ['unknown file: Failure\r\nC++ exception\r\nGoogle Test trace:\r\nx', 'unknown file: Failure*C++ exception'],
    ['2 * x', '* \\* x'],
    ['Images are in /sdcard/out/', 'Images are in *'],
  ])('of %j is %j', (message, reason) => expect(maskReason(message)).toBe(reason));

  it('matches its own message as a pattern', () => {
    const matchesItself = (message) => matcherOf(maskReason(message), { anywhere: true })(message);
    const messages = fc.oneof(
      awkward,
      awkward.map((text) => `a.cc:1: Failure\n${text}`),
    );
    fc.assert(fc.property(messages, matchesItself), { seed: 1, numRuns: 10_000 });
  });

  it('is the error of a Python traceback, and not its heading', () => {
    const heading = 'Traceback (most recent call last):';
    const trace = `${heading}\n  File "a.py", line 3, in test\n    open()\nsignals.TestFailure: No SIM in slot 1\n`;
    expect(maskReason(explainFailure(heading, trace))).toBe('signals.TestFailure: No SIM in slot *');
  });
});

describe('a pattern', () => {
  it.each([
    ['a*b*c', 'a-b-c', true],
    ['a*a', 'a', false],
    ['*ab*b', 'ab', false],
    ['test[0].*', 'test[0].x', true],
    ['test[0].*', 'test0xx', false],
    ['C#a', 'C#ab', false],
  ])('%j on %j is %j', (pattern, text, matches) => expect(matcherOf(pattern)(text)).toBe(matches));

  it('can name any text exactly', () => {
    const isExact = (text, other) => {
      const matches = matcherOf(literalPattern(text));
      return matches(text) && matches(other) === (other === text) && !matches(`${text}a`);
    };
    fc.assert(fc.property(awkward, awkward, isExact), { seed: 1, numRuns: 5000 });
  });
});

it.each([
  ['com.android.tradefed.device.DeviceUnresponsiveException: Attempted shell multiple times', true],
  ["adb: device 'R58M12ABCDE' not found", true],
  ['error: device offline', true],
  ['AssertionError: Bluetooth device not found', false],
  ['CameraAccessException: Camera device is offline', false],
  ['Device admin not available', false],
  ['Device camera is not available', false],
])('takes %j for a lost device: %j', (message, isLost) => expect(saysDeviceLost(message)).toBe(isLost));

describe('flakiness', () => {
  const repeat = (pattern) => pattern.repeat(200 / pattern.length);

  it('asks for a longer streak the more often a case fails', () => {
    const streaks = ['p', `f${'p'.repeat(99)}`, 'fppppppppp', 'fppp', 'fp'].map((pattern) =>
      failuresToTell(flakinessOf(repeat(pattern))),
    );
    expect(streaks).toEqual([1, 2, 4, 6, 10]);
  });

  it('is not made by breakages that took a while to fix', () => {
    expect(flakinessOf('ppfffpppffffffffpp').flaky).toBe(false);
  });

  it('has a rise only where the rate went up and stayed up', () => {
    expect(findRise('p'.repeat(100) + 'fpp'.repeat(10))).toEqual({ from: 0, to: 1 / 3 });
    for (const outcomes of [repeat('fppp'), 'fpp'.repeat(10) + 'p'.repeat(100), `${'p'.repeat(100)}fffffp`]) {
      expect(findRise(outcomes)).toBeUndefined();
    }
  });
});

it('takes weekends as part of a rhythm, one outage as not, and shards as no rhythm at all', () => {
  const normalSilenceOf = (days) => rhythmOf(days.map((day) => day * DAY_MS * 1000))?.normalSilenceMs / DAY_MS;
  expect(normalSilenceOf([1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 15])).toBe(4.5);
  expect(normalSilenceOf([1, 2, 3, 4, 40, 41])).toBe(3);
  expect(normalSilenceOf([1, 1.001, 1.002, 1.003, 1.004])).toBeNaN();
});

it('unites any two lists of names, and says where each name went', async () => {
  const services = createServices(embeddedServices());
  // Long names make many blocks of few names.
  const nameOf = (number) => String(number).padStart(3, '0').padEnd(16_000, 'x');
  const stretches = fc
    .array(fc.tuple(fc.nat(200), fc.nat(80)), { maxLength: 3 })
    .map((spans) =>
      [...Array(280).keys()].filter((at) => spans.some(([from, count]) => at >= from && at < from + count)),
    );
  const property = fc.asyncProperty(stretches, stretches, stretches, async (held, added, dropped) => {
    const blocks = new BlockWriter(services);
    const casesOf = (numbers) => numbers.map((number) => ({ name: nameOf(number), verdict: 'passed', result: 'pass' }));
    const store = async (numbers) => (await packCases(casesOf(numbers), blocks)).columns.names;
    const lists = { held: await store(held), added: await store(added) };
    await blocks.flush();
    const union = await uniteNames(services.entities, blocks, lists, (at) => dropped.includes(held[at]));
    const expected = [...new Set([...held.filter((at) => !dropped.includes(at)), ...added])].sort((l, r) => l - r);
    const names = await nameList(services.entities, union.names).namesAt([...Array(union.count).keys()]);
    expect(names.map((name) => parseInt(name))).toEqual(expected);
    expect([...union.heldPlaces]).toEqual(held.map((number) => expected.indexOf(number)));
    expect([...union.addedPlaces]).toEqual(added.map((number) => expected.indexOf(number)));
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});
