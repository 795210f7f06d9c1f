import { startReceiver } from '../notifications/support';
import { tradefedXml } from '../support/tradefed';
import { expectAccessible, openPage, serve } from './browser';
import { expectTexts } from './lab';

/** A webhook that has passed its test and now answers 503, and a breakage to tell it of. */
async function openDeliveries(quietMinutes) {
  const server = await serve({ environment: { VTS_NOTIFY_QUIET_MINUTES: quietMinutes } });
  const receiver = await startReceiver();
  const { id } = await server.call('POST', '/webhooks', { type: 'slack', name: 'team', url: receiver.url });
  await server.call('POST', `/webhooks/${id}/test`);
  receiver.answer = (response) => response.writeHead(503).end();
  for (const [at, works] of ['pass', 'fail', 'fail'].entries())
    await server.upload(tradefedXml({ build: String(at + 1), modules: [{ name: 'A', cases: { works } }] }));
  await server.runAlerts();
  const page = await openPage(server, '/settings/deliveries');
  return { page, receiver, rows: page.getByRole('row', { name: 'To team' }) };
}

it('shows a test call, and a message that waits for its build to go quiet', async () => {
  const { rows } = await openDeliveries('10');
  await expectTexts(rows, [/waiting.*A: 1 case broken.*when its build is quiet/, /sent.*Test message/]);
});

it('follows a message through a failure and a pause, and sends it again', async () => {
  const { page, receiver, rows } = await openDeliveries('0');
  await expectTexts(rows, [/pending.*Next attempt.*503/, /Test message/]);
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
  await page.getByRole('button', { name: 'Retry' }).click();
  await expectTexts(rows, [/sent.*Failed on.*503/, /Test message/]);
  await page.getByRole('button', { name: 'Resend' }).click();
  await expectTexts(rows, [/sent/, /sent.*Failed on/, /Test message/]);
  expect(receiver.requests).toHaveLength(4);
  await expectAccessible(page);
});
