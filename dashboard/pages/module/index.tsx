import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { Grid } from '../../../shared/model/api/history';
import type { RunSummary } from '../../../shared/model/api/runs';

import { Badge, CountBar, countsByVerdict, VerdictBadge, VERDICTS_WORST_FIRST } from '../../components/badges';
import { CsvButton, Tabs } from '../../components/controls';
import { ModuleFrame } from '../../components/module-frame';
import { RunSearchBox, SearchFaults } from '../../components/run-search-box';
import { Empty, Loaded } from '../../components/states';
import { Time } from '../../components/text';
import { formatBuild, formatCount, plural } from '../../lib/format';
import { withParams } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { CaseGrid } from './grid';
import { exportGrid, useGrid, type GridRequest } from './use-grid';
import { VariantChoice } from './variant-choice';
import './module.css';

export default function ModulePage({ module }: { module: string }) {
  const { grid, request, faults, values, standings, canChooseType } = useGrid(module);
  const newest = grid.data?.runs[0];
  return (
    <ModuleFrame module={module} actions={newest && <NewestRun run={newest} runs={grid.data!.runs} />}>
      <Loaded query={grid}>
        {(data) => (
          <>
            <VariantChoice module={module} current={data.variant} standings={standings} />
            <section className="card" aria-label="Grid">
              <div className="card-head">
                <RunSearchBox scope={{ module }} placeholder="Case names, or branch:main target:heron failing:>0" />
                <Tools
                  isCurrent={!grid.isPlaceholderData}
                  grid={data}
                  request={request}
                  canChooseType={canChooseType}
                />
              </div>
              <SearchFaults faults={faults} />
              {data.rowCount === 0 ? (
                <Empty title={whyEmpty(data, request)}>
                  <WiderSearch grid={data} request={request} builds={values?.build} />
                </Empty>
              ) : (
                <>
                  <CaseGrid module={module} grid={data} request={request} isCurrent={!grid.isPlaceholderData} />
                  <Foot grid={data} />
                </>
              )}
            </section>
          </>
        )}
      </Loaded>
    </ModuleFrame>
  );
}

function whyEmpty(grid: Grid, { query }: GridRequest): string {
  if (grid.runs.length === 0)
    return `No ${query?.type ? `${query.type} ` : ''}run matches${query?.variant ? ' on this variant' : ''}`;
  return query?.search ? 'No case matches' : 'These runs have no cases';
}

/** A way on from an empty grid, where the search suggests one. */
function WiderSearch({ grid, request: { query }, builds }: { grid: Grid; request: GridRequest; builds?: string[] }) {
  if (grid.runs.length === 0)
    return query?.variant && <a href={withParams({ variant: undefined })}>Look on every variant</a>;
  const word = query?.search ?? '';
  return (
    word &&
    builds?.includes(word) && <a href={withParams({ q: `build:${word}`, cursor: undefined })}>Show build {word}</a>
  );
}

interface ToolsProps {
  grid: Grid;
  request: GridRequest;
  isCurrent: boolean;
  canChooseType: boolean;
}

function Tools({ grid, request, isCurrent, canChooseType }: ToolsProps) {
  const { type, cursor } = request.query ?? {};
  const types = [
    { label: 'Postsubmit', href: withParams({ runs: undefined, cursor: undefined }), current: type !== undefined },
    { label: 'All runs', href: withParams({ runs: 'all', cursor: undefined }), current: type === undefined },
  ];
  return (
    <div className="card-tools">
      {canChooseType && <Tabs pills label="Types of run" tabs={types} />}
      {cursor && (
        <a className="button" href={withParams({ cursor: undefined })}>
          <ChevronLeft />
          Newest
        </a>
      )}
      {grid.nextCursor && (
        <a className="button" href={withParams({ cursor: grid.nextCursor })}>
          Older
          <ChevronRight />
        </a>
      )}
      {grid.rowCount > 0 && <CsvButton name="Grid" rows={() => exportGrid(request, isCurrent ? grid : undefined)} />}
    </div>
  );
}

function Foot({ grid: { rowCount, runs, failingRowCount, unsteadyRowCount } }: { grid: Grid }) {
  return (
    <div className="grid-foot">
      <span role="status">
        {plural(rowCount, 'case')} in {plural(runs.length, 'run')}: {formatCount(failingRowCount)} failing,{' '}
        {formatCount(unsteadyRowCount)} that failed earlier
      </span>
      <span className="row" aria-hidden>
        {runs.some((run) => run.type !== 'postsubmit') && <i className="legend-item">presubmit or local</i>}
        {VERDICTS_WORST_FIRST.map((verdict) => (
          <span key={verdict} className="legend-item">
            <span className={`mark ${verdict}`} />
            {verdict}
          </span>
        ))}
      </span>
    </div>
  );
}

function NewestRun({ run, runs }: { run: RunSummary; runs: RunSummary[] }) {
  const counts = countsByVerdict(run);
  // A green shard, or a run with only measurements, must not pass for a green build.
  const isOfBuild = ({ build, testBuild }: RunSummary) =>
    Boolean(build || testBuild) && build === run.build && testBuild === run.testBuild;
  const failedRuns = run.failCount > 0 ? 0 : runs.filter((each) => isOfBuild(each) && each.failCount > 0).length;
  return (
    <section className="newest-run" aria-label="Newest run">
      <div className="row">
        <span className="grow muted">
          Newest run shown:{' '}
          <a className="strong wrap" href={pagePaths.run(run.module, run.id)}>
            {formatBuild(run.build)}
          </a>
          , <Time iso={run.startedAt} relative />
        </span>
        {failedRuns > 0 && <Badge tone="warn">{plural(failedRuns, 'other run')} of this build failed</Badge>}
        {run.incomplete && <VerdictBadge verdict="incomplete" />}
        {VERDICTS_WORST_FIRST.filter((verdict) => counts[verdict] > 0).map((verdict) => (
          <VerdictBadge key={verdict} verdict={verdict}>
            {formatCount(counts[verdict])} {verdict}
          </VerdictBadge>
        ))}
      </div>
      <CountBar counts={run} />
    </section>
  );
}
