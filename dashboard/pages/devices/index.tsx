import { listDeviceFaults, listDevices, listHosts } from '../../../shared/model/api/devices';
import type { DeviceFault, LabDevice, LabHost } from '../../../shared/model/api/devices';
import { withQuery } from '../../../shared/model/pages';
import { variantKey } from '../../../shared/model/run';
import { Badge, Count } from '../../components/badges';
import { CaseCell, MODULE_COLUMN } from '../../components/columns';
import { Page } from '../../components/page';
import { SearchBox } from '../../components/search-box';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { Time } from '../../components/text';
import { useAll, usePages } from '../../lib/api';
import { formatVariant, plural } from '../../lib/format';
import { useParam } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { searchItems } from '../../lib/search';

const USE_COLUMNS: Column<LabDevice | LabHost>[] = [
  { header: 'Runs', numeric: true, value: (row) => row.runs },
  { header: 'Hours', numeric: true, hide: 'narrow', value: (row) => row.hours, cell: (row) => row.hours.toFixed(1) },
  {
    header: 'Device lost',
    numeric: true,
    hide: 'narrow',
    value: (row) => row.lostCount,
    cell: (row) => <Count value={row.lostCount} tone="warn" />,
  },
  {
    header: 'Last use',
    value: (row) => row.lastUsedAt,
    cell: (row) => (
      <a className="plain" href={pagePaths.planRun(row.lastPlanRunId)}>
        <Time iso={row.lastUsedAt} relative />
      </a>
    ),
  },
];

const DEVICE_COLUMNS: Column<LabDevice>[] = [
  {
    header: 'Serial',
    wide: true,
    value: (device) => device.serial,
    cell: ({ serial, suspect, caseCount = 0 }) => (
      <span className="row">
        <span className="strong">{serial}</span>
        {suspect && <Badge tone="warn">suspect in {plural(caseCount, 'case')}</Badge>}
      </span>
    ),
  },
  { header: 'Suspect', hide: 'always', value: (device) => String(device.suspect) },
  { header: 'Product', hide: 'narrow', value: (device) => device.product },
  { header: 'Host', hide: 'narrow', value: (device) => device.host },
  ...USE_COLUMNS,
];

const HOST_COLUMNS: Column<LabHost>[] = [
  { header: 'Host', wide: true, value: (host) => host.host },
  { header: 'Devices', numeric: true, value: (host) => host.deviceCount },
  ...USE_COLUMNS,
];

const FAULT_COLUMNS: Column<DeviceFault>[] = [
  {
    header: 'Case',
    wide: true,
    value: (fault) => fault.case,
    cell: (fault) => <CaseCell name={fault.case} href={pagePaths.run(fault.module, fault.runId, fault.case)} />,
  },
  MODULE_COLUMN,
  { header: 'Variant', hide: 'always', value: formatVariant },
  {
    header: 'Device',
    hide: 'narrow',
    value: (fault) => fault.serial,
    narrowText: (fault) => fault.serial,
    cell: ({ module, serial }) => <a href={withQuery(pagePaths.runs(module), { q: `serial:"${serial}"` })}>{serial}</a>,
  },
  { header: 'Fails on it', numeric: true, value: (fault) => `${fault.failed} of ${fault.runs}` },
  { header: 'Elsewhere', numeric: true, value: (fault) => `${fault.failedElsewhere} of ${fault.runsElsewhere}` },
];

export default function DevicesPage() {
  const [search, setSearch] = useParam('q', { replace: true });
  const devices = useAll(listDevices);
  const hosts = useAll(listHosts).data ?? [];
  const faults = usePages(listDeviceFaults, {
    query: { serial: devices.data?.find((each) => each.serial === search)?.serial },
  });
  return (
    <Page title="Devices" subtitle="The last 30 days of testing. A run is one invocation of a plan, or one retry.">
      <Loaded query={devices}>
        {(rows) => (
          <Table
            title="Devices"
            tools={<SearchBox label="Search the devices" value={search} onChange={setSearch} />}
            rows={searchItems(rows, search, ({ serial, product, host }) => `${serial} ${product} ${host}`)}
            columns={DEVICE_COLUMNS}
            rowKey={({ serial }) => serial}
            empty={<Empty title={search ? 'No device matches' : 'No plan run has named a device yet'} />}
          />
        )}
      </Loaded>
      {faults.data && faults.data.length > 0 && (
        <Table
          title="Cases that fail on suspect devices"
          rows={faults.data}
          pages={faults}
          columns={FAULT_COLUMNS}
          rowKey={(fault) => JSON.stringify([fault.serial, fault.module, variantKey(fault), fault.case])}
        />
      )}
      {hosts.length > 0 && <Table title="Hosts" rows={hosts} columns={HOST_COLUMNS} rowKey={({ host }) => host} />}
    </Page>
  );
}
