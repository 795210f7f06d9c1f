import { listClusters, type Cluster } from '../../../shared/model/api/breakages';
import { literalPattern } from '../../../shared/model/api/known-issues';
import { AllClear } from '../../components/all-clear';
import { Badge, Count } from '../../components/badges';
import { LabFaultBadge } from '../../components/case-standing';
import { IssueButton } from '../../components/known-issue';
import { SearchBox } from '../../components/search-box';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { useAll } from '../../lib/api';
import { formatCount } from '../../lib/format';
import { useParam, useScope } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { searchItems } from '../../lib/search';
import { TriageFrame } from './frame';

export const NO_REASON = 'Failures without a message';

/** A reason matches anywhere in a message, so the issue keeps to the cluster's module where there is only one. */
export function MarkClusterButton({
  cluster: { reason, count, knownCount, moduleCount, example },
}: {
  cluster: Cluster;
}) {
  const module = moduleCount === 1 ? literalPattern(example.module) : undefined;
  const hasWords = /[^*]/.test(reason);
  return knownCount < count && hasWords && <IssueButton issue={{ reason, module }} />;
}

export function ClusterBadges({ cluster: { labFault, count, knownCount } }: { cluster: Cluster }) {
  return (
    <span className="strip">
      {labFault && <LabFaultBadge />}
      {knownCount > 0 && (
        <Badge tone="info">{knownCount < count ? `${formatCount(knownCount)} known` : 'known issue'}</Badge>
      )}
    </span>
  );
}

const COLUMNS: Column<Cluster>[] = [
  {
    header: 'Breakages',
    numeric: true,
    value: (row) => row.count,
    cell: (row) => <Count value={row.count} tone={row.knownCount < row.count ? 'bad' : undefined} />,
  },
  {
    header: 'Reason',
    wide: true,
    value: (row) => row.reason,
    cell: ({ id, reason, example }) => (
      <>
        <a className="plain reason" href={pagePaths.cluster(id)}>
          {reason || NO_REASON}
        </a>
        <small className="clip">
          <a href={pagePaths.run(example.module, example.runId, example.case)}>
            {example.module} › {example.case}
          </a>
        </small>
      </>
    ),
  },
  { header: 'Known', value: (row) => row.knownCount, hide: 'always' },
  { header: 'Notes', extra: true, cell: (row) => <ClusterBadges cluster={row} /> },
  { header: 'Modules', numeric: true, hide: 'narrow', value: (row) => row.moduleCount },
  { header: 'Actions', extra: true, cell: (row) => <MarkClusterButton cluster={row} /> },
];

export default function ClustersPage() {
  const [search, setSearch] = useParam('q', { replace: true });
  const clusters = useAll(listClusters, { query: useScope() });
  return (
    <TriageFrame>
      <Loaded query={clusters}>
        {(rows) => (
          <Table
            title="Failure clusters"
            tools={<SearchBox label="Search the reasons" value={search} onChange={setSearch} />}
            rows={searchItems(rows, search, (row) => row.reason)}
            columns={COLUMNS}
            rowKey={(row) => row.id}
            empty={search ? <Empty title="No reason matches" /> : <AllClear title="Nothing is broken" />}
          />
        )}
      </Loaded>
    </TriageFrame>
  );
}
