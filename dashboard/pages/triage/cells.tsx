// The parts of a cluster that the queue and the cluster's own page both show.
import { Bug, BellOff, UserPlus } from 'lucide-react';
import type { QueueRow } from '../../../shared/model/api/triage';
import { Badge } from '../../components/badges';
import { LabFaultBadge } from '../../components/case-standing';
import { formatCount, formatTime } from '../../lib/format';
import { useHasRole } from '../../lib/session';
import type { Act } from './actions';

export const NO_REASON = 'Failures without a message';

const TONES = { new: 'bad', known: 'info', waived: 'good' } as const;

export function ClusterBadges({ row: { state, cases, newCases, flaky, labFault } }: { row: QueueRow }) {
  return (
    <span className="strip">
      <Badge tone={TONES[state]}>{state === 'new' && newCases < cases ? `${formatCount(newCases)} new` : state}</Badge>
      {flaky && <Badge tone="warn">flaky</Badge>}
      {labFault && <LabFaultBadge />}
    </span>
  );
}

export function ownersOf({ owners, unownedCases }: QueueRow): string {
  return [...owners, ...(owners.length > 0 && unownedCases > 0 ? ['nobody'] : [])].join(', ');
}

export function OwnerButton({ row, act }: { row: QueueRow; act: Act }) {
  const names = ownersOf(row);
  const why = row.assigned ? `assigned by ${row.assigned.by} on ${formatTime(row.assigned.at)}` : 'by the rules';
  if (!useHasRole('triager')) return <span className="clip owner">{names || 'Nobody'}</span>;
  return (
    <button className="button owner" title={names && `${names}, ${why}`} onClick={() => act('assign', [row])}>
      {!names && <UserPlus />}
      <span className="clip">{names || 'Assign'}</span>
    </button>
  );
}

export function ClusterButtons({ row, act }: { row: QueueRow; act: Act }) {
  if (!useHasRole('triager') || row.state !== 'new') return null;
  return (
    <span className="cluster-buttons">
      <button className="button issue-button" onClick={() => act('file', [row])}>
        <Bug />
        File a bug
      </button>
      <button className="button issue-button mark-button" title="Mark as known" onClick={() => act('mark', [row])}>
        <BellOff />
        <span>Mark as known</span>
      </button>
    </span>
  );
}
