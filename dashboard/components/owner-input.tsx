import { useId, type ComponentProps } from 'react';
import { getOwners } from '../../shared/model/api/owners';
import { useApi } from '../lib/api';

export function useOwnerNames(): string[] {
  return useApi(getOwners).data?.owners.map(({ name }) => name) ?? [];
}

/** Suggests the owners that there are, and takes any other name too. */
export function OwnerInput(props: ComponentProps<'input'>) {
  const listId = useId();
  return (
    <>
      <input name="owner" list={listId} maxLength={100} autoComplete="off" {...props} />
      <datalist id={listId}>
        {useOwnerNames().map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
