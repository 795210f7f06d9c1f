import { ListChecks, PackageCheck } from 'lucide-react';
import { listVerdicts, type BuildVerdict } from '../../../shared/model/api/readiness';
import { buildsSubject } from '../../../shared/model/notification';
import { FavoriteButton } from '../../components/favorite-button';
import { Card, Page } from '../../components/page';
import { byProduct, PlanState, ReadyBadge, stateOfPlan, withoutVerdict } from '../../components/readiness';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { Time } from '../../components/text';
import { usePages } from '../../lib/api';
import { useScope } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import './builds.css';

const BUILDS_AT_A_TIME = 30;
/** Beside other products, each shows only its newest. */
const BUILDS_IN_OVERVIEW = 5;

function columnsOf(builds: readonly BuildVerdict[]): Column<BuildVerdict>[] {
  const plans = [...new Set(builds.flatMap((build) => build.plans.map(({ plan }) => plan)))];
  return [
    {
      header: 'Build',
      value: (row) => row.build,
      cell: (row) => (
        <a className="strong clip build-name" href={pagePaths.build(row)}>
          {row.build}
        </a>
      ),
    },
    { header: 'Verdict', value: (row) => (row.ready ? 'ready' : 'blocked'), cell: (row) => <ReadyBadge {...row} /> },
    ...plans.map((name): Column<BuildVerdict> => {
      const ofRow =
        <Shown,>(show: (plan: BuildVerdict['plans'][number]) => Shown) =>
        (row: BuildVerdict) =>
          row.plans.filter(({ plan }) => plan === name).map(show)[0];
      return {
        header: name.toUpperCase(),
        hide: 'narrow',
        value: ofRow((plan) => stateOfPlan(plan).label),
        cell: ofRow((plan) => <PlanState plan={plan} />),
      };
    }),
    {
      header: 'Why',
      wide: true,
      value: (row) => row.summary,
      cell: (row) => <span className="muted">{withoutVerdict(row.summary)}</span>,
    },
    {
      header: 'Tested',
      hide: 'narrow',
      value: (row) => row.testedAt,
      cell: ({ testedAt }) => testedAt && <Time iso={testedAt} relative />,
    },
  ];
}

export default function BuildsPage() {
  const { product, brand } = useScope();
  const verdicts = usePages(listVerdicts, { query: { product, brand, limit: BUILDS_AT_A_TIME } });
  return (
    <Page
      title={product ? `Builds of ${product}` : 'Builds'}
      crumbs={product ? [{ label: 'All products', href: pagePaths.builds() }] : []}
      subtitle="A build is ready when every plan that it needs has run to its end, and each failure left has a waiver."
      actions={
        <a className="button" href={pagePaths.requirements()}>
          <ListChecks />
          Requirements
        </a>
      }
    >
      <Loaded query={verdicts}>
        {(all) => (
          <>
            {all.length === 0 && (
              <Card>
                <Empty icon={PackageCheck} title="No build has a plan run yet">
                  Upload the result of CTS, GTS, VTS or another suite, and its product appears here.
                </Empty>
              </Card>
            )}
            {byProduct(all).map((group) => (
              <ProductBuilds key={group.key} name={group.name} builds={group.builds} isAlone={Boolean(product)} />
            ))}
            {verdicts.hasNextPage && (
              <button className="button" disabled={verdicts.isFetching} onClick={() => void verdicts.fetchNextPage()}>
                {product ? 'Show older builds' : 'Look for products that were tested earlier'}
              </button>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function ProductBuilds({ name, builds, isAlone }: { name: string; builds: BuildVerdict[]; isAlone: boolean }) {
  const newest = builds[0]!;
  const shown = isAlone ? builds : builds.slice(0, BUILDS_IN_OVERVIEW);
  return (
    <Table
      title={name}
      tools={
        <>
          {newest.requirements === 'set' ? (
            <FavoriteButton module={buildsSubject(newest.product)} />
          ) : (
            <a href={pagePaths.requirements(newest.product)}>Set its requirements</a>
          )}
          {!isAlone && (
            <a className="button" href={pagePaths.builds(newest)} aria-label={`All builds of ${name}`}>
              All builds
            </a>
          )}
        </>
      }
      rows={shown}
      columns={columnsOf(shown)}
      rowKey={(row) => row.build}
    />
  );
}
