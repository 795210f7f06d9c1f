import { BellOff, ShieldCheck } from 'lucide-react';
import { useRef, useState, type ChangeEvent, type ReactNode } from 'react';
import {
  createKnownIssue,
  editKnownIssue,
  KnownIssueDraft,
  type IssueNote,
  type IssuePatterns,
  type KnownIssue,
} from '../../shared/model/api/known-issues';
import { call } from '../lib/api';
import { checkFields } from '../lib/field-faults';
import { useHasRole } from '../lib/session';
import { Badge } from './badges';
import { Dialog, Field } from './controls';
import { Form, type Fields } from './form';
import { IssuePreview } from './issue-preview';
import { ExternalLink } from './text';

export const PATTERN_LABELS: [Exclude<keyof IssuePatterns, 'cluster'> | 'product' | 'suiteVersion', string][] = [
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
        {!issue.id && (issue.waiver ? <ShieldCheck /> : <BellOff />)}
        {children}
      </button>
      {isOpen && <IssueDialog issue={issue} onClose={() => setOpen(false)} />}
    </>
  );
}

/** A date field holds a day in the viewer's zone. The Swedish form of a date is the ISO one. */
const dayOf = (iso?: string) => iso && new Date(iso).toLocaleDateString('sv');
const endOf = (day?: string) => day && new Date(`${day}T23:59:59`).toISOString();

/** Long enough to skip most keys of a word. */
const TYPING_PAUSE_MS = 200;
const PATTERN_NAMES = ['cluster' as const, ...PATTERN_LABELS.map(([name]) => name)];

/** A text field drops line breaks, without which a pattern that was left alone would no longer match its case. */
function patternsOf(issue: Partial<KnownIssue>, fields: Fields): Fields {
  const valueOf = (name: (typeof PATTERN_NAMES)[number]) =>
    fields[name] === issue[name]?.replace(/[\r\n]/g, '') ? issue[name] : fields[name]?.trim() || undefined;
  return Object.fromEntries(PATTERN_NAMES.map((name) => [name, valueOf(name)]));
}

function saveIssue(issue: Partial<KnownIssue>, fields: Fields, waiver: boolean) {
  const draft = {
    ...patternsOf(issue, fields),
    note: fields.note?.replaceAll('\r\n', '\n') ?? '',
    link: fields.link,
    // The same day ends at another time in another zone.
    expiresAt: fields.expiresAt === dayOf(issue.expiresAt) ? issue.expiresAt : endOf(fields.expiresAt),
    waiver: waiver || undefined,
  };
  if (!issue.id) return call(createKnownIssue, { body: draft });
  checkFields(KnownIssueDraft, draft);
  const edits = Object.entries(draft).filter(
    ([name, value]) => (value || '') !== (issue[name as keyof KnownIssue] || ''),
  );
  const body = Object.fromEntries(edits.map(([name, value]) => [name, value ?? null]));
  return call(editKnownIssue, { params: { id: issue.id }, body });
}

export function IssueDialog(props: { issue: Partial<KnownIssue>; onClose(): void; onDone?(): void }) {
  const { onClose, onDone = onClose } = props;
  // As it was when the dialog opened, so that what another person edits meanwhile is not taken for an edit here.
  const [issue] = useState(props.issue);
  const [waiver, setWaiver] = useState(issue.waiver ?? false);
  const [patterns, setPatterns] = useState<Fields>(
    Object.fromEntries(PATTERN_NAMES.map((name) => [name, issue[name]])),
  );
  const timer = useRef<number>(undefined);
  const mayWaive = useHasRole('administrator');
  const title = waiver ? ['Grant a waiver', 'Edit the waiver'] : ['Mark as a known issue', 'Edit the known issue'];
  function preview({ currentTarget: { form } }: ChangeEvent<HTMLInputElement>) {
    clearTimeout(timer.current);
    const fields = Object.fromEntries(new FormData(form!)) as Fields;
    timer.current = window.setTimeout(() => setPatterns(patternsOf(issue, fields)), TYPING_PAUSE_MS);
  }
  return (
    <Dialog title={title[issue.id ? 1 : 0]!} onClose={onClose}>
      <Form className="issue-form" verb="Save" send={(fields) => saveIssue(issue, fields, waiver)} onDone={onDone}>
        <Field label="Note">
          <textarea name="note" rows={2} maxLength={4000} defaultValue={issue.note} />
        </Field>
        <Field label="Link to the bug">
          <input name="link" type="url" placeholder="https://" required={waiver} defaultValue={issue.link} />
        </Field>
        <Field label="Last day" hint={`Without one, it ends once ${waiver ? 'it is deleted' : 'its cases are fixed'}.`}>
          <input name="expiresAt" type="date" defaultValue={dayOf(issue.expiresAt)} />
        </Field>
        {mayWaive && (
          <label className="row">
            <input type="checkbox" checked={waiver} onChange={(event) => setWaiver(event.target.checked)} />
            Waiver: a build can be ready with these failures
          </label>
        )}
        <p className="muted">
          Failures that match every field below are still counted, but notify nobody. <code>*</code> stands for any
          text.
        </p>
        {issue.cluster && (
          <label className="row">
            <input name="cluster" type="checkbox" value={issue.cluster} defaultChecked onChange={preview} />
            Only this cluster, so that a similar failure is still told
          </label>
        )}
        {PATTERN_LABELS.map(([name, label]) => (
          <Field key={name} label={label}>
            <input name={name} placeholder="Any" spellCheck={false} defaultValue={issue[name]} onChange={preview} />
          </Field>
        ))}
        <div className="issue-preview">
          <IssuePreview patterns={patterns} />
        </div>
      </Form>
    </Dialog>
  );
}
