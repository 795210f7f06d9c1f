import type { Device } from '../../shared/model/run';
import { Table, type Column } from './table';

const DEVICE_COLUMNS: Column<Device>[] = [
  {
    header: 'Target',
    value: (device) => device.target,
    cell: (device) => <span title={device.fingerprint}>{device.target}</span>,
  },
  { header: 'Branch', hide: 'narrow', narrowText: (device) => device.branch, value: (device) => device.branch },
  { header: 'ABI', hide: 'narrow', narrowText: (device) => device.abi, value: (device) => device.abi },
  { header: 'Build', hide: 'narrow', narrowText: (device) => device.build, value: (device) => device.build },
  { header: 'Serial', value: (device) => device.serial },
  { header: 'Product', value: (device) => device.product, hide: 'always' },
  { header: 'Fingerprint', value: (device) => device.fingerprint, hide: 'always' },
];

export function DeviceTable({ devices }: { devices: Device[] }) {
  if (devices.length === 0) return null;
  return (
    <Table
      title="Devices"
      rows={devices}
      columns={DEVICE_COLUMNS}
      rowKey={(device) => String(devices.indexOf(device))}
    />
  );
}
