import { advanceRecord } from '../../shared/features/breakages/rules/case-record';
import { decideBroken, decideEnded, decideTold } from '../../shared/features/breakages/rules/policy';
import { breakageOf } from '../../shared/features/breakages/rules/telling';
import { issueFinder } from '../../shared/features/issues/rules';
import { buildOrder, BY_NUMBER } from '../../shared/features/runs/rules';

const order = buildOrder(BY_NUMBER);
const build = (number) => ({ key: `${number}`, build: `${number}`, startedAt: number });
const builds = Array.from({ length: 20 }, (_, number) => build(number));
const VERDICTS = { p: 'passed', f: 'failed', l: 'failed', k: 'flaky', '-': 'skipped' };

/** One letter a build, from build 1: passed, failed, `l` failed by the lab's fault, `k` passed on a retry, `-` skipped. */
function placed(letters) {
  const evidenceOf = (letter) => ({ verdict: VERDICTS[letter], runId: 'run', labFault: letter === 'l' });
  const record = [...letters].reduce((last, letter, at) => advanceRecord(last, evidenceOf(letter), at + 1), undefined);
  return record && { record, builds };
}

function contextOf({ knownSince, changed = [], retired = false }) {
  const issues = knownSince ? [{ id: 'bug' }] : [];
  const findIssues = issueFinder(issues, { knownSince: { bug: build(knownSince) } }, order);
  return { order, findIssues, changedBuilds: new Set(changed.map(String)), retired, notificationId: 'new' };
}

const oldCase = (letters, told) => ({
  name: 'a',
  breakage: breakageOf(placed(letters)),
  notificationId: told && 'old',
});
const inWords = (events) => events.map(({ type, build }) => (build ? `${type} in ${build.build}` : type));

describe('the breakage policy', () => {
  it.each([
    ['tells a first failure', '', 'pf', {}, 'new', ['broken']],
    ['tells a breakage once', 'pf', 'pff', { told: true }, 'old', []],
    ['does not tell again when a late run moves the start', 'p-f', 'pff', { told: true }, 'old', []],
    ['is silent on a lab fault', '', 'pl', {}, undefined, []],
    ['is silent on a flake', '', 'pfpfpf', {}, undefined, []],
    ['is silent on a case that flakes elsewhere', '', 'pf', { flakesElsewhere: true }, undefined, []],
    ['is silent on a retired variant', '', 'pf', { retired: true }, undefined, []],
    ['is silent under a known issue', '', 'pf', { knownSince: 1 }, undefined, []],
    ['tells what an issue no longer covers', 'pf', 'pf', {}, 'new', ['broken']],
    ['calls a case that was fixed and broke again only broken', 'pf', 'pfpf', { told: true }, 'new', ['broken']],
    ['tells the fix if the next failure is silent', 'pf', 'pfpl', { told: true }, undefined, ['fixed in 3']],
    ['tells a regression under an issue', 'pf', 'pfpf', { knownSince: 2 }, 'new', ['broken', 'fixed-under-issue in 3']],
    [
      'ends an issue by a late fix',
      'pf-f',
      'pfpf',
      { knownSince: 2, told: true },
      'new',
      ['fixed-under-issue in 3', 'broken'],
    ],
  ])('%s', (_, before, now, given, notificationId, events) => {
    const old = before ? oldCase(before, given.told) : undefined;
    const broken = { name: 'a', breakage: breakageOf(placed(now)), flakesElsewhere: given.flakesElsewhere, old };
    const decision = decideBroken(contextOf(given), broken);
    expect([decision.notificationId, inWords(decision.events)]).toEqual([notificationId, events]);
  });

  it.each([
    ['tells the fix of a told breakage', 'pf', 'pfp', { told: true }, ['fixed in 3']],
    ['tells no fix of an untold one', 'pf', 'pfp', {}, []],
    ['tells no fix on a retired variant', 'pf', 'pfp', { told: true, retired: true }, []],
    ['waits for a clean pass', 'pf', 'pfk', { told: true }, ['unconfirmed']],
    ['withdraws what a retry cured', 'pf', 'pk', { told: true, changed: [2] }, ['withdrawn']],
    ['withdraws what a deleted run showed', 'pf', 'p', { told: true, changed: [2] }, ['withdrawn']],
    ['withdraws nothing for a case that left the module', 'pf', '', { told: true, changed: [5] }, []],
    ['reports a fix under an issue', 'pf', 'pfp', { knownSince: 2 }, ['fixed-under-issue in 3']],
    ["takes a flaky case's pass for no fix of an issue", 'pfpfpf', 'pfpfpfp', { knownSince: 6 }, []],
  ])('%s', (_, before, now, given, events) => {
    expect(inWords(decideEnded(contextOf(given), oldCase(before, given.told), placed(now)))).toEqual(events);
  });

  it.each([
    ['pfkk', ['unconfirmed']],
    ['pfkp', ['fixed in 4']],
    ['', []],
  ])('follows an unconfirmed fix through %j', (now, events) => {
    const told = { name: 'a', notificationId: 'old', first: build(2), last: build(2) };
    expect(inWords(decideTold(contextOf({}), told, placed(now)))).toEqual(events);
  });
});
