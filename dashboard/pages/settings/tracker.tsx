import { useState } from 'react';
import { deleteTracker, getTracker, putTracker, type Tracker } from '../../../shared/model/api/triage';
import { Field, Select } from '../../components/controls';
import { Form, type Fields } from '../../components/form';
import { Card } from '../../components/page';
import { SettingsFrame } from '../../components/settings-frame';
import { Loaded } from '../../components/states';
import { call, useApi } from '../../lib/api';

const TYPES: Record<Tracker['type'], { label: string; example: string }> = {
  jira: { label: 'Jira', example: 'https://jira.example.com' },
  github: { label: 'GitHub', example: 'https://github.com/OWNER/REPOSITORY' },
  gitlab: { label: 'GitLab', example: 'https://gitlab.com/GROUP/PROJECT' },
  redmine: { label: 'Redmine', example: 'https://redmine.example.com/projects/NAME' },
  template: {
    label: 'Another, by a template',
    example: 'https://bugs.example.com/new?title={title}&text={description}',
  },
};
const OPTIONS = [
  { value: '', label: 'None' },
  ...Object.entries(TYPES).map(([value, { label }]) => ({ value, label })),
];

export default function TrackerPage() {
  return (
    <SettingsFrame>
      <Card title="Bug tracker">
        <Loaded query={useApi(getTracker)}>{({ tracker }) => <TrackerForm tracker={tracker} />}</Loaded>
      </Card>
    </SettingsFrame>
  );
}

function TrackerForm({ tracker }: { tracker?: Tracker }) {
  const [type, setType] = useState<Tracker['type'] | ''>(tracker?.type ?? '');
  function save({ url = '', projectId, issueTypeId, maxUrlLength }: Fields) {
    const limit = maxUrlLength ? Number(maxUrlLength) : undefined;
    return type
      ? call(putTracker, { body: { type, url, projectId, issueTypeId, maxUrlLength: limit } })
      : call(deleteTracker);
  }
  return (
    <Form verb="Save" send={save} doneText="Saved.">
      <p className="muted">
        “File a bug” opens the tracker’s own form in the user’s browser, filled in. The dashboard needs no account
        there.
      </p>
      <Field label="Tracker">
        <Select label="Tracker" value={type} options={OPTIONS} onChange={(next) => setType(next as typeof type)} />
      </Field>
      {type && (
        <Field label="Address" hint={`Such as ${TYPES[type].example}`}>
          <input name="url" required spellCheck={false} defaultValue={tracker?.url} />
        </Field>
      )}
      {type === 'jira' && (
        <>
          <Field label="Project ID" hint="The number that /rest/api/2/project/KEY gives as id.">
            <input name="projectId" required inputMode="numeric" defaultValue={tracker?.projectId} />
          </Field>
          <Field label="Issue type ID" hint="The same answer lists them under issueTypes.">
            <input name="issueTypeId" required inputMode="numeric" defaultValue={tracker?.issueTypeId} />
          </Field>
        </>
      )}
      {type && (
        <Field label="Longest address" hint="In characters. The trace is cut to fit.">
          <input
            name="maxUrlLength"
            type="number"
            placeholder={type === 'template' ? '2000' : '6000'}
            defaultValue={tracker?.maxUrlLength}
          />
        </Field>
      )}
    </Form>
  );
}
