import { FolderLock, Plus } from 'lucide-react';
import { useState } from 'react';
import { createProject, deleteProject, listProjects, type Project } from '../../../shared/model/api/projects';
import { pagePathsBelow } from '../../../shared/model/pages';
import { DEFAULT_PROJECT } from '../../../shared/model/projects';
import { Dialog, Field } from '../../components/controls';
import { Form, type Fields } from '../../components/form';
import { SettingsFrame } from '../../components/settings-frame';
import { Empty, Loaded, Notice } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { call, useApi } from '../../lib/api';
import { PROJECT } from '../../lib/paths';
import { useSession } from '../../lib/session';

const COLUMNS: Column<Project>[] = [
  {
    header: 'Name',
    wide: true,
    value: ({ name }) => name,
    cell: ({ name, path }) => (
      <a className="strong" href={`${path}/`}>
        {name}
      </a>
    ),
  },
  {
    header: 'Address',
    hide: 'narrow',
    value: ({ path }) => location.origin + path,
    cell: ({ path }) => <code className="muted">{location.origin + path}</code>,
  },
  { header: 'Access', hide: 'header', cell: ({ path }) => <a href={pagePathsBelow(path).access()}>Access</a> },
  { header: 'Delete', hide: 'header', cell: ({ name }) => <DeleteButton name={name} /> },
];

export default function ProjectsPage() {
  return (
    <SettingsFrame>
      <Projects />
    </SettingsFrame>
  );
}

function Projects() {
  const projects = useApi(listProjects);
  const isBehindIap = useSession().data?.signIn === 'iap';
  const [isOpen, setOpen] = useState(false);
  const add = (
    <button className="button primary" onClick={() => setOpen(true)}>
      <Plus />
      New project
    </button>
  );
  return (
    <Loaded query={projects}>
      {({ items }) => (
        <>
          <Table
            title="Projects"
            tools={add}
            rows={items.filter(({ name }) => name !== DEFAULT_PROJECT)}
            columns={COLUMNS}
            rowKey={({ name }) => name}
            empty={
              <Empty icon={FolderLock} title="There are no other projects">
                Each has its own address, results, people and tokens, and sees nothing of any other.
              </Empty>
            }
          />
          {isOpen && (
            <Dialog title="New project" onClose={() => setOpen(false)}>
              <Form
                verb="Create"
                send={({ name = '' }) => call(createProject, { body: { name } })}
                onDone={() => setOpen(false)}
              >
                <Field
                  label="Name"
                  hint="Small letters, digits and hyphens. It is part of the address, and cannot be changed."
                >
                  <input name="name" required maxLength={40} autoComplete="off" placeholder="acme-tv" />
                </Field>
                {isBehindIap && items.length === 1 && (
                  <Notice>
                    From now on, newcomers whom IAP admits need a role. Those who have come so far keep theirs.
                  </Notice>
                )}
              </Form>
            </Dialog>
          )}
        </>
      )}
    </Loaded>
  );
}

function DeleteButton({ name }: { name: string }) {
  const [isOpen, setOpen] = useState(false);
  async function send({ confirm }: Fields) {
    if (confirm !== name) throw new Error(`To delete it, type ${name}.`);
    await call(deleteProject, { params: { name }, query: { confirm } });
    if (name === PROJECT) await new Promise(() => location.assign(pagePathsBelow('').projects()));
  }
  return (
    <>
      <button className="button danger" aria-label={`Delete ${name}`} onClick={() => setOpen(true)}>
        Delete
      </button>
      {isOpen && (
        <Dialog title={`Delete ${name}?`} onClose={() => setOpen(false)}>
          <Form verb="Delete for good" send={send} quiet>
            <Notice tone="warn">
              All of its results, files, known issues, tokens and roles are removed. This cannot be undone.
            </Notice>
            <Field label="Type its name">
              <input name="confirm" required autoComplete="off" />
            </Field>
          </Form>
        </Dialog>
      )}
    </>
  );
}
