import { Plus, Webhook as WebhookIcon } from 'lucide-react';
import { useState } from 'react';
import {
  deleteWebhook,
  listWebhooks,
  testWebhook,
  updateWebhook,
  type Webhook,
} from '../../../shared/model/api/webhooks';
import { Badge } from '../../components/badges';
import { ConfirmButton } from '../../components/confirm-button';
import { ActionError, Empty, Loaded, Notice } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { call, useAction, useAll } from '../../lib/api';
import { SettingsFrame } from '../../components/settings-frame';
import { onFirstClick } from '../../lib/clicks';
import { TYPE_LABELS, WebhookDialog } from './webhook-dialog';
import './settings.css';

const COLUMNS: Column<Webhook>[] = [
  {
    header: 'Name',
    wide: true,
    value: ({ name }) => name,
    cell: ({ name, enabled, modules, products = [] }) => (
      <>
        <span className="row">
          <span className="strong">{name}</span>
          {!enabled && <Badge tone="warn">paused</Badge>}
        </span>
        <small>
          {modules.join(', ') || 'Every module'}
          {products.length > 0 && ` on ${products.join(', ')}`}
        </small>
        {!enabled && (
          <div>
            <small>Its unsent messages are held. It is told of nothing new.</small>
          </div>
        )}
      </>
    ),
  },
  { header: 'Modules', hide: 'always', value: ({ modules }) => modules.join('\n') },
  { header: 'Enabled', hide: 'always', value: ({ enabled }) => enabled },
  { header: 'Type', hide: 'narrow', value: ({ type }) => TYPE_LABELS[type] },
  { header: 'Host', hide: 'narrow', value: ({ host }) => host },
];

export default function WebhooksPage() {
  return (
    <SettingsFrame>
      <Webhooks />
    </SettingsFrame>
  );
}

function Webhooks() {
  const webhooks = useAll(listWebhooks);
  const test = useAction(testWebhook);
  const update = useAction(updateWebhook);
  const [editing, setEditing] = useState<{ webhook?: Webhook }>();
  const tested = webhooks.data?.find(({ id }) => id === test.variables?.params?.id)?.name;
  const actions: Column<Webhook> = {
    header: 'Actions',
    hide: 'header',
    cell(webhook) {
      const params = { id: webhook.id };
      const switchVerb = webhook.enabled ? 'Pause' : 'Resume';
      return (
        <div className="row-actions">
          <button
            className="button"
            aria-label={`Test ${webhook.name}`}
            onClick={onFirstClick(() => test.mutate({ params }))}
          >
            Test
          </button>
          <button
            className="button"
            aria-label={`${switchVerb} ${webhook.name}`}
            onClick={onFirstClick(() => update.mutate({ params, body: { enabled: !webhook.enabled } }))}
          >
            {switchVerb}
          </button>
          <button className="button" aria-label={`Edit ${webhook.name}`} onClick={() => setEditing({ webhook })}>
            Edit
          </button>
          <ConfirmButton verb="Remove" subject={webhook.name} act={() => call(deleteWebhook, { params })}>
            It is sent nothing more, and its address is forgotten. To stop it for a while, pause it instead.
          </ConfirmButton>
        </div>
      );
    },
  };
  const add = (
    <button className="button primary" onClick={() => setEditing({})}>
      <Plus />
      New webhook
    </button>
  );
  return (
    <>
      <Loaded query={webhooks}>
        {(rows) => (
          <Table
            title="Webhooks"
            tools={add}
            rows={rows}
            columns={[...COLUMNS, actions]}
            rowKey={({ id }) => id}
            empty={
              <Empty icon={WebhookIcon} title="There are no webhooks">
                Add one to send notifications to Slack, Google Chat or a service of your own.
              </Empty>
            }
          />
        )}
      </Loaded>
      {test.isPending && <Notice>Sending a test message to {tested}…</Notice>}
      {tested && test.data && (
        <Notice tone={test.data.delivered ? 'good' : 'bad'}>
          {test.data.delivered
            ? `The test message reached ${tested}.`
            : `The test message did not reach ${tested}: ${test.data.error}`}
        </Notice>
      )}
      <ActionError error={test.error ?? update.error} />
      {editing && <WebhookDialog {...editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}
