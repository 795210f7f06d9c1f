import { QueueOrder, type QueueFilter } from '../../../shared/model/api/triage';
import { Select } from '../../components/controls';
import { useOwnerNames } from '../../components/owner-input';
import { navigate, useChoice, useParam, useScope, withParams } from '../../lib/location';

const AGES = {
  day: { label: 'Under a day old', filter: { maxDays: 1 } },
  week: { label: 'Under a week old', filter: { maxDays: 7 } },
  older: { label: 'Over a week old', filter: { minDays: 7 } },
  stale: { label: 'Over a month old', filter: { minDays: 30 } },
};
const SIZES = ['2', '10', '100'];
const ORDER_LABELS = { size: 'Largest first', newest: 'Newest first', oldest: 'Oldest first' };

/** The filters live in the address, so that a team can keep a link to its own queue. */
export function useQueueFilter() {
  const age = useChoice('age', Object.keys(AGES) as (keyof typeof AGES)[]);
  const size = useChoice('size', SIZES);
  const filter: Partial<QueueFilter> = {
    ...useScope(),
    owner: useParam('owner')[0] || undefined,
    whose: useChoice('whose', ['mine', 'unowned']),
    order: useChoice('order', QueueOrder.options),
    minCases: size ? Number(size) : undefined,
    ...(age && AGES[age].filter),
  };
  return { filter, age, size, isNarrowed: Boolean(filter.owner ?? filter.whose ?? age ?? size) };
}

export function QueueFilters() {
  const { filter, age = '', size = '' } = useQueueFilter();
  const owners = new Set([...useOwnerNames(), ...(filter.owner ? [filter.owner] : [])]);
  const set = (name: string) => (value: string) => navigate(withParams({ [name]: value }));
  // An owner may be called "mine", so owners' values have a prefix.
  const chooseOwner = (value: string) =>
    navigate(withParams(value.startsWith(':') ? { owner: value.slice(1), whose: '' } : { owner: '', whose: value }));
  return (
    <>
      <Select
        label="Whose"
        value={filter.owner ? `:${filter.owner}` : (filter.whose ?? '')}
        options={[
          { value: '', label: 'Every owner' },
          { value: 'mine', label: 'Mine' },
          { value: 'unowned', label: 'Unowned' },
          ...[...owners].map((name) => ({ value: `:${name}`, label: name })),
        ]}
        onChange={chooseOwner}
      />
      <Select
        label="Age"
        value={age}
        options={[
          { value: '', label: 'Any age' },
          ...Object.entries(AGES).map(([value, { label }]) => ({ value, label })),
        ]}
        onChange={set('age')}
      />
      <Select
        label="Size"
        value={size}
        options={[
          { value: '', label: 'Any size' },
          ...SIZES.map((value) => ({ value, label: `${value} cases or more` })),
        ]}
        onChange={set('size')}
      />
      <Select
        label="Order"
        value={filter.order ?? 'size'}
        options={QueueOrder.options.map((value) => ({ value, label: ORDER_LABELS[value] }))}
        onChange={set('order')}
      />
    </>
  );
}
