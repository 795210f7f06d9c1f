import type { ReactNode } from 'react';
import { listMeasuredTests, type MeasuredTest } from '../../shared/model/api/performance';
import { SearchBox } from './search-box';
import { Empty, Loaded } from './states';
import { Table, type Column } from './table';
import { useAll } from '../lib/api';
import { useParam } from '../lib/location';
import { searchItems } from '../lib/search';

interface MeasuredModulesProps {
  has: 'performance' | 'coverage';
  pathOf(module: string): string;
  columns: Column<MeasuredTest>[];
  /** The lowest comes first. */
  rank(test: MeasuredTest): number;
  empty: ReactNode;
}

export function MeasuredModules({ has, pathOf, columns, rank, empty }: MeasuredModulesProps) {
  const tests = useAll(listMeasuredTests, { query: { has } });
  const [search, setSearch] = useParam('q', { replace: true });
  const name: Column<MeasuredTest> = {
    header: 'Module',
    wide: true,
    value: (test) => test.name,
    cell: (test) => (
      <a className="plain strong" href={pathOf(test.name)}>
        {test.name}
      </a>
    ),
  };
  return (
    <Loaded query={tests}>
      {(all) => (
        <Table
          title="Modules"
          tools={all.length > 0 && <SearchBox label="Search modules" value={search} onChange={setSearch} />}
          rows={searchItems(all, search, (test) => test.name).sort((left, right) => rank(left) - rank(right))}
          columns={[name, ...columns]}
          rowKey={(test) => test.name}
          empty={all.length === 0 ? empty : <Empty title="No module matches" />}
        />
      )}
    </Loaded>
  );
}
