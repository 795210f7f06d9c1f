import { Send } from 'lucide-react';
import { listDeliveries, resendDelivery, type Delivery } from '../../../shared/model/api/notifications';
import { VerdictBadge, type Outcome } from '../../components/badges';
import { timeColumn } from '../../components/columns';
import { ActionError, Empty, Loaded, Notice } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { useAction, usePages } from '../../lib/api';
import { onFirstClick } from '../../lib/clicks';
import { formatTime } from '../../lib/format';
import { SettingsFrame } from '../../components/settings-frame';

const LOOKS: Record<Delivery['status'], Outcome> = {
  waiting: 'skipped',
  pending: 'incomplete',
  held: 'incomplete',
  sent: 'passed',
  failed: 'failed',
  dropped: 'skipped',
};

function noteOf({ status, dueAt = '' }: Delivery): string | undefined {
  if (status === 'waiting') return `Goes out when its build is quiet, from ${formatTime(dueAt)}`;
  if (status === 'pending') return `Next attempt from ${formatTime(dueAt)}`;
  if (status === 'held') return 'Goes out when the webhook is resumed';
  return status === 'dropped' ? 'The webhook was removed, or mail was turned off' : undefined;
}

function MessageCell({ delivery }: { delivery: Delivery }) {
  const { subject, recipient, error, failures } = delivery;
  return (
    <>
      <div>{subject}</div>
      <small>{[`To ${recipient}`, noteOf(delivery)].filter(Boolean).join(' · ')}</small>
      {error && (
        <div>
          <small className="bad">{error}</small>
        </div>
      )}
      {failures
        .filter((failure) => failure.error !== error)
        .map((failure) => (
          <div key={failure.error}>
            <small>
              Failed on {formatTime(failure.at)}: {failure.error}
            </small>
          </div>
        ))}
    </>
  );
}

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
    cell: (delivery) => <MessageCell delivery={delivery} />,
  },
  { header: 'Recipient', hide: 'always', value: ({ recipient }) => recipient },
  { header: 'Error', hide: 'always', value: ({ error }) => error },
  { header: 'All errors', hide: 'always', value: ({ failures }) => failures.map(({ error }) => error).join('\n') },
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
  const deliveries = usePages(listDeliveries);
  const resend = useAction(resendDelivery);
  const actions: Column<Delivery> = {
    header: 'Actions',
    hide: 'header',
    cell: ({ id, status, canResend }) =>
      canResend && (
        <div className="row-actions">
          <button
            className="button"
            disabled={resend.isPending}
            onClick={onFirstClick(() => resend.mutate({ params: { id } }))}
          >
            {status === 'pending' ? 'Retry' : 'Resend'}
          </button>
        </div>
      ),
  };
  return (
    <>
      {resend.data && (
        <Notice tone={resend.data.status === 'sent' ? 'good' : 'bad'}>
          The message {resend.data.status === 'sent' ? 'reached' : 'did not reach'} {resend.data.recipient}.{' '}
          {resend.data.error}
        </Notice>
      )}
      <ActionError error={resend.error} />
      <Loaded query={deliveries}>
        {(rows) => (
          <Table
            title="Messages of the last week"
            rows={[...(deliveries.firstPage?.waiting ?? []), ...rows]}
            pages={deliveries}
            columns={[...COLUMNS, actions]}
            rowKey={({ id }) => id}
            empty={
              <Empty icon={Send} title="No message has been sent this week">
                Each mail and each call of a webhook appears here, with what became of it.
              </Empty>
            }
          />
        )}
      </Loaded>
    </>
  );
}
