import {
  advanceIssue,
  fixesToCheck,
  issueFinder,
  memoryAfterReview,
  memoryBeforeReview,
  statusOf,
} from '../../shared/features/issues/rules';
import { buildOrder, BY_NUMBER } from '../../shared/features/runs/rules';

const time = (ms) => new Date(ms).toISOString();
const build = (number) => number && { key: `${number}`, build: `${number}`, startedAt: number };
const order = buildOrder(BY_NUMBER);
const active = { id: 'bug', case: 'a*', note: '', author: 'lab', createdAt: time(10) };
const ISSUES = { active, expired: { ...active, expiresAt: time(50) }, fixed: { ...active, fixedAt: time(40) } };
const changes = {
  order,
  oldest: build(2),
  newest: build(5),
  changedBuilds: new Set(),
  hasLostRuns: false,
  arrivals: [],
};

describe('a known issue', () => {
  const lastFix = { type: 'case-fixed', coversOthers: false, nowMs: 100 };
  const edit = (expiry) => ({ type: 'edited', fields: { case: 'b', note: '', expiresAt: time(expiry) } });

  it.each([
    ['active', 'the fix of its last case', 'fixed', lastFix],
    ['active', 'the fix of one of its cases', 'active', { ...lastFix, coversOthers: true }],
    ['active', 'an undone fix', 'active', { type: 'fix-undone' }],
    ['active', 'an earlier expiry', 'expired', edit(100)],
    ['expired', 'a later expiry', 'active', edit(101)],
    ['fixed', 'an edit', 'fixed', edit(200)],
    ['fixed', 'being reopened', 'active', { type: 'reopened' }],
    ['expired', 'being reopened', 'active', { type: 'reopened' }],
    ['fixed', 'an undone fix', 'active', { type: 'fix-undone' }],
  ])('that is %s is, after %s, %s', (from, _, to, event) => {
    expect(statusOf(advanceIssue(ISSUES[from], { nowMs: 100, ...event }), 100)).toBe(to);
  });

  it('keeps the time of its first fix', () => expect(advanceIssue(ISSUES.fixed, lastFix)).toBe(ISSUES.fixed));

  it.each([
    ['active', { name: 'ab' }, true],
    ['active', { name: 'b' }, false],
    ['active', { name: 'a', fixedIn: build(3) }, true],
    ['active', { name: 'a', fixedIn: build(4) }, false],
    ['active', { name: 'a', brokeIn: build(6) }, true],
    ['fixed', { name: 'a', brokeIn: build(5) }, true],
    ['fixed', { name: 'a', brokeIn: build(6) }, false],
  ])('that is %s, known since build 3 and with a fix in 5, covers %j: %j', (status, failure, covers) => {
    const memory = { knownSince: { bug: build(3) }, issueFixes: { bug: build(5) } };
    expect(issueFinder([ISSUES[status]], memory, order)(failure)).toHaveLength(Number(covers));
  });
});

describe("a variant's memory of issues", () => {
  const arrivals = [
    { build: build(4), atMs: 10 },
    { build: build(5), atMs: 11 },
  ];

  it.each([
    ['none for a new variant', undefined, {}, null],
    ['the newest of the last review', undefined, { previous: build(3) }, 3],
    ['one that arrived before the issue', undefined, { previous: build(3), arrivals }, 4],
    ['the one that it had', 2, { previous: build(3), arrivals }, 2],
    ['the newest that is left after a deletion', 9, {}, 5],
  ])('takes as the build since which one is known %s', (_, remembered, changed, since) => {
    const memory = memoryBeforeReview({ knownSince: { bug: build(remembered) } }, [active], { ...changes, ...changed });
    expect(memory.knownSince).toEqual({ bug: build(since) });
  });

  it.each([
    [{ changedBuilds: new Set(['5']) }, []],
    [{ changedBuilds: new Set(['4']) }, ['bug']],
    [{ hasLostRuns: true }, ['bug']],
  ])('checks a fix in build 4 again after %o: %j', (changed, ids) => {
    expect(fixesToCheck({ knownSince: {}, issueFixes: { bug: build(4) } }, { ...changes, ...changed })).toEqual(ids);
  });

  it.each([
    [2, {}, { knownSince: { bug: build(1) }, issueFixes: { bug: build(2) } }],
    [1, {}, { knownSince: {} }],
    [1, { bug: build(5) }, { knownSince: { bug: build(1) }, issueFixes: { bug: build(5) } }],
  ])('holds an ended issue while its fix is among the kept builds: %j, then %j', (fix, newFixes, after) => {
    const last = { knownSince: { bug: build(1) }, issueFixes: { bug: build(fix) } };
    expect(memoryAfterReview(last, { knownSince: {} }, newFixes, changes)).toEqual(after);
  });
});
