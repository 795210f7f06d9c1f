import {
  listGreenBuilds,
  listPlanRuns,
  listPlans,
  type GreenBuild,
  type PlanRunSummary,
} from '../../../shared/model/api/plans';
import { buildNameOf } from '../../../shared/model/run';
import { Badge, CountBar } from '../../components/badges';
import { COUNT_COLUMNS, timeColumn, variantColumns } from '../../components/columns';
import { Select, Tabs } from '../../components/controls';
import { Page } from '../../components/page';
import { ProductChoice } from '../../components/product-choice';
import { RunLink } from '../../components/run-link';
import { RunSearchBox, SearchFaults, useRunSearch } from '../../components/run-search-box';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { Time } from '../../components/text';
import { useAll, useApi, usePages } from '../../lib/api';
import { formatBuild, formatCount } from '../../lib/format';
import { navigate, useChoice, useParam, useScope, withParams } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { PLAN_KEYS } from '../../lib/run-search';
import { PLAN_STATES, PlanMark } from './matrix';

const STATE_OPTIONS = [
  { value: '', label: 'Any state' },
  ...PLAN_STATES.map((value) => ({ value, label: `Only ${value}` })),
];

const COLUMNS: Column<PlanRunSummary>[] = [
  {
    header: 'Build',
    wide: true,
    value: (run) => run.build,
    cell: (run) => <RunLink run={run} state={run.state} href={pagePaths.planRun(run.id)} attempts={run.attemptCount} />,
  },
  { header: 'State', hide: 'always', value: (run) => run.state },
  {
    header: 'Plan',
    value: (run) => run.plan,
    cell: (run) => (
      <span className="strip">
        {run.plan}&nbsp;
        {run.categories.map((category) => (
          <Badge key={category}>{category}</Badge>
        ))}
      </span>
    ),
  },
  { ...timeColumn('Started', (run: PlanRunSummary) => run.startedAt), hide: 'narrow' },
  ...variantColumns((run: PlanRunSummary) => run),
  {
    header: 'Modules done',
    numeric: true,
    hide: 'narrow',
    value: (run) => `${formatCount(run.modulesDone)} of ${formatCount(run.modulesTotal)}`,
  },
  ...COUNT_COLUMNS,
];

export default function PlansPage() {
  const [plan] = useParam('plan');
  const state = useChoice('state', PLAN_STATES);
  const { filter, faults, isReady } = useRunSearch({ plan }, { keys: PLAN_KEYS, wordsAreBuilds: true });
  const scope = useScope();
  const plans = useAll(listPlans);
  const green = useApi(listGreenBuilds, { query: { ...scope, plan } });
  const runs = usePages(
    listPlanRuns,
    { query: { ...filter, ...(scope.product && scope), plan, state } },
    { enabled: isReady, keepPrevious: true },
  );
  const tools = (
    <>
      <RunSearchBox scope={{ plan }} keys={PLAN_KEYS} placeholder="A build, or branch:main target:heron" />
      <Select
        label="State"
        value={state ?? ''}
        options={STATE_OPTIONS}
        onChange={(value) => navigate(withParams({ state: value }))}
      />
    </>
  );
  return (
    <Page
      title="Plans"
      actions={<ProductChoice />}
      subtitle="Each run of a suite, and the newest build that is green on every target."
    >
      <Loaded query={plans}>
        {(items) =>
          items.length === 0 ? (
            <Empty title="No plan runs yet">
              A Tradefed or CTS result makes one, as does any upload that names a plan.
            </Empty>
          ) : (
            <>
              <Tabs
                label="Plans"
                tabs={['', ...items.map(({ name }) => name)].map((name) => ({
                  label: name || 'All plans',
                  href: pagePaths.plans(name),
                  current: name === plan,
                }))}
              />
              <Loaded query={green}>
                {({ items }) =>
                  items.length > 0 && (
                    <div className="branches">
                      {items.map((item) => (
                        <Branch key={JSON.stringify([item.plan, item.branch, item.product, item.brand])} {...item} />
                      ))}
                    </div>
                  )
                }
              </Loaded>
              <Loaded query={runs}>
                {(rows) => (
                  <Table
                    title="Plan runs"
                    tools={tools}
                    notice={<SearchFaults faults={faults} />}
                    rows={rows}
                    pages={runs}
                    columns={COLUMNS}
                    rowKey={(run) => run.id}
                    empty={<Empty title="No plan run matches" />}
                  />
                )}
              </Loaded>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Branch({ plan, branch, product, brand, build, targets }: GreenBuild) {
  const [newestBuild] = targets
    .map(({ newest }) => newest)
    .sort((left, right) => right.startedAt.localeCompare(left.startedAt))
    .map(buildNameOf);
  const greenRun = targets[0]?.green;
  return (
    <section className="card">
      <div className="branch-head">
        <div className="row">
          <h2 className="grow">
            {[plan, [brand, product].filter(Boolean).join(' '), branch].filter(Boolean).join(' · ')}
          </h2>
          {newestBuild && <a href={pagePaths.planBuild(plan, newestBuild, product, brand)}>Matrix</a>}
        </div>
        {build === undefined || !greenRun ? (
          <p className="muted">
            No recent build is green on every target
            {targets.some(({ newest }) => newest.filtered) && '. A filtered run cannot make one green.'}
          </p>
        ) : (
          <p className="muted">
            <a
              className="stat-value good"
              href={build ? pagePaths.planBuild(plan, build, product, brand) : pagePaths.planRun(greenRun.id)}
            >
              {formatBuild(build)}
            </a>{' '}
            is the green build, tested <Time iso={greenRun.startedAt} relative />
          </p>
        )}
      </div>
      <ul className="list" aria-label="The newest build on each target">
        {targets.map(({ target, qualifier, newest }) => (
          <li key={newest.id} className="branch-target">
            <PlanMark run={newest} />
            <span className="clip" title={target}>
              {target || 'No target named'} {qualifier}
            </span>
            <a className="clip" href={pagePaths.planRun(newest.id)}>
              {formatBuild(buildNameOf(newest))}
            </a>
            <CountBar counts={newest} />
          </li>
        ))}
      </ul>
    </section>
  );
}
