// The search of runs: `branch:main target:"my target" failing:>0`, and free words for the names of cases.
import type { RunFilter } from '../../shared/model/api/runs';
import { foldCase } from '../../shared/model/search';
import type { Completion } from '../components/search-box';

const MAX_COMPLETIONS = 12;
const TYPES = ['postsubmit', 'presubmit', 'local'];

type Filter = RunFilter & { category?: string };

export interface SearchKey {
  field: keyof Filter;
  /** The API's value, or undefined when the text is not what `expected` says. */
  read?(text: string): string | undefined;
  expected?: string;
  examples?: string[];
}

const COUNT = {
  read: (text: string) => /^([<>]=?|=)?\d{1,15}$/.exec(text)?.[0],
  expected: 'a count such as 3, >0 or <=10',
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
const TERM = /(?:([a-z]+):)?(?:"((?:[^"]|"")*)"?|(\S+))/gi;
const quote = (value: string) => (/[\s"]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);

function termsOf(text: string, keys: typeof RUN_KEYS) {
  return [...text.matchAll(TERM)].map(({ 0: whole, 1: prefix, 2: quoted, 3: bare, index }) => {
    // `branch:` alone matches as a bare word.
    const name = (prefix ?? /^([a-z]+):$/i.exec(whole)?.[1] ?? '').toLowerCase();
    return { whole, index, name, key: keys.get(name), value: prefix ? (quoted?.replaceAll('""', '"') ?? bare!) : '' };
  });
}

export interface RunSearch {
  filter: Filter;
  /** What is left for the names of cases, which often hold colons of their own. */
  words: string;
  /** A sentence for each term that was left out. */
  faults: string[];
}

export function parseRunSearch(text: string, keys = RUN_KEYS): RunSearch {
  const filter: Partial<Record<keyof Filter, string>> = {};
  const [words, faults]: [string[], string[]] = [[], []];
  const lastTerms = new Map<string, string>();
  for (const { whole, name, key, value } of termsOf(text, keys)) {
    if (!key) words.push(whole);
    else if (value !== '') {
      const read = key.read ? key.read(value) : value;
      if (read === undefined) faults.push(`${whole} is left out: ${name}: takes ${key.expected}.`);
      else {
        if ((filter[key.field] ?? read) !== read)
          faults.push(`${lastTerms.get(name)} is left out: only the last ${name}: counts.`);
        filter[key.field] = read;
        lastTerms.set(name, whole);
      }
    }
  }
  return { filter: filter as Filter, words: words.join(' '), faults };
}

export type KnownValues = Partial<Record<keyof Filter, readonly string[]>>;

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
    .filter((value) => value !== '' && foldCase(value).includes(foldCase(last.value)))
    .slice(0, MAX_COMPLETIONS)
    .map((value) => ({ label: value, text: `${before}${last.name}:${quote(value)} ` }));
}

const VARIANT_FIELDS: (keyof Filter | undefined)[] = ['branch', 'target', 'abi', 'suite', 'brand', 'keys', 'product'];

export function namesVariant(filter: Filter): boolean {
  return VARIANT_FIELDS.some((field) => filter[field!] !== undefined);
}

/** For when a variant is picked by other means, which the terms would contradict. */
export function withoutVariantTerms(text: string): string {
  const terms = termsOf(text, RUN_KEYS).filter(({ key }) => !VARIANT_FIELDS.includes(key?.field));
  return terms.map(({ whole }) => whole).join(' ');
}
