import fc from 'fast-check';
import { clusterIdOf, isVague, reasonOf, siteOf } from '../../shared/features/cases';
import { appliesTo, failureMatcher } from '../../shared/features/issues/rules';
import { draftOf } from '../../shared/features/triage/rules/queue';
import { KnownIssueDraft } from '../../shared/model/api/known-issues';
import { VARIANT } from '../notifications/support';
import { startLab } from '../support/lab';
import { brokenCases, draftFor, failure, report } from './support';

it.each([
  ['', true],
  ['java.lang.AssertionError', true],
  ['junit.framework.AssertionFailedError: expected:<3> but was:<4>', true],
  ['expected:<true> but was:<false>', true],
  ['AssertionError: 1 != 2', true],
  ['org.junit.runners.model.TestTimedOutException: test timed out after 5000 milliseconds', true],
  [
    "Test failed to run to completion. Reason: 'Instrumentation run failed due to 'Process crashed.''. Check device logcat for details",
    true,
  ],
  ['java.lang.AssertionError: expected java.lang.SecurityException to be thrown, but nothing was thrown', true],
  ['arrays first differed at element [0]; expected:<1> but was:<2>', true],
  ['java.lang.IndexOutOfBoundsException: Index 0 out of bounds for length 0', true],
  ['Wanted but not invoked:', true],
  ['expected to be at least: 5', true],
  ['Process crashed.\nCrash signature: SIGABRT in vold', false],
  ['java.lang.AssertionError: the service died', false],
  ['ACCESS_FINE_LOCATION expected:<-1> but was:<0>', false],
  ['相机 超时', false],
])('takes %j for vague: %s', (message, expected) => expect(isVague(reasonOf(message))).toBe(expected));

it.each([
  ['E\n\tat org.junit.Assert.fail(Assert.java:89)\n\tat a.B.check(B.java:1)\n\tat a.B.test(B.java:9)', 'a.B.check'],
  ['E\r\n\tat java.base/java.util.List.get(List.java:1)\r\n\tat app//a.B.lambda$run$12(B.java:1)', 'a.B.lambda$run$'],
  [
    'Traceback (most recent call last):\n  File "/x/t.py", line 3, in test\n  File "/x/u.py", line 5, in wait\nE',
    'u.py:wait',
  ],
  ['no frames', 'a.Own'],
])('finds where %j was thrown', (trace, site) => expect(siteOf('a.Own#test', trace)).toBe(site));

it("silences with a cluster's draft all of that cluster, and no failure that would not have joined it", () => {
  const words = [
    'java.lang.AssertionError',
    ': ',
    'expected:<',
    '> but was:<',
    '1',
    '0x2f',
    'the service died',
    '*',
    '\\',
    '  ',
    '\n',
    'a.cpp:3: Failure',
  ];
  const failures = fc.record({
    module: fc.constantFrom('A', 'A*', 'AB'),
    name: fc.constantFrom('C#a', 'C#b', 'D#a', 'plain'),
    message: fc.array(fc.constantFrom(...words), { maxLength: 4 }).map((parts) => parts.join('')),
    trace: fc.constantFrom(undefined, '\tat a.B.one(B.java:1)', '\tat a.B.one(B.java:2)', '\tat a.B.two(B.java:1)'),
  });
  const clustered = (each) => {
    const reason = reasonOf(each.message);
    const site = isVague(reason) ? siteOf(each.name, each.trace) : undefined;
    return { ...each, reason, cluster: clusterIdOf(each.module, { reason, site }) };
  };
  let silencedLater = 0;
  fc.assert(
    fc.property(fc.array(failures, { minLength: 30, maxLength: 60 }), (drawn) => {
      const [open, later] = [drawn.slice(0, 15).map(clustered), drawn.slice(15).map(clustered)];
      const members = open.filter(({ cluster }) => cluster === open[0].cluster);
      const issue = KnownIssueDraft.parse(draftOf(members));
      const isSilenced = (each) => appliesTo(issue, each.module, VARIANT) && failureMatcher(issue)(each);
      expect(open.filter(isSilenced)).toEqual(members);
      for (const each of later.filter(isSilenced)) {
        expect(each.cluster).toBe(open[0].cluster);
        silencedLater++;
      }
    }),
    { seed: 19, numRuns: 300 },
  );
  expect(silencedLater).toBeGreaterThan(20);
});

it('tells of each failure that only resembles a known one, and the gate agrees', async () => {
  const lab = await startLab();
  const bare = failure('java.lang.AssertionError', 'a.Helper.waitForIdle');
  const unequal = (site) => failure('java.lang.AssertionError: expected:<1> but was:<2>', site);
  const known = { bare, unequal: unequal('a.Counter.check') };
  await report(lab, 1, { One: known, Two: { other: 'pass' } });
  for (const name of ['C#bare', 'C#unequal']) {
    const draft = await draftFor(lab, name);
    expect(await lab.call('POST', '/known-issues/preview', draft)).toMatchObject({ count: 1, items: [{ case: name }] });
    await lab.call('POST', '/known-issues', draft);
  }
  await report(lab, 2, {
    One: {
      ...known,
      joins: bare,
      died: failure('java.lang.AssertionError: the service died', 'a.Helper.waitForIdle'),
      elsewhere: failure('java.lang.AssertionError', 'a.Helper.bind'),
    },
    Two: { other: unequal('a.Counter.check') },
  });
  expect(await brokenCases(lab, '2')).toEqual(['C#died', 'C#elsewhere', 'C#other']);
  const gate = await lab.get('/gate', { head: 'build:2' });
  expect([gate.known.items.map((item) => item.case), gate.newFailures.count]).toEqual([['C#joins'], 3]);
});
