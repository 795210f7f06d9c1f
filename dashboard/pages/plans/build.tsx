import { useQuery } from '@tanstack/react-query';
import {
  getPlanRun,
  listPlanModules,
  listPlanRuns,
  type PlanModule,
  type PlanRunSummary,
} from '../../../shared/model/api/plans';
import { buildNameOf, type Variant } from '../../../shared/model/run';
import { Mark } from '../../components/badges';
import { Page } from '../../components/page';
import { SearchBox } from '../../components/search-box';
import { Empty, Loaded } from '../../components/states';
import { Table } from '../../components/table';
import { call, callAll } from '../../lib/api';
import { formatVariant } from '../../lib/format';
import { useParam } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { searchItems } from '../../lib/search';
import { matrixColumns, PLAN_STATES } from './matrix';

const rankOf = ({ state }: PlanModule) => PLAN_STATES.indexOf(state);

/** For each target, its newest plan run of the whole plan, or else its newest of a part. `runs` is newest first. */
function onePerTarget(runs: PlanRunSummary[]): PlanRunSummary[] {
  const bestLast = runs.toReversed().sort((left, right) => Number(right.filtered) - Number(left.filtered));
  const byTarget = new Map(bestLast.map((run) => [JSON.stringify([run.branch, run.target]), run]));
  return [...byTarget.keys()].sort().map((key) => byTarget.get(key)!);
}

/** Runs that name no device build go by their test build. */
async function runsOfBuild({ plan, build }: { plan: string; build: string }, signal: AbortSignal) {
  const ofDevice = await callAll(listPlanRuns, { query: { plan, build } }, signal);
  if (ofDevice.length > 0) return ofDevice;
  const ofSuite = await callAll(listPlanRuns, { query: { plan, testBuild: build } }, signal);
  return ofSuite.filter((run) => buildNameOf(run) === build);
}

/** The matrices of a build's plan runs, side by side. */
async function loadMatrix(query: { plan: string; build: string }, signal: AbortSignal) {
  const runs = onePerTarget(await runsOfBuild(query, signal));
  const parts = await Promise.all(
    runs.map(({ id }) =>
      Promise.all([
        call(getPlanRun, { params: { id } }, { signal }),
        callAll(listPlanModules, { params: { id } }, signal),
      ]),
    ),
  );
  const variants: Variant[] = [];
  const rows = new Map<string, PlanModule>();
  for (const [run, modules] of parts) {
    for (const part of modules) {
      const row = rows.get(part.module) ?? { ...part, cells: [] };
      if (rankOf(part) < rankOf(row)) row.state = part.state;
      row.cells.push(...part.cells.map((cell) => ({ ...cell, variant: variants.length + cell.variant })));
      rows.set(part.module, row);
    }
    variants.push(...run.variants);
  }
  const worstFirst = [...rows.values()].sort(
    (left, right) => rankOf(left) - rankOf(right) || left.module.localeCompare(right.module),
  );
  return { runs, variants, rows: worstFirst };
}

export default function PlanBuildPage() {
  const [[plan], [build]] = [useParam('plan'), useParam('build')];
  const [search, setSearch] = useParam('q', { replace: true });
  const matrix = useQuery({
    queryKey: ['matrix', plan, build],
    queryFn: async ({ signal }) =>
      plan && build ? loadMatrix({ plan, build }, signal) : { runs: [], variants: [], rows: [] },
  });
  return (
    <Page
      title={`Build ${build} on every device`}
      crumbs={[
        { label: 'Plans', href: pagePaths.plans() },
        { label: plan || 'All plans', href: pagePaths.plans(plan) },
      ]}
    >
      <Loaded query={matrix}>
        {({ runs, variants, rows }) => (
          <>
            <nav className="row" aria-label="Plan runs">
              {runs.map((run) => (
                <a key={run.id} className="chip" href={pagePaths.planRun(run.id)}>
                  <Mark verdict={run.state} />
                  <span className="clip">{formatVariant(run)}</span>
                </a>
              ))}
            </nav>
            <Table
              title="Modules"
              tools={<SearchBox label="Search the modules" value={search} onChange={setSearch} />}
              rows={searchItems(rows, search, (row) => row.module)}
              columns={matrixColumns(variants)}
              rowKey={(row) => row.module}
              empty={<Empty title={runs.length === 0 ? 'This plan has no run of this build' : 'No module matches'} />}
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
