// What can be done with clusters, from the queue and from a cluster's own page.
import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ClipboardEvent, type ReactNode } from 'react';
import { createKnownIssue } from '../../../shared/model/api/known-issues';
import { assignClusters } from '../../../shared/model/api/owners';
import { getBug, getIssueDraft, getTracker, type QueueRow } from '../../../shared/model/api/triage';
import { Dialog, Field } from '../../components/controls';
import { Form, type Fields } from '../../components/form';
import { IssueDialog } from '../../components/known-issue';
import { OwnerInput, useOwnerNames } from '../../components/owner-input';
import { ActionError, Loaded, Notice } from '../../components/states';
import { CodeBlock, ExternalLink } from '../../components/text';
import { call, refreshAll, useApi } from '../../lib/api';
import { plural } from '../../lib/format';
import { BASE_URL, pagePaths } from '../../lib/paths';
import { useHasRole, useSession } from '../../lib/session';

export type Action = 'assign' | 'mark' | 'file';
export type Act = (action: Action, rows: QueueRow[]) => void;

interface Props {
  rows: QueueRow[];
  onClose(): void;
  onDone(): void;
}

/** More would push the field out of sight on a phone. */
const OWNERS_OFFERED = 15;

const bugRequest = ({ id }: QueueRow) => ({ params: { id }, query: { base: BASE_URL } });

/** The dialogs belong to the page, so that they outlast a row that leaves the list. */
export function useActions(afterAction?: () => void) {
  const [open, setOpen] = useState<{ action: Action; rows: QueueRow[] }>();
  const hasTracker = Boolean(useApi(getTracker).data?.tracker);
  const act: Act = (action, rows) => {
    if (rows.length === 0) return;
    if (action === 'file' && hasTracker) openTracker(rows[0]!);
    setOpen({ action, rows });
  };
  const onClose = () => setOpen(undefined);
  function onDone() {
    onClose();
    afterAction?.();
  }
  const Shown =
    open &&
    { assign: AssignDialog, mark: open.rows.length > 1 ? MarkAllDialog : MarkDialog, file: BugDialog }[open.action];
  return { act, dialog: Shown && <Shown rows={open.rows} onClose={onClose} onDone={onDone} /> };
}

/** A browser allows a new tab only during the click, so the tab is opened before its address is known. */
function openTracker(row: QueueRow): void {
  const tab = window.open();
  if (!tab) return;
  tab.opener = null;
  call(getBug, bugRequest(row)).then(
    ({ url }) => (url ? tab.location.replace(url) : tab.close()),
    () => tab.close(),
  );
}

function assign(rows: QueueRow[], owner: string | null) {
  return call(assignClusters, { body: { clusters: rows.map(({ id }) => id), owner } });
}

async function markKnown({ id }: QueueRow, { note, link }: Fields) {
  const draft = await call(getIssueDraft, { params: { id } });
  return call(createKnownIssue, { body: { ...draft, note, link } });
}

interface OwnerChipsProps {
  onChoose(owner: string): void;
  disabled?: boolean;
  /** Further chips. */
  children?: ReactNode;
}

function OwnerChips({ onChoose, disabled, children }: OwnerChipsProps) {
  const caller = useSession().data?.caller;
  const me = caller?.email ?? caller?.name;
  const others = useOwnerNames().filter((name) => name !== me);
  return (
    <div className="row">
      {[...(me ? [me] : []), ...others.slice(0, OWNERS_OFFERED)].map((name) => (
        <button key={name} type="button" className="chip" disabled={disabled} onClick={() => onChoose(name)}>
          <span className="clip">{name === me ? 'Me' : name}</span>
        </button>
      ))}
      {children}
    </div>
  );
}

function AssignDialog({ rows, onClose, onDone }: Props) {
  const choose = useMutation({
    mutationFn: (owner: string | null) => assign(rows, owner).then(refreshAll),
    onSuccess: onDone,
  });
  return (
    <Dialog title={`Assign ${plural(rows.length, 'cluster')}`} onClose={onClose}>
      <Form verb="Assign" send={({ owner = '' }) => assign(rows, owner)} onDone={onDone}>
        <Field label="Owner" hint="A team or a person. It goes before the rules, also for failures that join later.">
          <OwnerInput required />
        </Field>
        <OwnerChips onChoose={choose.mutate} disabled={choose.isPending}>
          {rows.some(({ assigned }) => assigned) && (
            <button type="button" className="chip" disabled={choose.isPending} onClick={() => choose.mutate(null)}>
              Leave it to the rules
            </button>
          )}
        </OwnerChips>
        <ActionError error={choose.error} />
      </Form>
    </Dialog>
  );
}

function MarkDialog({ rows, onClose, onDone }: Props) {
  const { data, error } = useApi(getIssueDraft, { params: { id: rows[0]!.id } });
  if (data) return <IssueDialog issue={data} onClose={onClose} onDone={onDone} />;
  return (
    error && (
      <Dialog title="Mark as a known issue" onClose={onClose}>
        <ActionError error={error} />
      </Dialog>
    )
  );
}

function MarkAllDialog({ rows, onClose, onDone }: Props) {
  const cases = rows.reduce((sum, row) => sum + row.cases, 0);
  // One after another, since all issues lie in one entity group. A second try makes no duplicates.
  async function markAll(fields: Fields) {
    for (const row of rows) await markKnown(row, fields);
  }
  return (
    <Dialog title={`Mark ${plural(rows.length, 'cluster')} as known`} onClose={onClose}>
      <Form verb="Save" send={markAll} onDone={onDone}>
        <Field label="Note">
          <textarea name="note" rows={2} maxLength={4000} />
        </Field>
        <Field label="Link to the bug">
          <input name="link" type="url" placeholder="https://" />
        </Field>
        <Notice>Each cluster gets an issue that covers it alone: {plural(cases, 'failing case')} in all.</Notice>
      </Form>
    </Dialog>
  );
}

function BugDialog({ rows, onClose, onDone }: Props) {
  const row = rows[0]!;
  const bug = useApi(getBug, bugRequest(row));
  const isAdministrator = useHasRole('administrator');
  const present = row.unownedCases === 0 && row.owners.length === 1 ? row.owners[0] : undefined;
  const [owner, setOwner] = useState(present ?? '');
  const address = useRef<HTMLInputElement>(null);
  // A paste saves, so the owner comes first. Most clusters have one, and need only the paste.
  useEffect(() => address.current!.focus(), []);
  function choose(name: string) {
    setOwner(name);
    address.current!.focus();
  }
  async function save({ link }: Fields) {
    await markKnown(row, { link, note: bug.data?.title });
    if (owner.trim() && owner !== present) await assign([row], owner);
  }
  function saveOnPaste(event: ClipboardEvent<HTMLInputElement>) {
    const text = event.clipboardData.getData('text').trim();
    // The address of the form, which has the whole text in it, is not the bug's.
    if (event.currentTarget.value || !/^https?:\/\/\S{1,300}$/.test(text)) return;
    event.preventDefault();
    event.currentTarget.value = text;
    event.currentTarget.form!.requestSubmit();
  }
  return (
    <Dialog title="File a bug" onClose={onClose}>
      <Form verb="Save" send={save} onDone={onDone}>
        <Field label="Owner">
          <OwnerInput
            value={owner}
            onChange={({ target }) => setOwner(target.value)}
            placeholder={row.owners.join(', ') || 'Nobody yet'}
          />
        </Field>
        {!present && <OwnerChips onChoose={choose} />}
        <Field
          label="The bug's address"
          hint="Paste it once the bug is filed. That saves, and makes this cluster a known issue."
        >
          <input
            ref={address}
            name="link"
            type="url"
            required
            placeholder="https://"
            autoComplete="off"
            onPaste={saveOnPaste}
          />
        </Field>
        <Loaded query={bug}>
          {({ title, description, url }) =>
            url ? (
              <Notice>
                The form is filled in as “{title}”. <ExternalLink url={url}>Open the tracker again</ExternalLink>
              </Notice>
            ) : (
              <>
                <Notice>
                  No tracker is set, so copy this into yours.{' '}
                  {isAdministrator && <a href={pagePaths.tracker()}>Set the tracker</a>}
                </Notice>
                <div className="bug-text">
                  <CodeBlock text={`${title}\n\n${description}`} />
                </div>
              </>
            )
          }
        </Loaded>
      </Form>
    </Dialog>
  );
}
