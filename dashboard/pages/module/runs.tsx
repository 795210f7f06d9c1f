import { listRuns, type RunSummary } from '../../../shared/model/api/runs';
import { COUNT_COLUMNS, timeColumn, variantColumns } from '../../components/columns';
import { ModuleFrame } from '../../components/module-frame';
import { RunLink } from '../../components/run-link';
import { RunSearchBox, SearchFaults, useRunSearch } from '../../components/run-search-box';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { usePages } from '../../lib/api';
import { durationOf, formatShare } from '../../lib/format';
import { pagePaths } from '../../lib/paths';

const COLUMNS: Column<RunSummary>[] = [
  {
    header: 'Build',
    wide: true,
    value: (run) => run.build,
    cell: (run) => <RunLink run={run} href={pagePaths.run(run.module, run.id)} />,
  },
  { header: 'Type', hide: 'always', value: (run) => run.type },
  { ...timeColumn('Started', (run: RunSummary) => run.startedAt), hide: 'narrow' },
  ...variantColumns((run: RunSummary) => run),
  { header: 'Host', hide: 'narrow', value: (run) => run.host },
  { header: 'Test build', hide: 'always', value: (run) => run.testBuild },
  { header: 'Duration', numeric: true, hide: 'narrow', value: durationOf },
  ...COUNT_COLUMNS,
];

const COVERAGE_COLUMNS: Column<RunSummary>[] = [
  {
    header: 'Lines',
    numeric: true,
    hide: 'narrow',
    value: ({ coverage }) => coverage && formatShare(coverage.covered, coverage.lines),
  },
  {
    header: 'APIs',
    numeric: true,
    hide: 'narrow',
    value: ({ apiCoverage }) => apiCoverage && formatShare(apiCoverage.covered, apiCoverage.apis),
  },
];

export default function RunsPage({ module }: { module: string }) {
  const { filter, faults, isReady } = useRunSearch({ module }, { wordsAreBuilds: true });
  const runs = usePages(listRuns, { params: { module }, query: filter }, { enabled: isReady, keepPrevious: true });
  return (
    <ModuleFrame module={module}>
      <Loaded query={runs}>
        {(rows) => (
          <Table
            title="Runs"
            tools={<RunSearchBox scope={{ module }} placeholder="A build, or branch:main failing:>0" />}
            notice={<SearchFaults faults={faults} />}
            rows={rows}
            pages={runs}
            columns={[...COLUMNS, ...COVERAGE_COLUMNS.filter((column) => rows.some(column.value!))]}
            rowKey={(run) => run.id}
            empty={<Empty title="No run matches" />}
          />
        )}
      </Loaded>
    </ModuleFrame>
  );
}
