import { Trash2 } from 'lucide-react';
import { Fragment, useState } from 'react';
import { deleteKnownIssue, listKnownIssues, type KnownIssue } from '../../../shared/model/api/known-issues';
import { Badge } from '../../components/badges';
import { Dialog } from '../../components/controls';
import { IssueBadge, IssueButton, PATTERN_LABELS } from '../../components/known-issue';
import { ActionError, Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { ExternalLink, Time } from '../../components/text';
import { useAction, usePages } from '../../lib/api';
import { onFirstClick } from '../../lib/clicks';
import { useHasRole } from '../../lib/session';
import { TriageFrame } from './frame';

const STATUS_TONES = { active: 'info', fixed: 'good', expired: 'neutral' } as const;

const COLUMNS: Column<KnownIssue>[] = [
  {
    header: 'Status',
    value: (issue) => issue.status,
    cell: ({ status }) => <Badge tone={STATUS_TONES[status]}>{status}</Badge>,
  },
  { header: 'Issue', wide: true, value: (issue) => issue.note, cell: (issue) => <Description issue={issue} /> },
  { header: 'Waiver granted by', hide: 'always', value: (issue) => issue.grantedBy },
  { header: 'Link', hide: 'always', value: (issue) => issue.link },
  ...PATTERN_LABELS.map(([field, header]): Column<KnownIssue> => ({
    header,
    hide: 'always',
    value: (issue) => issue[field],
  })),
  { header: 'Author', hide: 'narrow', value: (issue) => issue.author },
  {
    header: 'Marked',
    hide: 'narrow',
    value: (issue) => issue.createdAt,
    cell: (issue) => <Time iso={issue.createdAt} relative />,
  },
  {
    header: 'Expires',
    hide: 'narrow',
    value: (issue) => issue.expiresAt,
    cell: ({ expiresAt }) => expiresAt && <Time iso={expiresAt} />,
  },
  {
    header: 'Actions',
    hide: 'header',
    cell: (issue) => (
      <span className="strip">
        <IssueButton issue={issue}>Edit</IssueButton>
        <DeleteButton issue={issue} />
      </span>
    ),
  },
];

export default function KnownIssuesPage() {
  const issues = usePages(listKnownIssues);
  return (
    <TriageFrame>
      <Loaded query={issues}>
        {(rows) => (
          <Table
            title="Known issues"
            tools={<IssueButton issue={{}}>New known issue</IssueButton>}
            rows={rows}
            pages={issues}
            columns={COLUMNS}
            rowKey={(issue) => issue.id}
            empty={
              <Empty title="No known issues">Mark one where you see the failure, and it stops notifying anyone.</Empty>
            }
          />
        )}
      </Loaded>
    </TriageFrame>
  );
}

function Description({ issue }: { issue: KnownIssue }) {
  return (
    <>
      <div className="row">
        {issue.waiver && <IssueBadge issue={issue} />}
        <span className="strong">{issue.note}</span>
        {issue.link && <ExternalLink url={issue.link} />}
      </div>
      <div className="patterns">
        {PATTERN_LABELS.filter(([field]) => issue[field]).map(([field, label]) => (
          <Fragment key={field}>
            <small>{label}</small>
            <code>{issue[field]}</code>
          </Fragment>
        ))}
      </div>
    </>
  );
}

function DeleteButton({ issue: { id, waiver } }: { issue: KnownIssue }) {
  const [isAsking, setAsking] = useState(false);
  const remove = useAction(deleteKnownIssue);
  if (!useHasRole(waiver ? 'administrator' : 'triager')) return null;
  return (
    <>
      <button className="icon-button" aria-label="Delete" title="Delete" onClick={() => setAsking(true)}>
        <Trash2 />
      </button>
      {isAsking && (
        <Dialog title="Delete this known issue?" onClose={() => setAsking(false)}>
          <div className="stack">
            <p>The failures that it matches will no longer be silenced.</p>
            <ActionError error={remove.error} />
            <button
              className="button danger"
              disabled={remove.isPending}
              onClick={onFirstClick(() => remove.mutate({ params: { id } }))}
            >
              Delete
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
