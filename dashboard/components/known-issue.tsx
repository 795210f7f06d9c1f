import { Bug, ShieldCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import {
  createKnownIssue,
  putKnownIssue,
  type IssueNote,
  type IssuePatterns,
  type KnownIssue,
} from '../../shared/model/api/known-issues';
import { call } from '../lib/api';
import { useHasRole } from '../lib/session';
import { Badge } from './badges';
import { Dialog, Field } from './controls';
import { Form, type Fields } from './form';
import { ExternalLink } from './text';

export const PATTERN_LABELS: [keyof IssuePatterns | 'product' | 'suiteVersion', string][] = [
  ['module', 'Module'],
  ['case', 'Case'],
  ['reason', 'Message'],
  ['branch', 'Branch'],
  ['target', 'Target'],
  ['abi', 'ABI'],
  ['suite', 'Suite'],
  ['brand', 'Brand'],
  ['keys', 'Keys'],
  ['product', 'Products'],
  ['suiteVersion', 'Suite versions'],
];

export function IssueLine({ issue }: { issue: IssueNote }) {
  return (
    <span className="wrap">
      <IssueBadge issue={issue} /> {issue.note} {issue.link && <ExternalLink url={issue.link} />}
    </span>
  );
}

export function IssueBadge({ issue }: { issue: IssueNote }) {
  if (!issue.waiver) return <Badge tone="info">known issue</Badge>;
  return (
    <Badge tone="good" title={`Granted by ${issue.grantedBy} on ${dayOf(issue.grantedAt)}`}>
      waived
    </Badge>
  );
}

/** Opens the form with `issue` filled in: the patterns of a new one, or one to edit. */
export function IssueButton({
  issue,
  children = 'Mark as known',
}: {
  issue: Partial<KnownIssue>;
  children?: ReactNode;
}) {
  const [isOpen, setOpen] = useState(false);
  if (!useHasRole(issue.waiver ? 'administrator' : 'triager')) return null;
  return (
    <>
      <button className="button issue-button" onClick={() => setOpen(true)}>
        {!issue.id && (issue.waiver ? <ShieldCheck /> : <Bug />)}
        {children}
      </button>
      {isOpen && <IssueDialog issue={issue} onClose={() => setOpen(false)} />}
    </>
  );
}

/** A date field holds a day in the viewer's zone. The Swedish form of a date is the ISO one. */
const dayOf = (iso?: string) => iso && new Date(iso).toLocaleDateString('sv');
const endOf = (day?: string) => day && new Date(`${day}T23:59:59`).toISOString();

function IssueDialog({ issue, onClose }: { issue: Partial<KnownIssue>; onClose(): void }) {
  const [waiver, setWaiver] = useState(issue.waiver ?? false);
  const mayWaive = useHasRole('administrator');
  const title = waiver ? ['Grant a waiver', 'Edit the waiver'] : ['Mark as a known issue', 'Edit the known issue'];
  function save({ expiresAt, ...fields }: Fields) {
    // A text field drops line breaks, without which the pattern would no longer match its case.
    for (const [name] of PATTERN_LABELS) {
      const given = issue[name];
      if (given && fields[name] === given.replace(/[\r\n]/g, '')) fields[name] = given;
    }
    const body = { ...fields, expiresAt: endOf(expiresAt), waiver: waiver || undefined };
    return issue.id ? call(putKnownIssue, { params: { id: issue.id }, body }) : call(createKnownIssue, { body });
  }
  return (
    <Dialog title={title[issue.id ? 1 : 0]!} onClose={onClose}>
      <Form className="issue-form" verb="Save" send={save} onDone={onClose}>
        <Field label="Note">
          <textarea name="note" rows={2} maxLength={4000} defaultValue={issue.note} />
        </Field>
        <Field label="Link to the bug">
          <input name="link" type="url" placeholder="https://" required={waiver} defaultValue={issue.link} />
        </Field>
        {mayWaive && (
          <label className="row">
            <input type="checkbox" checked={waiver} onChange={(event) => setWaiver(event.target.checked)} />
            Waiver: a build can be ready with these failures
          </label>
        )}
        <Field label="Last day" hint={`Without one, it ends once ${waiver ? 'it is deleted' : 'its cases are fixed'}.`}>
          <input name="expiresAt" type="date" defaultValue={dayOf(issue.expiresAt)} />
        </Field>
        <p className="muted">
          Failures that match every field below are still counted, but notify nobody. <code>*</code> stands for any
          text.
        </p>
        {PATTERN_LABELS.map(([name, label]) => (
          <Field key={name} label={label}>
            <input name={name} placeholder="Any" spellCheck={false} defaultValue={issue[name]} />
          </Field>
        ))}
      </Form>
    </Dialog>
  );
}
