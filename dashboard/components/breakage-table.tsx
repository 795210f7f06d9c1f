import { acrossAbis } from '../../shared/model/abis';
import { listBreakages, type Breakage } from '../../shared/model/api/breakages';
import { LIMITS } from '../../shared/model/limits';
import { compareText } from '../../shared/model/lists';
import { variantKey } from '../../shared/model/run';
import { usePages } from '../lib/api';
import { useScope } from '../lib/location';
import { pagePaths } from '../lib/paths';
import { AllClear } from './all-clear';
import { BreakageBadges, MarkCaseButton, RegressionRange } from './case-standing';
import { CaseCell, variantColumns } from './columns';
import { IssueLine } from './known-issue';
import { Loaded } from './states';
import { Table, type Column } from './table';

function columnsFor(module: string): Column<Breakage>[] {
  return [
    {
      header: 'Case',
      wide: true,
      value: (row) => row.case,
      cell: (row) => (
        <>
          <CaseCell name={row.case} href={pagePaths.run(module, row.runId, row.case)} message={row.message} />
          {row.knownIssue && <IssueLine issue={row.knownIssue} />}
        </>
      ),
    },
    { header: 'Notes', extra: true, cell: (row) => <BreakageBadges breakage={row} /> },
    { header: 'Owner', hide: 'narrow', value: (row) => row.owner },
    ...variantColumns((row: Breakage) => row),
    { header: 'Broke', hide: 'narrow', cell: (row) => <RegressionRange module={module} breakage={row} /> },
    { header: 'Last passed build', hide: 'always', value: (row) => row.lastPassedBuild ?? undefined },
    { header: 'First failed build', hide: 'always', value: (row) => row.firstFailedBuild },
    { header: 'Builds', numeric: true, hide: 'narrow', value: (row) => row.failedBuilds },
    { header: 'Message', hide: 'always', value: (row) => row.message },
    {
      header: 'Known issue',
      hide: 'always',
      value: ({ knownIssue }) => knownIssue && (knownIssue.link ?? (knownIssue.note || knownIssue.id)),
    },
    {
      header: 'Actions',
      extra: true,
      cell: (row) => !row.knownIssue && <MarkCaseButton module={module} name={row.case} />,
    },
  ];
}

/** A case is shown as known only if it is on every ABI. */
function oneRowACase(rows: readonly Breakage[]): Breakage[] {
  const isKnown = (row: Breakage) => Number(Boolean(row.knownIssue));
  const ordered = rows.toSorted((left, right) => compareText(left.case, right.case) || isKnown(left) - isKnown(right));
  return acrossAbis(ordered, (row) => row.case);
}

export function BreakageTable({ title, module, cluster }: { title: string; module: string; cluster?: string }) {
  const breakages = usePages(listBreakages, {
    params: { module },
    query: { ...useScope(), cluster, limit: LIMITS.pageItems },
  });
  return (
    <Loaded query={breakages}>
      {(rows) => (
        <Table
          title={title}
          rows={rows}
          pages={breakages}
          fold={oneRowACase}
          columns={columnsFor(module)}
          rowKey={(row) => variantKey(row) + row.case}
          empty={
            <AllClear module={module} title="Nothing is broken">
              No case failed its newest postsubmit build.
            </AllClear>
          }
        />
      )}
    </Loaded>
  );
}
