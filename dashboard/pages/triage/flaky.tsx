import { acrossAbis } from '../../../shared/model/abis';
import { listFlakyCases, type FlakyCase } from '../../../shared/model/api/breakages';
import { variantKey } from '../../../shared/model/run';
import { AllClear } from '../../components/all-clear';
import { Badge } from '../../components/badges';
import { CaseCell, MODULE_COLUMN, variantColumns } from '../../components/columns';
import { SearchBox } from '../../components/search-box';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { useAll } from '../../lib/api';
import { formatShare } from '../../lib/format';
import { useParam, useScope } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { searchItems } from '../../lib/search';
import { TriageFrame } from './frame';

const COLUMNS: Column<FlakyCase>[] = [
  {
    header: 'Case',
    wide: true,
    value: (row) => row.case,
    cell: (row) => <CaseCell name={row.case} href={pagePaths.case(row.module, row.case)} />,
  },
  MODULE_COLUMN,
  ...variantColumns((row: FlakyCase) => row),
  {
    header: 'Flake rate',
    value: (row) => row.flakeRate,
    cell: ({ flakeRate, rise }) => (
      <>
        <span className="rate-bar not-narrow">
          <i style={{ width: `${100 * flakeRate}%` }} />
        </span>
        {formatShare(flakeRate, 1)}{' '}
        {rise && (
          <Badge tone="bad" title={`From ${formatShare(rise.from, 1)} to ${formatShare(rise.to, 1)}`}>
            rising
          </Badge>
        )}
      </>
    ),
  },
  { header: 'Flakes', numeric: true, hide: 'narrow', value: (row) => row.flakes },
  { header: 'Verdicts', numeric: true, hide: 'narrow', value: (row) => row.verdicts },
];

export default function FlakyPage() {
  const [search, setSearch] = useParam('q', { replace: true });
  const cases = useAll(listFlakyCases, { query: useScope() });
  return (
    <TriageFrame>
      <Loaded query={cases}>
        {(rows) => (
          <Table
            title="Flakiest cases"
            tools={<SearchBox label="Search these cases" value={search} onChange={setSearch} />}
            rows={searchItems(rows, search, (row) => `${row.module} ${row.case}`)}
            fold={(all) => acrossAbis(all, (row) => `${row.module} ${row.case}`)}
            columns={COLUMNS}
            rowKey={(row) => JSON.stringify([row.module, variantKey(row), row.case])}
            empty={
              search ? (
                <Empty title="None of the flakiest cases matches" />
              ) : (
                <AllClear title="No case has a flaky record" />
              )
            }
          />
        )}
      </Loaded>
    </TriageFrame>
  );
}
