import { getFilterValues } from '../../shared/model/api/history';
import { useApi } from '../lib/api';
import { navigate, useParam, withParams } from '../lib/location';
import { completeRunSearch, parseRunSearch, variantTermsOf, type RUN_KEYS, type SearchRules } from '../lib/run-search';
import { SearchBox } from './search-box';
import { Notice } from './states';

type Scope = { module?: string; plan?: string };

/** The search in the parameter `q`. Ask for nothing until it `isReady`, since a value may yet be completed. */
export function useRunSearch(scope: Scope, rules: Omit<SearchRules, 'values'> = {}) {
  const [text] = useParam('q');
  const values = useApi(getFilterValues, { query: scope });
  const { filter, words, faults } = parseRunSearch(text, { ...rules, values: values.data });
  if (words && rules.wordsAreBuilds) faults.push(`${words} is left out: this list has no such term.`);
  return { filter, words, faults, values: values.data, isReady: text === '' || !values.isPending };
}

interface RunSearchBoxProps {
  /** Whose values it completes. */
  scope: Scope;
  placeholder: string;
  keys?: typeof RUN_KEYS;
}

/** Keeps its text in the parameter `q`. */
export function RunSearchBox({ scope, placeholder, keys }: RunSearchBoxProps) {
  const [text] = useParam('q');
  const values = useApi(getFilterValues, { query: scope }).data ?? {};
  function setText(q: string) {
    const [before, after] = [parseRunSearch(text, { keys }).filter, parseRunSearch(q, { keys }).filter];
    const changes: Record<string, string | undefined> = { q };
    // Other terms choose other runs, which may be newer than the page that is shown. Words only choose rows.
    if (JSON.stringify(before) !== JSON.stringify(after)) changes.cursor = undefined;
    // Only a term that names a variant leads away from the one that is shown.
    if (!['', variantTermsOf(before)].includes(variantTermsOf(after))) changes.variant = undefined;
    navigate(withParams(changes), { replace: true });
  }
  return (
    <SearchBox
      label="Search"
      placeholder={placeholder}
      value={text}
      onChange={setText}
      complete={(draft) => completeRunSearch(draft, values, keys)}
    />
  );
}

export function SearchFaults({ faults }: { faults: string[] }) {
  return faults.length > 0 && <Notice tone="warn">{faults.join(' ')}</Notice>;
}
