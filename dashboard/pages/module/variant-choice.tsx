import { getFilterValues } from '../../../shared/model/api/history';
import type { VariantSummary } from '../../../shared/model/api/tests';
import { qualifierAmong, type RunType, variantKey, type Variant } from '../../../shared/model/run';
import { Badge } from '../../components/badges';
import { centerInRow, Select } from '../../components/controls';
import { useApi } from '../../lib/api';
import { formatCount, formatVariant } from '../../lib/format';
import { navigate, useParam, withParams } from '../../lib/location';
import { withoutVariantTerms } from '../../lib/run-search';
import { splitShared } from './labels';

/** More are easier to find in a menu. */
const MAX_CHIPS = 8;

/** A variant that is counted has its standing in place of `types`. */
function onlyTypes({ types }: { types?: RunType[] }): string | undefined {
  return types && !types.includes('postsubmit') ? `${types.join(' and ')} only` : undefined;
}

export function VariantChoice({
  module,
  current,
  standings,
}: {
  module: string;
  current?: Variant;
  standings: VariantSummary[];
}) {
  const recent = useApi(getFilterValues, { query: { module } }).data?.variants ?? [];
  const [[text], [chosen]] = [useParam('q'), useParam('variant')];
  const variants = new Map<string, Variant & Partial<VariantSummary> & { types?: RunType[] }>(
    [...(current ? [current] : []), ...recent, ...standings].map((each) => [variantKey(each), each]),
  );
  const qualify = qualifierAmong([...variants.values()]);
  const choices = [...variants]
    .map(([key, each]) => [key, qualify(each)] as const)
    .sort(([left], [right]) => left.localeCompare(right));
  const currentKey = current ? variantKey(current) : chosen;
  const pathOf = (variant: string) => withParams({ variant, cursor: undefined, q: withoutVariantTerms(text) });

  const options = choices.map(([value, each]) => ({
    value,
    label:
      formatVariant(each) +
      (each.failCount ? ` (${formatCount(each.failCount)} broken)` : '') +
      (onlyTypes(each) ? ` (${onlyTypes(each)})` : ''),
  }));
  const { shared, labels } = splitShared(choices.map(([, each]) => formatVariant(each)));
  const hasChips = choices.length <= MAX_CHIPS;
  return (
    <>
      <div className={hasChips ? 'only-narrow' : undefined}>
        <Select
          label="Variant"
          value={currentKey}
          options={variants.has(currentKey) ? options : [{ value: '', label: 'Choose a variant' }, ...options]}
          onChange={(key) => navigate(pathOf(key))}
        />
      </div>
      {hasChips && (
        <nav className="variant-chips not-narrow" aria-label="Variants">
          {shared && <span className="muted">{shared}</span>}
          {choices.map(([key, each], at) => (
            <a
              key={key}
              className="chip"
              href={pathOf(key)}
              title={formatVariant(each)}
              ref={key === currentKey ? centerInRow : undefined}
              aria-current={key === currentKey}
            >
              <span className="clip">{labels[at]}</span>
              {onlyTypes(each) && <Badge>{onlyTypes(each)}</Badge>}
              {each.retired ? (
                <Badge>retired</Badge>
              ) : (
                Boolean(each.failCount) && <Badge tone="bad">{formatCount(each.failCount!)} broken</Badge>
              )}
            </a>
          ))}
        </nav>
      )}
    </>
  );
}
