import { Trash2 } from 'lucide-react';
import { Fragment, useState } from 'react';
import {
  deleteKnownIssue,
  listKnownIssues,
  reopenKnownIssue,
  type KnownIssue,
} from '../../../shared/model/api/known-issues';
import { listIssueCounts } from '../../../shared/model/api/triage';
import { Badge } from '../../components/badges';
import { Dialog } from '../../components/controls';
import { IssueBadge, IssueButton, PATTERN_LABELS } from '../../components/known-issue';
import { ActionError, Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { ExternalLink, Time } from '../../components/text';
import { useAction, useAll, usePages } from '../../lib/api';
import { onFirstClick } from '../../lib/clicks';
import { capitalize, plural } from '../../lib/format';
import { pagePaths } from '../../lib/paths';
import { useHasRole } from '../../lib/session';
import { TriageFrame } from './frame';

const STATUS_TONES = { active: 'info', fixed: 'good', expired: 'neutral' } as const;

/** `cases` has what each issue covers now, once that is known. */
const columnsOf = (cases?: Map<string, number>): Column<KnownIssue>[] => [
  {
    header: 'Status',
    hide: 'narrow',
    narrowText: ({ id, status }) =>
      status === 'active' && cases ? `Active, covers ${plural(cases.get(id) ?? 0, 'case')}` : capitalize(status),
    value: (issue) => issue.status,
    cell: ({ status }) => <Badge tone={STATUS_TONES[status]}>{status}</Badge>,
  },
  { header: 'Issue', wide: true, value: (issue) => issue.note, cell: (issue) => <Description issue={issue} /> },
  {
    header: 'Covers',
    hide: 'narrow',
    numeric: true,
    value: ({ id }) => cases && (cases.get(id) ?? 0),
    cell: ({ id, status }) =>
      cases &&
      status === 'active' &&
      (cases.has(id) ? plural(cases.get(id)!, 'case') : <Badge tone="warn">nothing</Badge>),
  },
  { header: 'Cluster', hide: 'always', value: (issue) => issue.cluster },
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
        {issue.status === 'fixed' && <ReopenButton issue={issue} />}
        <IssueButton issue={issue}>Edit</IssueButton>
        <DeleteButton issue={issue} />
      </span>
    ),
  },
];

export default function KnownIssuesPage() {
  const issues = usePages(listKnownIssues);
  const counts = useAll(listIssueCounts).data;
  return (
    <TriageFrame>
      <Loaded query={issues}>
        {(rows) => (
          <Table
            title="Known issues"
            tools={<IssueButton issue={{}}>New known issue</IssueButton>}
            rows={rows}
            pages={issues}
            columns={columnsOf(counts && new Map(counts.map(({ id, cases }) => [id, cases])))}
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
        {issue.cluster && (
          <>
            <small>Cluster</small>
            <a className="mono" href={pagePaths.cluster(issue.cluster)}>
              {issue.cluster}
            </a>
          </>
        )}
      </div>
      {issue.history && <History changes={issue.history} />}
    </>
  );
}

const FIELD_LABELS = new Map<string, string>([...PATTERN_LABELS, ['expiresAt', 'Expiry']]);

function History({ changes }: { changes: NonNullable<KnownIssue['history']> }) {
  const shown = (value?: string) => (value === undefined ? 'none' : <code>{value}</code>);
  return (
    <details className="issue-history">
      <summary>
        <small>{plural(changes.length, 'change')}</small>
      </summary>
      <ul>
        {changes.toReversed().map(({ at, by, action, fields = [] }, index) => (
          <li key={index}>
            {capitalize(action)} by {by ?? 'a result'}, <Time iso={at} relative />
            {fields.map(({ field, from, to }) => (
              <div key={field} className="muted">
                {FIELD_LABELS.get(field) ?? capitalize(field)}: {shown(from)} → {shown(to)}
              </div>
            ))}
          </li>
        ))}
      </ul>
    </details>
  );
}

function ReopenButton({ issue: { id } }: { issue: KnownIssue }) {
  const reopen = useAction(reopenKnownIssue);
  if (!useHasRole('triager')) return null;
  return (
    <>
      <ActionError error={reopen.error} />
      <button
        className="button issue-button"
        disabled={reopen.isPending}
        onClick={onFirstClick(() => reopen.mutate({ params: { id } }))}
      >
        Reopen
      </button>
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
