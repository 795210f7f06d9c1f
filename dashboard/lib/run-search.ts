// The search of runs: `branch:main target:"my target" failing:>0`, and free words for the names of cases.
import type { RunFilter } from '../../shared/model/api/runs';
import { COUNT_FILTER, countRangeOf } from '../../shared/model/count-filter';
import { foldCase } from '../../shared/model/search';
import type { Completion } from '../components/search-box';

const MAX_COMPLETIONS = 12;
const TYPES = ['postsubmit', 'presubmit', 'local'];

type Filter = RunFilter & { category?: string };

export interface SearchKey {
  field: keyof Filter;
  /** The API's value, or undefined when the text is not what `expected` says. */
  read?(text: string): string | undefined;
  /** The one value that stands for two terms of this key, if there is one. */
  combine?(first: string, second: string): string | undefined;
  expected?: string;
  examples?: string[];
}

const COUNT = {
  read: (text: string) => COUNT_FILTER.exec(text.replace(/\s/g, '').replace('-', '..'))?.[0],
  combine(first: string, second: string) {
    const [left, right] = [countRangeOf(first), countRangeOf(second)];
    const [min, max] = [Math.max(left.min, right.min), Math.min(left.max, right.max)];
    if (min > max) return undefined;
    return max === Infinity ? `>=${min}` : `${min}..${max}`;
  },
  expected: 'a count such as 3, >0, <=10 or 1..5',
  examples: ['>0', '0'],
};

/** A day is the viewer's, as are the times on the page. */
const dayAt = (time: string) => ({
  read: (text: string) =>
    new Date(text).toJSON()?.slice(0, 10) === text ? new Date(`${text}T${time}`).toJSON() : undefined,
  expected: 'a day such as 2026-03-07',
});

export const RUN_KEYS = new Map<string, SearchKey>([
  ['branch', { field: 'branch' }],
  ['target', { field: 'target' }],
  ['abi', { field: 'abi' }],
  ['suite', { field: 'suite' }],
  ['brand', { field: 'brand' }],
  ['keys', { field: 'keys' }],
  ['product', { field: 'product' }],
  ['build', { field: 'build' }],
  ['testbuild', { field: 'testBuild' }],
  ['host', { field: 'host' }],
  ['serial', { field: 'serial' }],
  [
    'type',
    {
      field: 'type',
      read: (text) => TYPES.find((type) => type === text.toLowerCase()),
      expected: 'postsubmit, presubmit or local',
      examples: TYPES,
    },
  ],
  ['failing', { field: 'failCount', ...COUNT }],
  ['passing', { field: 'passCount', ...COUNT }],
  ['from', { field: 'from', ...dayAt('00:00:00') }],
  ['to', { field: 'to', ...dayAt('23:59:59.999') }],
]);

export const PLAN_KEYS = new Map([...RUN_KEYS].filter(([key]) => !['abi', 'failing', 'passing'].includes(key))).set(
  'category',
  { field: 'category', examples: ['TOT', 'OTA', 'SIGNED', 'PRESUBMIT', 'MANUAL'] },
);

/** In quotes, a quote is doubled. One that is still open runs to the end, as it does while it is being typed. */
const QUOTED = '"((?:[^"]|"")*)"?';
/** A comparison may stand apart from its number. */
const UNQUOTED = String.raw`((?:[<>=]+\s+(?=\d))?\S+)`;
const quote = (value: string) => (/[\s"]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);

function termsOf(text: string, keys: typeof RUN_KEYS) {
  const names = [...keys.keys()].join('|');
  // Spaces may follow the colon, but the next key is never a value.
  const term = String.raw`(${names}):(?:(?:\s+(?!(?:${names}):))?(?:${QUOTED}|${UNQUOTED}))?`;
  const matches = text.matchAll(new RegExp(String.raw`${term}|(?:[a-z]+:)?${QUOTED}|\S+`, 'gi'));
  return [...matches].map(({ 0: whole, 1: prefix = '', 2: quoted, 3: unquoted = '', index }) => {
    const name = prefix.toLowerCase();
    const value = quoted?.replaceAll('""', '"') ?? unquoted;
    return { whole, index, name, key: keys.get(name), value, isQuoted: quoted !== undefined };
  });
}

export type KnownValues = Partial<Record<keyof Filter, readonly string[]>>;

export interface SearchRules {
  keys?: typeof RUN_KEYS;
  /** The values of recent runs, to which a partial value is completed. */
  values?: KnownValues;
  /** For a list that has no cases for words to search. */
  wordsAreBuilds?: boolean;
}

export interface RunSearch {
  filter: Filter;
  /** What is left for the names of cases, which often hold colons of their own. */
  words: string;
  /** A sentence for each term that was not taken as it was typed. */
  faults: string[];
}

export function parseRunSearch(
  text: string,
  { keys = RUN_KEYS, values = {}, wordsAreBuilds }: SearchRules = {},
): RunSearch {
  const filter: Partial<Record<keyof Filter, string>> = {};
  const [words, faults]: [string[], string[]] = [[], []];
  const lastTerms = new Map<string, string>();
  const terms = termsOf(text, keys).map((term) =>
    !term.key && wordsAreBuilds && !term.whole.includes(':') ? asBuildTerm(term.whole, keys, values) : term,
  );
  for (const { whole, name, key, value, isQuoted } of terms) {
    if (!key) words.push(whole);
    if (!key || value === '') continue;
    let read = key.read ? key.read(value) : value;
    if (read === undefined) {
      faults.push(`${whole} is left out: ${name}: takes ${key.expected}.`);
      continue;
    }
    const meant = isQuoted ? [] : completionsOf(value, values[key.field]);
    if (meant.length === 1) faults.push(`${whole} is read as ${name}:${quote((read = meant[0]!))}.`);
    if (meant.length > 1)
      faults.push(`${whole} could be ${meant.slice(0, MAX_COMPLETIONS).map(quote).join(' or ')}: type more of it.`);

    const earlier = filter[key.field] ?? read;
    const both = earlier === read ? read : key.combine?.(earlier, read);
    if (both === undefined) faults.push(`${lastTerms.get(name)} is left out: it contradicts ${whole}.`);
    filter[key.field] = both ?? read;
    lastTerms.set(name, whole);
  }
  return { filter: filter as Filter, words: words.join(' '), faults };
}

/** A device's build, unless only a test suite is known to have one of this ID. */
function asBuildTerm(word: string, keys: typeof RUN_KEYS, { build = [], testBuild = [] }: KnownValues) {
  const name = testBuild.includes(word) && !build.includes(word) ? 'testbuild' : 'build';
  return { ...termsOf(`${name}:${word}`, keys)[0]!, whole: word };
}

const holds = (text: string, part: string) => foldCase(text).includes(foldCase(part));

/** The known values of which `value` is only a part. A number is always whole: build 12 is not build 112. */
function completionsOf(value: string, known: readonly string[] = []): string[] {
  return known.includes(value) || /^\d+$/.test(value) ? [] : known.filter((each) => holds(each, value));
}

/** Ways to finish the last term: a key, or one of its values. */
export function completeRunSearch(text: string, values: KnownValues, keys = RUN_KEYS): Completion[] {
  const last = termsOf(text, keys).find(({ whole, index }) => index + whole.length === text.length);
  const before = text.slice(0, last?.index);
  if (!last?.key) {
    const typed = last?.whole.toLowerCase() ?? '';
    return [...keys.keys()]
      .filter((name) => name.startsWith(typed))
      .map((name) => ({ label: `${name}:`, text: `${before}${name}:` }));
  }
  return (last.key.examples ?? values[last.key.field] ?? [])
    .filter((value) => value !== '' && holds(value, last.value))
    .slice(0, MAX_COMPLETIONS)
    .map((value) => ({ label: value, text: `${before}${last.name}:${quote(value)} ` }));
}

const VARIANT_FIELDS: (keyof Filter | undefined)[] = ['branch', 'target', 'abi', 'suite', 'brand', 'keys', 'product'];

/** What a filter says of the variant, in a form that can be compared. Empty if nothing. */
export function variantTermsOf(filter: Filter): string {
  return VARIANT_FIELDS.flatMap((field) => (filter[field!] === undefined ? [] : `${field}:${filter[field!]}`)).join(
    ' ',
  );
}

/** For when a variant is picked by other means, which the terms would contradict. */
export function withoutVariantTerms(text: string): string {
  const terms = termsOf(text, RUN_KEYS).filter(({ key }) => !VARIANT_FIELDS.includes(key?.field));
  return terms.map(({ whole }) => whole).join(' ');
}
