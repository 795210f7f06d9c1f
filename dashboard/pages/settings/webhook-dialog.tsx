import { useState } from 'react';
import { createWebhook, updateWebhook, WebhookType, type Webhook } from '../../../shared/model/api/webhooks';
import { Dialog, Field, Select } from '../../components/controls';
import { Form, linesOf, type Fields } from '../../components/form';
import { OwnerInput } from '../../components/owner-input';
import { call } from '../../lib/api';
import { ProductsField } from './products-field';

export const TYPE_LABELS: Record<WebhookType, string> = {
  slack: 'Slack',
  'google-chat': 'Google Chat',
  json: 'Signed JSON',
};
const TYPE_OPTIONS = WebhookType.options.map((value) => ({ value, label: TYPE_LABELS[value] }));

/** Edits `webhook`, or adds one. */
export function WebhookDialog({ webhook, onClose }: { webhook?: Webhook; onClose(): void }) {
  const [type, setType] = useState(webhook?.type ?? 'slack');
  function save({ name = '', url, secret, modules, products, owner = '', enabled }: Fields) {
    const body = {
      name,
      url,
      secret,
      modules: linesOf(modules),
      products: linesOf(products),
      owner,
      enabled: Boolean(enabled),
    };
    return webhook
      ? call(updateWebhook, { params: { id: webhook.id }, body })
      : call(createWebhook, { body: { ...body, url: url!, type } });
  }
  const secrecy = webhook ? 'Leave it empty to keep the present one.' : 'It is never shown again.';
  return (
    <Dialog title={webhook ? 'Edit the webhook' : 'New webhook'} onClose={onClose}>
      <Form verb="Save" send={save} onDone={onClose}>
        <Field label="Name">
          <input name="name" required maxLength={100} autoComplete="off" defaultValue={webhook?.name} />
        </Field>
        {!webhook && (
          <Field label="Type">
            <Select
              label="Type"
              value={type}
              options={TYPE_OPTIONS}
              onChange={(next) => setType(WebhookType.parse(next))}
            />
          </Field>
        )}
        <Field label="URL" hint={secrecy}>
          <input
            name="url"
            type="url"
            required={!webhook}
            autoComplete="off"
            placeholder={webhook ? `${webhook.host}/…` : 'https://'}
          />
        </Field>
        {type === 'json' && (
          <Field label="Signing secret" hint={`At least 16 characters. ${secrecy}`}>
            <input
              name="secret"
              required={!webhook}
              minLength={16}
              maxLength={200}
              autoComplete="off"
              spellCheck={false}
            />
          </Field>
        )}
        <Field label="Modules" hint="One name a line, in which * stands for any text.">
          <textarea
            name="modules"
            rows={3}
            placeholder="Every module"
            spellCheck={false}
            defaultValue={webhook?.modules.join('\n')}
          />
        </Field>
        <ProductsField products={webhook?.products} />
        <Field label="Owner" hint="With one, it is sent only that owner's broken and fixed cases.">
          <OwnerInput placeholder="Every owner" defaultValue={webhook?.owner} />
        </Field>
        <label className="row">
          <input name="enabled" type="checkbox" defaultChecked={webhook?.enabled ?? true} />
          Send notifications
        </label>
      </Form>
    </Dialog>
  );
}
