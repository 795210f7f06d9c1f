import { breakage, outboxOf, startReceiver } from '../notifications/support';
import { expectAccessible, openPage, serve } from './browser';
import { expectTexts } from './lab';

it('follows a message from its wait through a failure and a pause, and sends it again', async () => {
  const [server, receiver] = [await serve({ environment: { VTS_NOTIFY_QUIET_MINUTES: '10' } }), await startReceiver()];
  const outbox = outboxOf(server.services, server.clock);
  const { id } = await server.call('POST', '/webhooks', { type: 'slack', name: 'team', url: receiver.url });
  await server.call('POST', `/webhooks/${id}/test`);
  await outbox.tell(breakage('A'));
  await outbox.deliverAfter();
  const page = await openPage(server, '/settings/deliveries');
  const rows = page.getByRole('row', { name: 'To team' });
  await expectTexts(rows, [/waiting.*A: 1 case broken.*when its build is quiet/, /sent.*Test message/]);

  receiver.answer = (response) => response.writeHead(503).end();
  await outbox.deliverAfter(11);
  receiver.answer = (response) => response.end();
  await page.getByRole('link', { name: 'Webhooks' }).click();
  await page.getByRole('button', { name: 'Pause team' }).click();
  await page.getByRole('button', { name: 'Resume team' }).waitFor();
  await page.getByRole('link', { name: 'Deliveries' }).click();
  await expectTexts(rows, [/held.*when the webhook is resumed.*503/, /Test message/]);

  await page.goBack();
  await page.getByRole('button', { name: 'Resume team' }).click();
  await page.getByRole('button', { name: 'Pause team' }).waitFor();
  await page.goForward();
  await page.getByRole('button', { name: 'Send now' }).click();
  await expectTexts(rows, [/sent.*Failed on.*503/, /Test message/]);
  await page.getByRole('button', { name: 'Send again' }).click();
  await expectTexts(rows, [/sent/, /sent.*Failed on/, /Test message/]);
  expect(receiver.requests).toHaveLength(4);
  await expectAccessible(page);
});
