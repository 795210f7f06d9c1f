import { useId, type FormEvent } from 'react';
import { baseReferenceOf, listBuilds, referenceOf, type CompareQuery } from '../../../shared/model/api/compare';
import { Field } from '../../components/controls';
import { Card } from '../../components/page';
import { useApi } from '../../lib/api';
import { formatTime } from '../../lib/format';
import { navigate } from '../../lib/location';
import { pagePaths } from '../../lib/paths';

const FILTERS = [
  ['module', 'Module'],
  ['branch', 'Branch'],
  ['target', 'Target'],
  ['abi', 'ABI'],
  ['suite', 'Suite'],
  ['brand', 'Brand'],
  ['keys', 'Keys'],
  ['baseBranch', "Base's branch"],
  ['baseTarget', "Base's target"],
] as const;

export const FIELDS = ['head', 'base', ...FILTERS.map(([field]) => field)];

/** The head and base as they were typed, in the form that the API takes. */
export function referencesOf({ head = '', base = '' }: { head?: string; base?: string }) {
  return {
    head: head.trim() ? referenceOf(head.trim()) : undefined,
    base: base.trim() ? baseReferenceOf(base.trim()) : undefined,
  };
}

const textOf = (reference?: string) => reference?.replace(/^build:/, '');

function submit(event: FormEvent<HTMLFormElement>) {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>;
  navigate(pagePaths.compare({ ...fields, ...referencesOf(fields) }));
}

/** Newest first, each once. */
export function useRecentBuilds({ module, branch, target }: Partial<CompareQuery>) {
  const builds = useApi(listBuilds, { query: { module, branch, target } }).data?.items ?? [];
  return [...new Map(builds.map((each) => [each.build, each])).values()];
}

export function CompareForm({ query }: { query: Partial<CompareQuery> }) {
  const builds = useRecentBuilds(query);
  const listId = useId();
  return (
    <Card>
      <form className="compare-form" onSubmit={submit}>
        <Field label="Base build">
          <input
            name="base"
            list={listId}
            autoComplete="off"
            placeholder="The build before"
            defaultValue={textOf(query.base)}
          />
        </Field>
        <Field label="Head build">
          <input
            name="head"
            list={listId}
            autoComplete="off"
            required
            placeholder="Type or pick a build"
            defaultValue={textOf(query.head)}
          />
        </Field>
        <button className="button primary">Compare</button>
        <details open={FILTERS.some(([field]) => query[field])}>
          <summary>Only some modules or variants</summary>
          <div className="compare-form">
            {FILTERS.map(([field, label]) => (
              <Field key={field} label={label}>
                <input
                  name={field}
                  placeholder={field.startsWith('base') ? "The head's" : 'Any'}
                  defaultValue={query[field]}
                />
              </Field>
            ))}
          </div>
        </details>
        <datalist id={listId}>
          {builds.map((each) => (
            <option
              key={each.build}
              value={each.build}
              label={[each.branch, each.type, formatTime(each.startedAt)].filter(Boolean).join(' · ')}
            />
          ))}
        </datalist>
      </form>
    </Card>
  );
}
