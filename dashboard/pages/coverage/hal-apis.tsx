import type { ReactNode } from 'react';
import { getPlanHalCoverage, getRunHalCoverage } from '../../../shared/model/api/coverage';
import type { HalCoverage } from '../../../shared/model/measurements';
import { Badge } from '../../components/badges';
import { Page, Stat, Stats } from '../../components/page';
import { SearchBox } from '../../components/search-box';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { useAll } from '../../lib/api';
import { formatCount, formatShare } from '../../lib/format';
import { useParam } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { searchItems } from '../../lib/search';
import { View, type ViewProps } from './files';
import { Meter, shareColumn } from './meter';

const nameOf = (hal: HalCoverage) => `${hal.package}@${hal.version}::${hal.interface}`;
const missedOf = (hal: HalCoverage) => hal.apis.filter((api) => !hal.covered.includes(api));

function Apis({ names, called }: { names: string[]; called?: boolean }) {
  return names.map((name) => (
    <Badge key={name} tone={called ? 'good' : 'bad'}>
      <span
        className={called ? 'glyph passed' : 'glyph failed'}
        role="img"
        aria-label={called ? 'called:' : 'not called:'}
      />
      <span className="clip">{name}</span>
    </Badge>
  ));
}

const COLUMNS: Column<HalCoverage>[] = [
  {
    header: 'Interface',
    wide: true,
    value: nameOf,
    cell: (hal) => (
      <>
        <span className="strong">{nameOf(hal)}</span>
        <div className="row hal-apis">
          <Apis names={missedOf(hal)} />
          <Apis names={hal.covered} called />
        </div>
      </>
    ),
  },
  { header: 'APIs', numeric: true, hide: 'narrow', value: (hal) => hal.apis.length },
  { header: 'Called', numeric: true, hide: 'narrow', value: (hal) => hal.covered.length },
  { header: 'Not called', hide: 'always', value: (hal) => missedOf(hal).join(' ') },
  shareColumn('Coverage', (hal) => [hal.covered.length, hal.apis.length]),
];

function HalTable({ interfaces, heading, link }: { interfaces: HalCoverage[]; heading?: ReactNode; link?: ReactNode }) {
  const [search, setSearch] = useParam('api', { replace: true });
  return (
    <Table
      title="HAL APIs"
      heading={heading}
      tools={
        <>
          {link}
          <SearchBox label="Search interfaces and APIs" value={search} onChange={setSearch} />
        </>
      }
      rows={searchItems(interfaces, search, (hal) => [nameOf(hal), ...hal.apis].join(' '))}
      columns={COLUMNS}
      rowKey={nameOf}
      empty={<Empty title={interfaces.length > 0 ? 'No interface matches' : 'No HAL API coverage was reported'} />}
    />
  );
}

export function RunHalApis({ run: { module, id, plan }, heading }: ViewProps) {
  const interfaces = useAll(getRunHalCoverage, { params: { module, id } });
  const link = plan && <a href={pagePaths.planHalCoverage(plan.id)}>In the whole plan run</a>;
  return (
    <View heading={heading} query={interfaces}>
      {(all) => <HalTable interfaces={all} heading={heading} link={link} />}
    </View>
  );
}

export default function PlanHalPage({ id }: { id: string }) {
  const interfaces = useAll(getPlanHalCoverage, { params: { id } });
  const crumbs = [
    { label: 'Plans', href: pagePaths.plans() },
    { label: 'Plan run', href: pagePaths.planRun(id) },
  ];
  return (
    <Page
      title="HAL APIs"
      crumbs={crumbs}
      subtitle="What the modules of this plan run called, out of all that it names."
    >
      <Loaded query={interfaces}>
        {(all) => {
          const apis = all.flatMap((hal) => hal.apis).length;
          const called = all.flatMap((hal) => hal.covered).length;
          return (
            <>
              <Stats>
                <Stat label="Called" value={formatShare(called, apis)} note={<Meter covered={called} total={apis} />} />
                <Stat label="Not called" value={formatCount(apis - called)} note={`of ${formatCount(apis)}`} />
                <Stat label="Interfaces" value={formatCount(all.length)} />
              </Stats>
              <HalTable interfaces={all} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
