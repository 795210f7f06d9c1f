import { LayoutGrid, PackageCheck } from 'lucide-react';
import { getPlanRun, listPlanModules, type PlanInvocation, type PlanRunDetail } from '../../../shared/model/api/plans';
import { getPlanHalCoverage } from '../../../shared/model/api/coverage';
import { listPlanRunFailures } from '../../../shared/model/api/readiness';
import { buildNameOf } from '../../../shared/model/run';
import { Badge, VerdictBadge } from '../../components/badges';
import { COUNT_COLUMNS, timeColumn } from '../../components/columns';
import { CompareButton } from '../../components/compare-button';
import { Tabs } from '../../components/controls';
import { CountStats } from '../../components/count-stats';
import { DeviceTable } from '../../components/device-table';
import { FailureList, useFailureQuery } from '../../components/failure-list';
import { Card, Facts, Page, Stat, Stats } from '../../components/page';
import { SubplanButton } from '../../components/readiness';
import { SearchBox } from '../../components/search-box';
import { Empty, Loaded, Notice } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { ExternalLink, Time } from '../../components/text';
import { useApi, usePages } from '../../lib/api';
import { capitalize, durationOf, formatCount, formatShare, formatVariant } from '../../lib/format';
import { useChoice, useParam, withParams } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { consoleOf } from '../../../shared/model/tradefed-commands';
import { matrixColumns, PLAN_STATES } from './matrix';

export default function PlanRunPage(params: { id: string }) {
  const state = useChoice('state', PLAN_STATES);
  const [search, setSearch] = useParam('q', { replace: true });
  const planRun = useApi(getPlanRun, { params });
  const modules = usePages(listPlanModules, { params, query: { state, search } }, { keepPrevious: true });
  const tabs = [undefined, ...PLAN_STATES].map((each) => ({
    label: capitalize(each ?? 'all modules'),
    href: withParams({ state: each }),
    current: each === state,
  }));
  return (
    <Loaded query={planRun}>
      {(run) => (
        <Page
          title={run.build ? `${run.plan} on build ${run.build}` : run.plan}
          crumbs={[
            { label: 'Plans', href: pagePaths.plans() },
            { label: run.plan, href: pagePaths.plans(run.plan) },
          ]}
          badges={<PlanBadges run={run} />}
          subtitle={
            <>
              {formatVariant(run)} · <Time iso={run.startedAt} />
            </>
          }
          actions={
            run.variants.length > 0 && (
              <>
                {buildNameOf(run) && (
                  <a className="button" href={pagePaths.planBuild(run.plan, buildNameOf(run))}>
                    <LayoutGrid />
                    Matrix of every device
                  </a>
                )}
                {run.product && run.build && (
                  <a className="button" href={pagePaths.build(run)}>
                    <PackageCheck />
                    Can it ship?
                  </a>
                )}
                {run.state !== 'passed' && consoleOf(run.suite) && <SubplanButton planRunId={run.id} plan={run.plan} />}
                <CompareButton query={{ head: `plan-run:${run.id}` }} />
              </>
            )
          }
        >
          {run.incomplete && <Notice tone="warn">This plan run is not complete: {run.incomplete}</Notice>}
          <Stats>
            <Stat
              label="Modules done"
              value={`${formatCount(run.modulesDone)} of ${formatCount(run.modulesTotal)}`}
              note={Boolean(run.modulesFailed) && `${formatCount(run.modulesFailed!)} with failures`}
            />
            <CountStats counts={run} />
          </Stats>
          <div className="with-aside">
            <div className="stack">
              <Loaded query={modules}>
                {(rows) => (
                  <Table
                    title="Modules"
                    heading={<Tabs pills label="Which modules" tabs={tabs} />}
                    tools={<SearchBox label="Search the modules" value={search} onChange={setSearch} />}
                    rows={rows}
                    pages={modules}
                    columns={matrixColumns(run.variants)}
                    rowKey={(row) => row.module}
                    empty={
                      <Empty
                        title={state || search ? 'No module matches' : 'Only the totals of this plan run were uploaded'}
                      />
                    }
                  />
                )}
              </Loaded>
            </div>
            <PlanFacts run={run} />
          </div>
          {run.failCount > 0 && run.variants.length > 0 && <Failures run={run} />}
          <Table
            title="Attempts and shards"
            rows={run.invocations}
            columns={INVOCATION_COLUMNS}
            rowKey={(row) => String(run.invocations.indexOf(row))}
          />
          <DeviceTable devices={run.devices} />
        </Page>
      )}
    </Loaded>
  );
}

function Failures({ run: { id, product, suite } }: { run: PlanRunDetail }) {
  const failures = usePages(listPlanRunFailures, { params: { id }, query: useFailureQuery() }, { keepPrevious: true });
  return <FailureList failures={failures} product={product} suiteOf={() => suite} />;
}

function PlanBadges({ run }: { run: PlanRunDetail }) {
  const notes = [
    run.type,
    ...run.categories,
    run.filtered && 'filtered',
    run.attemptCount > 1 && `${run.attemptCount} attempts`,
  ];
  return (
    <>
      <VerdictBadge verdict={run.state} />
      {notes.map((note) => note && <Badge key={note}>{note}</Badge>)}
    </>
  );
}

function PlanFacts({ run }: { run: PlanRunDetail }) {
  const hal = useApi(getPlanHalCoverage, { params: { id: run.id }, query: { limit: 1 } }).data;
  return (
    <Card title="About this plan run">
      <Facts
        facts={[
          ['Suite', [run.suite, run.suiteVersion].filter(Boolean).join(' ')],
          ['Duration', durationOf(run)],
          ['Test build', run.testBuild],
          ['System image', run.systemBuild],
          ['Fingerprint', run.devices[0]?.fingerprint],
          ['Hosts', run.hosts.join(', ')],
          ['Devices', run.deviceCount],
          [
            'HAL APIs',
            hal && hal.apis > 0 && (
              <a href={pagePaths.planHalCoverage(run.id)}>{formatShare(hal.covered, hal.apis)} called</a>
            ),
          ],
        ]}
      />
    </Card>
  );
}

const INVOCATION_COLUMNS: Column<PlanInvocation>[] = [
  {
    header: 'Attempt',
    value: (row) => row.attempt,
    cell: ({ uploadId, attempt, shard, superseded }) => (
      <>
        <a href={pagePaths.upload(uploadId)}>
          Attempt {attempt}
          {shard && `, shard ${shard.index + 1} of ${shard.count}`}
        </a>{' '}
        {superseded && <Badge>superseded</Badge>}
      </>
    ),
  },
  timeColumn('Started', (row) => row.startedAt),
  { header: 'Host', hide: 'narrow', value: (row) => row.host },
  {
    header: 'Links',
    wide: true,
    value: (row) => row.links.join(' '),
    cell: (row) =>
      row.links.map((url, at) => (
        <div key={at}>
          <ExternalLink url={url} />
        </div>
      )),
  },
  ...COUNT_COLUMNS,
];
