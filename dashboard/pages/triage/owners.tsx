import { ArrowDown, Plus, Trash2 } from 'lucide-react';
import { useId, useState } from 'react';
import { getOwners, putOwnerAddresses, putOwners, type Owners } from '../../../shared/model/api/owners';
import { listWebhooks } from '../../../shared/model/api/webhooks';
import { withQuery } from '../../../shared/model/pages';
import { Dialog, Field } from '../../components/controls';
import { Form, linesOf } from '../../components/form';
import { Card } from '../../components/page';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { call, useAll, useApi } from '../../lib/api';
import { pagePaths } from '../../lib/paths';
import { useHasRole } from '../../lib/session';
import { TriageFrame } from './frame';

type Owner = Owners['owners'][number];

const BLANK = { module: '', case: '', owner: '' };
const FIELDS = [
  ['module', 'Module', 'CtsCamera*'],
  ['case', 'Case', 'Every case'],
  ['owner', 'Owner', 'A team or a person'],
] as const;

export default function OwnersPage() {
  return (
    <TriageFrame>
      <Loaded query={useApi(getOwners)}>
        {(owners) => (
          <>
            <Rules {...owners} />
            <Contacts owners={owners.owners} />
          </>
        )}
      </Loaded>
    </TriageFrame>
  );
}

function Rules({ rules, owners }: Owners) {
  const mayEdit = useHasRole('triager');
  const listId = useId();
  // Until the first edit the page follows the server, where a script may put other rules.
  const [edited, setEdited] = useState<(typeof BLANK)[]>();
  const rows = edited ?? (rules.length > 0 ? rules.map((rule) => ({ ...rule, case: rule.case ?? '' })) : [BLANK]);
  function save() {
    const filled = rows.filter((row) => FIELDS.some(([field]) => row[field].trim()));
    return call(putOwners, { body: { rules: filled.map((row) => ({ ...row, case: row.case.trim() || undefined })) } });
  }
  return (
    <Card title="Rules">
      <Form
        verb={mayEdit ? 'Save the rules' : undefined}
        send={save}
        onDone={() => setEdited(undefined)}
        doneText={edited ? undefined : 'Saved.'}
      >
        <p className="muted">
          The last rule that matches a failure gives its owner. <code>*</code> stands for any text.
        </p>
        <fieldset className="owner-rules" disabled={!mayEdit}>
          <div className="owner-rule not-narrow" aria-hidden>
            {FIELDS.map(([field, label]) => (
              <small key={field}>{label}</small>
            ))}
          </div>
          {rows.map((row, at) => (
            <div key={at} className="owner-rule">
              {FIELDS.map(([field, label, placeholder]) => (
                <label key={field}>
                  <small className="only-narrow">{label}</small>
                  <input
                    aria-label={`${label} of rule ${at + 1}`}
                    placeholder={placeholder}
                    spellCheck={false}
                    list={field === 'owner' ? listId : undefined}
                    required={field !== 'case' && Object.values(row).some(Boolean)}
                    value={row[field]}
                    onChange={({ target }) => setEdited(rows.with(at, { ...row, [field]: target.value }))}
                  />
                </label>
              ))}
              <span className="strip">
                <button
                  type="button"
                  className="icon-button"
                  aria-label={`Move rule ${at + 1} down`}
                  disabled={at === rows.length - 1}
                  onClick={() => setEdited(rows.toSpliced(at, 2, rows[at + 1]!, row))}
                >
                  <ArrowDown />
                </button>
                <button
                  type="button"
                  className="icon-button"
                  aria-label={`Remove rule ${at + 1}`}
                  onClick={() => setEdited(rows.toSpliced(at, 1))}
                >
                  <Trash2 />
                </button>
              </span>
            </div>
          ))}
        </fieldset>
        <datalist id={listId}>
          {owners.map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        {mayEdit && (
          <button type="button" className="button" onClick={() => setEdited([...rows, BLANK])}>
            <Plus />
            Add a rule
          </button>
        )}
      </Form>
    </Card>
  );
}

function Contacts({ owners }: Pick<Owners, 'owners'>) {
  const isAdministrator = useHasRole('administrator');
  const webhooks = useAll(listWebhooks, {}, { enabled: isAdministrator }).data ?? [];
  const [editing, setEditing] = useState<Owner>();
  const forAdministrators: Column<Owner>[] = [
    {
      header: 'Webhook',
      hide: 'narrow',
      cell: ({ name }) => (
        <a href={pagePaths.webhooks()}>
          {webhooks.flatMap((webhook) => (webhook.owner === name ? webhook.name : [])).join(', ') || 'Add one'}
        </a>
      ),
    },
    {
      header: 'Actions',
      hide: 'header',
      cell: (owner) => (
        <button className="button" aria-label={`Edit the addresses of ${owner.name}`} onClick={() => setEditing(owner)}>
          Edit
        </button>
      ),
    },
  ];
  const columns: Column<Owner>[] = [
    {
      header: 'Owner',
      value: ({ name }) => name,
      cell: ({ name }) => (
        <a className="clip owner" href={withQuery(pagePaths.triage(), { owner: name })}>
          {name}
        </a>
      ),
    },
    {
      header: 'Mailed to',
      wide: true,
      value: ({ addresses }) => addresses.join(', '),
      cell: ({ addresses }) => addresses.join(', ') || <span className="muted">Nobody</span>,
    },
    ...(isAdministrator ? forAdministrators : []),
  ];
  const close = () => setEditing(undefined);
  return (
    <>
      <Table
        title="Owners"
        rows={owners}
        columns={columns}
        rowKey={({ name }) => name}
        empty={<Empty title="No owners yet">Name one in a rule, or assign a cluster in the queue.</Empty>}
      />
      {editing && (
        <Dialog title={`Mail for ${editing.name}`} onClose={close}>
          <Form
            verb="Save"
            send={({ addresses }) =>
              call(putOwnerAddresses, { params: { name: editing.name }, body: { addresses: linesOf(addresses) } })
            }
            onDone={close}
          >
            <Field
              label="Addresses"
              hint="One a line. Each is told of this owner's breakages, and sees them under Mine."
            >
              <textarea name="addresses" rows={4} spellCheck={false} defaultValue={editing.addresses.join('\n')} />
            </Field>
          </Form>
        </Dialog>
      )}
    </>
  );
}
