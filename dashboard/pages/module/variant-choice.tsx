import { getFilterValues } from '../../../shared/model/api/history';
import type { VariantSummary } from '../../../shared/model/api/tests';
import { variantKey, type Variant } from '../../../shared/model/run';
import { Badge } from '../../components/badges';
import { centerInRow, Select } from '../../components/controls';
import { useApi } from '../../lib/api';
import { formatCount, formatVariant } from '../../lib/format';
import { navigate, useParam, withParams } from '../../lib/location';
import { withoutVariantTerms } from '../../lib/run-search';
import { splitShared } from './labels';

/** More are easier to find in a menu. */
const MAX_CHIPS = 8;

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
  const variants = new Map<string, Variant & Partial<VariantSummary>>(
    [...(current ? [current] : []), ...recent, ...standings].map((each) => [variantKey(each), each]),
  );
  const choices = [...variants].sort(([left], [right]) => left.localeCompare(right));
  const currentKey = current ? variantKey(current) : chosen;
  const pathOf = (variant: string) => withParams({ variant, cursor: undefined, q: withoutVariantTerms(text) });

  const options = choices.map(([value, each]) => ({
    value,
    label: formatVariant(each) + (each.failCount ? ` (${formatCount(each.failCount)} broken)` : ''),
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
