import { Send } from 'lucide-react';
import { listDeliveries, type Delivery } from '../../../shared/model/api/notifications';
import { VerdictBadge, type Outcome } from '../../components/badges';
import { timeColumn } from '../../components/columns';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { usePages, WALL_REFRESH_MS } from '../../lib/api';
import { SettingsFrame } from '../../components/settings-frame';

const LOOKS: Record<Delivery['status'], Outcome> = {
  pending: 'incomplete',
  sent: 'passed',
  failed: 'failed',
  dropped: 'skipped',
};

const COLUMNS: Column<Delivery>[] = [
  {
    header: 'Status',
    value: ({ status }) => status,
    cell: ({ status }) => <VerdictBadge verdict={LOOKS[status]}>{status}</VerdictBadge>,
  },
  {
    header: 'Message',
    wide: true,
    value: ({ subject }) => subject,
    cell: ({ subject, recipient, error }) => (
      <>
        <div>{subject}</div>
        <small>To {recipient}</small>
        {error && <small className="bad"> · {error}</small>}
      </>
    ),
  },
  { header: 'Recipient', hide: 'always', value: ({ recipient }) => recipient },
  { header: 'Error', hide: 'always', value: ({ error }) => error },
  { header: 'Channel', hide: 'narrow', value: ({ channel }) => channel },
  { header: 'Attempts', numeric: true, hide: 'narrow', value: ({ attempts }) => attempts },
  { ...timeColumn('Created', (delivery: Delivery) => delivery.createdAt), hide: 'narrow' },
];

export default function DeliveriesPage() {
  return (
    <SettingsFrame>
      <Deliveries />
    </SettingsFrame>
  );
}

function Deliveries() {
  const deliveries = usePages(listDeliveries, {}, { refreshMs: WALL_REFRESH_MS });
  return (
    <Loaded query={deliveries}>
      {(rows) => (
        <Table
          title="Messages of the last week"
          rows={rows}
          pages={deliveries}
          columns={COLUMNS}
          rowKey={({ id }) => id}
          empty={
            <Empty icon={Send} title="No message has been sent this week">
              Each mail and each call of a webhook appears here, with what became of it.
            </Empty>
          }
        />
      )}
    </Loaded>
  );
}
