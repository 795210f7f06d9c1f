import type { Favorite } from '../../../shared/model/api/favorites';
import type { TestSummary } from '../../../shared/model/api/tests';
import { Badge, Count } from '../../components/badges';
import { Tabs } from '../../components/controls';
import { FavoriteButton } from '../../components/favorite-button';
import { SearchBox } from '../../components/search-box';
import { Empty } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { Time } from '../../components/text';
import { plural, formatBuild, formatCount } from '../../lib/format';
import { useChoice, useParam, withParams } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { searchItems } from '../../lib/search';
import { useState } from 'react';

/** Each is compared only where those before it are equal. */
const SIGNS_OF_TROUBLE: ((module: TestSummary) => number)[] = [
  (module) => module.newCount,
  (module) => module.failCount - module.knownCount,
  (module) => module.failCount,
  (module) => module.withoutPostsubmit?.failCount ?? 0,
  (module) => Number(module.incomplete),
  (module) => Number(module.stale),
  (module) => module.flakyCount,
];

function worstFirst(left: TestSummary, right: TestSummary): number {
  return SIGNS_OF_TROUBLE.reduce((order, sign) => order || sign(right) - sign(left), 0);
}

const COLUMNS: Column<TestSummary>[] = [
  { header: 'Favourite', hide: 'header', cell: (module) => <FavoriteButton module={module.name} /> },
  { header: 'Module', wide: true, value: (module) => module.name, cell: (module) => <ModuleName module={module} /> },
  { header: 'Builds, newest first', hide: 'narrow', cell: (module) => <BuildStrip module={module} /> },
  {
    header: 'Broken',
    numeric: true,
    value: (module) => module.failCount,
    cell: (module) => (module.lastRunAt ? <Count value={module.failCount} tone="bad" /> : '–'),
  },
  { header: 'New', hide: 'always', value: (module) => module.newCount },
  { header: 'Known', hide: 'always', value: (module) => module.knownCount },
  {
    header: 'Flaky',
    numeric: true,
    hide: 'narrow',
    value: (module) => module.flakyCount,
    cell: (module) => <Count value={module.flakyCount} tone="warn" />,
  },
  { header: 'Passing', numeric: true, hide: 'narrow', value: (module) => module.passCount },
  {
    header: 'Last run',
    numeric: true,
    hide: 'narrow',
    value: (module) => module.lastRunAt,
    cell: ({ withoutPostsubmit, lastRunAt = withoutPostsubmit?.lastRunAt }) => (
      <span className="muted">{lastRunAt ? <Time iso={lastRunAt} relative /> : 'not counted yet'}</span>
    ),
  },
];

export function ModuleTable({ modules, favorites }: { modules: TestSummary[]; favorites: Favorite[] }) {
  const [search, setSearch] = useParam('q', { replace: true });
  const names = new Set(favorites.map((favorite) => favorite.module));
  const views = {
    favorites: modules.filter((module) => names.has(module.name)),
    failing: modules.filter((module) => module.failCount > 0),
    all: modules,
  };
  // Decided once, so that starring a first module does not hide the others.
  const [firstView] = useState<keyof typeof views>(views.favorites.length > 0 ? 'favorites' : 'all');
  const view = useChoice('show', ['favorites', 'failing', 'all']) ?? (search ? 'all' : firstView);
  const tab = (show: typeof view, label: string) => ({
    label,
    count: views[show].length,
    href: withParams({ show }),
    current: show === view,
  });
  return (
    <Table
      title="Modules"
      heading={
        <Tabs
          pills
          label="Which modules"
          tabs={[tab('all', 'All'), tab('failing', 'Failing'), tab('favorites', 'Favourites')]}
        />
      }
      tools={<SearchBox label="Search the modules" value={search} onChange={setSearch} />}
      rows={searchItems(views[view], search, (module) => module.name).sort(worstFirst)}
      rowKey={(module) => module.name}
      columns={COLUMNS}
      empty={
        <Empty title={search ? 'No module matches' : view === 'failing' ? 'No module is failing' : 'No favourites yet'}>
          {!search && view === 'favorites' && 'Star a module to keep it here and to get its notifications.'}
        </Empty>
      }
    />
  );
}

function ModuleName({ module }: { module: TestSummary }) {
  return (
    <span className="row module-name">
      <a className="plain" href={pagePaths.module(module.name)}>
        {module.name}
      </a>
      {module.newCount > 0 && <Badge tone="bad">{formatCount(module.newCount)} new</Badge>}
      {module.knownCount > 0 && <Badge tone="info">{formatCount(module.knownCount)} known</Badge>}
      {module.withoutPostsubmit && (
        <Badge
          tone={module.withoutPostsubmit.failCount > 0 ? 'warn' : 'neutral'}
          title={`${plural(module.withoutPostsubmit.variantCount, 'variant')} with no postsubmit run, and so in no count`}
        >
          {module.withoutPostsubmit.types.join(' and ')} only
          {module.withoutPostsubmit.failCount > 0 && `: ${formatCount(module.withoutPostsubmit.failCount)} failing`}
        </Badge>
      )}
      {module.incomplete && <Badge tone="warn">incomplete</Badge>}
      {module.stale && (
        <Badge tone="warn" title="By its own rhythm, it should have run again by now">
          stale
        </Badge>
      )}
    </span>
  );
}

function BuildStrip({ module: { recentBuilds, recentBranch } }: { module: TestSummary }) {
  const shown = recentBuilds.toReversed();
  const labels = shown.map(
    ({ build, status, failCount }) =>
      `${formatBuild(build)}${recentBranch ? ` on ${recentBranch}` : ''}: ${failCount > 0 ? `${formatCount(failCount)} ` : ''}${status}`,
  );
  return (
    <span className="strip build-strip" role="img" aria-label={labels.join(', ') || 'No builds'}>
      {shown.map(({ status }, at) => (
        <span key={at} className={`mark ${status}`} title={labels[at]} />
      ))}
    </span>
  );
}
