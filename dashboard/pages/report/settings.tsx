import * as api from '../../../shared/model/api/report';
import { getSchedule, putSchedule } from '../../../shared/model/api/schedule';
import { listProducts } from '../../../shared/model/api/tests';
import type { ProductScope } from '../../../shared/model/product';
import { Field, Options } from '../../components/controls';
import { Form, type Fields } from '../../components/form';
import { Card } from '../../components/page';
import { SettingsFrame } from '../../components/settings-frame';
import { Loaded, Notice } from '../../components/states';
import { call, useAll, useApi } from '../../lib/api';
import { useHasRole } from '../../lib/session';
import './report.css';

const HOURS = Array.from({ length: 24 }, (_, hour) => ({
  value: String(hour),
  label: `${String(hour).padStart(2, '0')}:00`,
}));

export default function ReportSettingsPage() {
  return (
    <SettingsFrame>
      <Subscription />
      <LabSchedule />
    </SettingsFrame>
  );
}

const valueOf = ({ product, brand }: ProductScope) => JSON.stringify({ product, brand });
const nameOf = ({ product, brand }: ProductScope) => [brand, product ?? 'all products'].filter(Boolean).join('/');

function subscribe({ scope }: Fields) {
  if (!scope) return call(api.deleteReportSubscription);
  return call(api.putReportSubscription, { body: JSON.parse(scope) as ProductScope });
}

function Subscription() {
  const products: ProductScope[] = useAll(listProducts).data ?? [];
  return (
    <Card title="Your weekly report">
      <Loaded query={useApi(api.getReportSubscription)}>
        {({ subscription, address, obstacle }) => {
          if (obstacle && !subscription) return <Notice>{obstacle}</Notice>;
          const scopes = new Map([subscription ?? {}, {}, ...products].map((scope) => [valueOf(scope), scope]));
          const options = [...scopes].map(([value, scope]) => ({ value, label: `The report of ${nameOf(scope)}` }));
          return (
            <Form verb="Save" send={subscribe} doneText="Saved." className="stack report-form">
              {obstacle && <Notice tone="warn">{obstacle}</Notice>}
              <Field label="Mail me" hint={`Each Monday, about the week before${address ? `, to ${address}` : ''}.`}>
                <select name="scope" defaultValue={subscription ? valueOf(subscription) : ''}>
                  <option value="">No report</option>
                  <Options options={options} />
                </select>
              </Field>
            </Form>
          );
        }}
      </Loaded>
    </Card>
  );
}

function LabSchedule() {
  const mayEdit = useHasRole('administrator');
  const save = ({ zone = '', hour }: Fields) => call(putSchedule, { body: { zone, hour: Number(hour) } });
  return (
    <Card title="The lab's zone and hour">
      <Loaded query={useApi(getSchedule)}>
        {({ zone, hour }) => (
          <Form verb={mayEdit ? 'Set the time' : undefined} send={save} doneText="Saved." className="stack report-form">
            <Field label="Time zone" hint="A report's days begin at midnight in this zone.">
              <input name="zone" list="zones" autoComplete="off" defaultValue={zone} disabled={!mayEdit} required />
            </Field>
            <datalist id="zones">
              {Intl.supportedValuesOf('timeZone').map((name) => (
                <option key={name} value={name} />
              ))}
            </datalist>
            <Field label="Hour" hint="Of the weekly report, and of the daily digest of performance changes.">
              <select name="hour" defaultValue={hour} disabled={!mayEdit}>
                <Options options={HOURS} />
              </select>
            </Field>
          </Form>
        )}
      </Loaded>
    </Card>
  );
}
