import { getPlanBuild } from '../../../shared/model/api/plans';
import { qualified } from '../../../shared/model/run';
import { Page } from '../../components/page';
import { VerdictCards } from '../../components/readiness';
import { SearchBox } from '../../components/search-box';
import { Empty, Loaded } from '../../components/states';
import { Table } from '../../components/table';
import { usePages } from '../../lib/api';
import { formatVariant } from '../../lib/format';
import { useParam } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { matrixColumns, PlanMark } from './matrix';

export default function PlanBuildPage() {
  const [[plan], [build], [product], [brand]] = [
    useParam('plan'),
    useParam('build'),
    useParam('product'),
    useParam('brand'),
  ];
  const [search, setSearch] = useParam('q', { replace: true });
  const query = { plan, build, product, brand, search };
  const modules = usePages(getPlanBuild, { query }, { keepPrevious: true, enabled: Boolean(plan && build) });
  const { planRuns = [], variants = [] } = modules.firstPage ?? {};
  const noRun = <Empty title="This plan has no run of this build" />;
  return (
    <Page
      title={`${plan.toUpperCase()} matrix of build ${build}`}
      subtitle={`Each module of this one plan on ${product || 'every device'}, before waivers.`}
      actions={
        product && (
          <a className="button" href={pagePaths.planBuild(plan, build)}>
            On every device
          </a>
        )
      }
      crumbs={[
        { label: 'Plans', href: pagePaths.plans() },
        { label: plan || 'All plans', href: pagePaths.plans(plan) },
      ]}
    >
      {plan && build ? (
        <Loaded query={modules}>
          {(rows) => (
            <>
              <VerdictCards title="Can this build ship?" query={{ product, brand, build }} />
              <nav className="row" aria-label="Plan runs">
                {qualified(planRuns.map((run) => ({ ...run, abi: '' }))).map((run) => (
                  <a key={run.id} className="chip" href={pagePaths.planRun(run.id)}>
                    <PlanMark run={run} />
                    <span className="clip">{formatVariant(run)}</span>
                    {run.filtered && <small>filtered</small>}
                    {run.type !== 'postsubmit' && <small>{run.type}</small>}
                  </a>
                ))}
              </nav>
              <Table
                title="Modules"
                tools={<SearchBox label="Search the modules" value={search} onChange={setSearch} />}
                rows={rows}
                pages={modules}
                columns={matrixColumns(variants)}
                rowKey={(row) => row.module}
                empty={planRuns.length === 0 ? noRun : <Empty title="No module matches" />}
              />
            </>
          )}
        </Loaded>
      ) : (
        noRun
      )}
    </Page>
  );
}
