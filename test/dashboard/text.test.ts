import fc from 'fast-check';
import { csvLine } from '../../dashboard/lib/csv';
import { formatShare } from '../../dashboard/lib/format';
import { completeRunSearch, parseRunSearch, withoutVariantTerms } from '../../dashboard/lib/run-search';

const SEEDED = { seed: 7 };

describe('the search box', () => {
  it.each([
    ['branch:main Target:heron failing:>0', { branch: 'main', target: 'heron', failCount: '>0' }, ''],
    ['host:"lab 1" "two words" light', { host: 'lab 1' }, '"two words" light'],
    ['host:"still typi', { host: 'still typi' }, ''],
    ['android::Light constructor:x __proto__:y', {}, 'android::Light constructor:x __proto__:y'],
    ['"build:7" branch: ', {}, '"build:7"'],
    ['branch: main failing: > 0 passing:<= 3', { branch: 'main', failCount: '>0', passCount: '<=3' }, ''],
    ['branch: target:heron', { target: 'heron' }, ''],
    ['host:  "lab 1"', { host: 'lab 1' }, ''],
    ['failing:>0 failing:<3', { failCount: '1..2' }, ''],
    ['failing:>0 failing:>=4 passing:2-5', { failCount: '>=4', passCount: '2..5' }, ''],
  ])('reads %s', (text, filter, words) => {
    expect(parseRunSearch(text)).toEqual({ filter, words, faults: [] });
  });

  it.each(['failing:some', 'type:nightly', 'from:yesterday', 'to:2026-13-01', 'to:2026-02-30'])(
    'says that %s is left out',
    (text) => {
      expect(parseRunSearch(text)).toEqual({ filter: {}, words: '', faults: [expect.stringContaining(text)] });
    },
  );

  it('says that a term is left out when a later one contradicts it', () => {
    expect(parseRunSearch('failing:>7 host:a failing:<5 host:"a" branch:x branch:y')).toEqual({
      filter: { failCount: '<5', host: 'a', branch: 'y' },
      words: '',
      faults: ['failing:>7 is left out: it contradicts failing:<5.', 'branch:x is left out: it contradicts branch:y.'],
    });
  });

  it.each([
    ['target:HERON', { target: 'heron-userdebug' }, /is read as target:heron-userdebug/],
    ['target:"heron"', { target: 'heron' }, /^$/],
    ['target:wren-user', { target: 'wren-user' }, /^$/],
    ['target:wren', { target: 'wren' }, /could be wren-user or wren-userdebug/],
    ['12', { build: '12' }, /^$/],
    ['900', { testBuild: '900' }, /^$/],
    ['0301', { build: '0301' }, /^$/],
    ['me.20260301', { build: 'eng.me.20260301' }, /is read as build:eng.me.20260301/],
  ])('completes %s only where one known value can be meant', (text, filter, note) => {
    const values = {
      target: ['heron-userdebug', 'wren-user', 'wren-userdebug'],
      build: ['112', 'eng.me.20260301'],
      testBuild: ['900'],
    };
    const search = parseRunSearch(text, { values, wordsAreBuilds: true });
    expect([search.filter, search.faults.join()]).toEqual([filter, expect.stringMatching(note)]);
  });

  it('completes any value to a term that filters by just that value', () => {
    const values = fc.oneof(
      fc.string({ minLength: 1 }),
      fc.string({ minLength: 1, unit: fc.constantFrom('"', ' ', '\\', 'a', ':') }),
    );
    fc.assert(
      fc.property(values, (host) => {
        const [{ text }] = completeRunSearch('light host:', { host: [host] });
        expect(parseRunSearch(`${text}on`)).toEqual({ filter: { host }, words: 'light on', faults: [] });
      }),
      SEEDED,
    );
  });

  it('completes keys', () => {
    expect(completeRunSearch('x b', {}).map(({ text }) => text)).toEqual(['x branch:', 'x brand:', 'x build:']);
  });

  it('drops only the terms that name a variant', () => {
    expect(withoutVariantTerms('abi:x86 light failing:>0 target:"a b"')).toBe('light failing:>0');
  });
});

describe('CSV', () => {
  it('keeps numbers as numbers, and makes text of formulas', () => {
    expect(csvLine([-1, '-1', '=A1', ' @x', '\t=1', 'a,"b"\n', undefined])).toBe(
      `-1,"'-1","'=A1","' @x","'\t=1","a,""b""\n",\r\n`,
    );
  });

  it('keeps any text in one field, whole', () => {
    fc.assert(
      fc.property(fc.array(fc.string({ unit: fc.constantFrom(...'=+-@",\r\n\ta ') })), (texts) => {
        const fields = [...csvLine(texts).matchAll(/"((?:[^"]|"")*)"(?:,|\r\n$)/gy)].map(([, text]) =>
          text.replaceAll('""', '"'),
        );
        expect(fields.map((field) => field.replace(/^'/, ''))).toEqual(texts);
        expect(fields.filter((field) => /^\s*[=+@-]/.test(field))).toEqual([]);
      }),
      SEEDED,
    );
  });
});

it('never rounds a failure away', () => {
  expect([formatShare(999_999, 1e6), formatShare(1, 1e6), formatShare(5, 5), formatShare(0, 0)]).toEqual([
    '99.9%',
    '0.1%',
    '100%',
    '–',
  ]);
});
