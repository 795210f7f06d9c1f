import { Plus, Users } from 'lucide-react';
import { useState } from 'react';
import {
  deleteGrant,
  endAccess,
  listGrants,
  listPeople,
  putGrant,
  type Grant,
  type Person,
} from '../../../shared/model/api/access';
import { Role } from '../../../shared/model/caller';
import { DEFAULT_PROJECT } from '../../../shared/model/projects';
import { ConfirmButton } from '../../components/confirm-button';
import { Dialog, Field } from '../../components/controls';
import { Form, type Fields } from '../../components/form';
import { SettingsFrame } from '../../components/settings-frame';
import { Empty, Loaded, Notice } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { Time } from '../../components/text';
import { call, useAll, useApi } from '../../lib/api';
import { pagePaths, PROJECT } from '../../lib/paths';
import { useProjects, useSession } from '../../lib/session';
import { RoleBadge, RoleField } from './role-field';

const GRANT_COLUMNS: Column<Grant>[] = [
  {
    header: 'Who',
    wide: true,
    value: ({ who }) => who,
    cell: ({ who, role }) => (
      <span className="row">
        <span className="strong">{who}</span>
        <RoleBadge role={role} />
      </span>
    ),
  },
  { header: 'Role', hide: 'always', value: ({ role }) => role },
  {
    header: 'Remove',
    hide: 'header',
    cell: ({ who, role }) => (
      <ConfirmButton verb="Remove" subject={who} act={() => call(deleteGrant, { params: { who } })}>
        {role === 'none'
          ? 'This address gets back any role that its domain or groups have.'
          : 'Whoever has a role only by this line loses it at once, and gets no more mail.'}
      </ConfirmButton>
    ),
  },
];

const PEOPLE_COLUMNS: Column<Person>[] = [
  {
    header: 'Name',
    wide: true,
    value: ({ name }) => name,
    cell: ({ name, email, role }) => (
      <>
        <span className="row">
          <span className="strong">{name}</span>
          <RoleBadge role={role} />
        </span>
        {name !== email && <small>{email}</small>}
      </>
    ),
  },
  { header: 'Email', hide: 'always', value: ({ email }) => email },
  { header: 'Role', hide: 'always', value: ({ role }) => role },
  {
    header: 'Last sign-in',
    hide: 'narrow',
    value: ({ signedInAt }) => signedInAt,
    cell: ({ signedInAt }) => <span className="muted">{signedInAt ? <Time iso={signedInAt} /> : 'By token only'}</span>,
  },
  { header: 'Tokens', hide: 'narrow', numeric: true, value: ({ tokens }) => tokens },
  {
    header: 'End access',
    hide: 'header',
    cell: ({ email, role }) =>
      role && (
        <ConfirmButton verb="Keep out" subject={email} act={() => call(endAccess, { params: { email } })}>
          Their access and mail end at once, whatever their groups, and their tokens are revoked. Their favourites are
          kept.
        </ConfirmButton>
      ),
  },
];

export default function AccessPage() {
  return (
    <SettingsFrame>
      <Access />
    </SettingsFrame>
  );
}

function Access() {
  const [grants, people] = [useApi(listGrants), useAll(listPeople)];
  const signIn = useSession().data?.signIn;
  const isAlone = useProjects().length === 1 && PROJECT === DEFAULT_PROJECT;
  const [isOpen, setOpen] = useState(false);
  const add = (
    <button className="button primary" onClick={() => setOpen(true)}>
      <Plus />
      Give a role
    </button>
  );
  return (
    <>
      {(signIn === 'none' || signIn === 'token') && (
        <Notice>Groups and addresses count once this server has company sign-in. See docs/access.md.</Notice>
      )}
      <Loaded query={grants}>
        {({ items }) => (
          <Table
            title="Roles"
            tools={add}
            rows={items}
            columns={GRANT_COLUMNS}
            rowKey={({ who }) => who}
            empty={
              <Empty icon={Users} title="No group or address has a role">
                Give one to a group of your company's sign-in, to a whole domain or to one address.
              </Empty>
            }
          />
        )}
      </Loaded>
      <Loaded query={people}>
        {(rows) => (
          <Table
            title="People"
            rows={rows}
            columns={PEOPLE_COLUMNS}
            rowKey={({ email }) => email}
            empty={<Empty icon={Users} title="Nobody has signed in, or holds a token with an address" />}
          />
        )}
      </Loaded>
      {isAlone && (
        <p className="muted">
          Do you test for several customers? <a href={pagePaths.projects()}>Keep their results apart</a>
        </p>
      )}
      {isOpen && <GrantDialog onClose={() => setOpen(false)} />}
    </>
  );
}

const give = ({ who = '', role }: Fields) => call(putGrant, { body: { who, role: Role.parse(role) } });

function GrantDialog({ onClose }: { onClose(): void }) {
  const hosts = PROJECT === DEFAULT_PROJECT ? '' : " For a VTS host's service account, client:ID.";
  return (
    <Dialog title="Give a role" onClose={onClose}>
      <Form verb="Save" send={give} onDone={onClose}>
        <Field label="Who" hint={`group:NAME, an address, or @example.com for a whole domain.${hosts}`}>
          <input name="who" required maxLength={300} autoComplete="off" placeholder="group:camera-team" />
        </Field>
        <RoleField initial="viewer" />
      </Form>
    </Dialog>
  );
}
