import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import { createToken, listTokens, revokeToken, type CreatedToken, type Token } from '../../../shared/model/api/access';
import { Role } from '../../../shared/model/caller';
import { Badge } from '../../components/badges';
import { timeColumn } from '../../components/columns';
import { ConfirmButton } from '../../components/confirm-button';
import { Dialog, Field } from '../../components/controls';
import { Form, type Fields } from '../../components/form';
import { SettingsFrame } from '../../components/settings-frame';
import { Empty, Loaded, Notice } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { CodeBlock, Time } from '../../components/text';
import { call, useAll } from '../../lib/api';
import { onFirstClick } from '../../lib/clicks';
import { useSession } from '../../lib/session';
import { RoleBadge, RoleField } from './role-field';

function InUse({ id }: { id: string }) {
  return useSession().data?.caller?.tokenId === id && <Badge tone="good">you are using this one</Badge>;
}

const COLUMNS: Column<Token>[] = [
  {
    header: 'Name',
    wide: true,
    value: ({ name }) => name,
    cell: ({ id, name, email, role, expiresAt }) => (
      <>
        <span className="row">
          <span className="strong">{name}</span>
          <RoleBadge role={role} />
          <InUse id={id} />
          {expiresAt && Date.parse(expiresAt) < Date.now() && <Badge tone="bad">expired</Badge>}
        </span>
        <small>{email}</small>
      </>
    ),
  },
  { header: 'Role', hide: 'always', value: ({ role }) => role },
  { header: 'Email', hide: 'always', value: ({ email }) => email },
  { header: 'ID', hide: 'narrow', value: ({ id }) => id, cell: ({ id }) => <code className="muted">{id}</code> },
  { ...timeColumn('Created', (token: Token) => token.createdAt), hide: 'narrow' },
  { header: 'By', hide: 'narrow', value: ({ createdBy }) => createdBy },
  {
    header: 'Expires',
    hide: 'narrow',
    value: ({ expiresAt }) => expiresAt,
    cell: ({ expiresAt }) => <span className="muted">{expiresAt ? <Time iso={expiresAt} /> : 'Never'}</span>,
  },
  {
    header: 'Revoke',
    hide: 'header',
    cell: ({ id, name }) => (
      <ConfirmButton verb="Revoke" subject={name} act={() => call(revokeToken, { params: { id } })}>
        Whatever uses this token stops working, and anyone who signed in with it is signed out. <InUse id={id} />
      </ConfirmButton>
    ),
  },
];

export default function TokensPage() {
  return (
    <SettingsFrame>
      <Tokens />
    </SettingsFrame>
  );
}

function Tokens() {
  const tokens = useAll(listTokens);
  const [isOpen, setOpen] = useState(false);
  const add = (
    <button className="button primary" onClick={() => setOpen(true)}>
      <Plus />
      New token
    </button>
  );
  return (
    <>
      {useSession().data?.signIn === 'none' && (
        <Notice>Tokens are not checked until this server requires sign-in.</Notice>
      )}
      <Loaded query={tokens}>
        {(rows) => (
          <Table
            title="Tokens"
            tools={add}
            rows={rows.toSorted((left, right) => right.createdAt.localeCompare(left.createdAt))}
            columns={COLUMNS}
            rowKey={({ id }) => id}
            empty={
              <Empty icon={KeyRound} title="There are no tokens">
                Give each host, job and person one of their own, so that each can be revoked alone.
              </Empty>
            }
          />
        )}
      </Loaded>
      {isOpen && <TokenDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function create({ name = '', role, email, expiresInDays: days }: Fields) {
  return call(createToken, {
    body: { name, role: Role.parse(role), email, expiresInDays: days ? Number(days) : undefined },
  });
}

function TokenDialog({ onClose }: { onClose(): void }) {
  const [created, setCreated] = useState<CreatedToken>();
  return (
    <Dialog title={created ? `Token for ${created.name}` : 'New token'} onClose={onClose}>
      {created ? (
        <div className="stack">
          <Notice tone="warn">Copy it now. It is never shown again.</Notice>
          <CodeBlock text={created.token} />
          <button className="button primary" onClick={onFirstClick(onClose)} autoFocus>
            Done
          </button>
        </div>
      ) : (
        <Form verb="Create" send={create} onDone={setCreated}>
          <Field label="Name" hint="The host, job or person that will hold it.">
            <input name="name" required maxLength={200} autoComplete="off" />
          </Field>
          <RoleField initial="uploader" />
          <Field label="Email" hint="Only for a person. Notifications about their favourites go there.">
            <input name="email" type="email" autoComplete="off" />
          </Field>
          <Field label="Days until it expires" hint="Without a number, it lasts until it is revoked.">
            <input name="expiresInDays" type="number" min={1} max={3650} />
          </Field>
        </Form>
      )}
    </Dialog>
  );
}
