import { getProjectSettings, putProjectSettings } from '../../../shared/model/api/projects';
import { DEFAULT_PROJECT } from '../../../shared/model/projects';
import { Field } from '../../components/controls';
import { Form, linesOf, type Fields } from '../../components/form';
import { Card } from '../../components/page';
import { SettingsFrame } from '../../components/settings-frame';
import { Loaded } from '../../components/states';
import { call, useApi } from '../../lib/api';
import { PROJECT } from '../../lib/paths';
import './settings.css';

const KEPT = {
  keepPostsubmitDays: 'postsubmit runs',
  keepPresubmitDays: 'presubmit runs',
  keepLocalDays: 'local runs',
  keepEvidenceDays: 'logs and screenshots',
} as const;
const KEPT_NAMES = Object.keys(KEPT) as (keyof typeof KEPT)[];

function save(fields: Fields) {
  const { mailTo, source, sourceStrip, sourceAuthorization } = fields;
  const days = Object.fromEntries(KEPT_NAMES.map((name) => [name, fields[name] ? Number(fields[name]) : undefined]));
  return call(putProjectSettings, {
    body: { mailTo: linesOf(mailTo), ...days, source, sourceStrip, sourceAuthorization },
  });
}

export default function ProjectPage() {
  return (
    <SettingsFrame>
      <ProjectForm />
    </SettingsFrame>
  );
}

function ProjectForm() {
  return (
    <Loaded query={useApi(getProjectSettings)}>
      {(settings) => (
        <Card title={PROJECT}>
          <Form
            verb={PROJECT === DEFAULT_PROJECT ? undefined : 'Save'}
            send={save}
            doneText="Saved."
            className="stack project-form"
          >
            <Field label="Mail everything to" hint="One address a line.">
              <textarea name="mailTo" rows={3} defaultValue={settings.mailTo.join('\n')} />
            </Field>
            {KEPT_NAMES.map((name) => (
              <Field key={name} label={`Days to keep ${KEPT[name]}`}>
                <input name={name} type="number" min={1} placeholder="For good" defaultValue={settings[name]} />
              </Field>
            ))}
            <Field label="Source of covered files" hint="gitiles:URL, gerrit:URL or github:URL.">
              <input name="source" autoComplete="off" defaultValue={settings.source} />
            </Field>
            <Field label="Authorization header for the source" hint="Such as Bearer TOKEN. It is never shown again.">
              <input
                name="sourceAuthorization"
                type="password"
                autoComplete="new-password"
                placeholder={settings.hasSourceAuthorization ? 'Kept for as long as the source is' : undefined}
              />
            </Field>
            <Field label="Build folder" hint="It is taken off the front of paths in LCOV and Cobertura files.">
              <input name="sourceStrip" autoComplete="off" defaultValue={settings.sourceStrip} />
            </Field>
          </Form>
        </Card>
      )}
    </Loaded>
  );
}
