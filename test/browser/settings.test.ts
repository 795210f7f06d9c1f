import { once } from 'node:events';
import { createServer } from 'node:http';
import { runCli } from '../support/cli';
import { afterTests } from '../support/scratch';
import { tradefedXml } from '../support/tradefed';
import { expectAccessible, MARKUP, openPage, serve } from './browser';
import { expectTexts, MODULE } from './lab';

const button = (scope, name) => scope.getByRole('button', { name, exact: true });

async function signIn(page, token) {
  await page.getByLabel('Personal token').fill(token);
  await page.keyboard.press('Enter');
}

it('signs people in at the address that they opened, and out when their token is revoked', async () => {
  const server = await serve({ environment: { VTS_REQUIRE_SIGN_IN: 'true' } });
  const { stdout } = await runCli(['token', 'create', 'Root', '--role', 'administrator', '--data', server.data]);
  const options = { expectedStatuses: [401] };
  const admin = await openPage(server, '/settings/tokens', options);
  await signIn(admin, 'vts_wrong');
  await expectTexts(admin.getByRole('alert'), [/token/]);
  await expectAccessible(admin);
  await signIn(admin, stdout.trim());

  await button(admin, 'New token').click();
  const dialog = admin.getByRole('dialog');
  await dialog.getByLabel('Name').fill(MODULE);
  await dialog.getByLabel('Role').selectOption('viewer');
  await dialog.getByLabel('Email').fill('qa@example.com');
  await expectAccessible(admin);
  await button(dialog, 'Create').click();
  const token = await dialog.locator('pre').innerText();
  await button(dialog, 'Done').click();
  await button(admin, `Revoke ${MODULE}`).waitFor();
  expect(await admin.content()).not.toContain(token);
  await expectAccessible(admin);

  const viewer = await openPage(server, '/settings/webhooks', options);
  await signIn(viewer, token);
  await viewer.getByText('Only administrators can see this page').waitFor();
  await viewer.getByText(`Signed in as ${MODULE} · qa@example.com · viewer`).waitFor();
  await viewer.getByRole('banner').getByRole('link', { name: MODULE }).click();
  await viewer.getByText('You have no favourites yet').waitFor();

  await button(admin, `Revoke ${MODULE}`).click();
  await button(dialog, 'Revoke').click();
  await expectTexts(admin.locator('td .strong'), ['Root']);
  await viewer.getByText('More', { exact: true }).click();
  await viewer.getByRole('link', { name: 'Notifications' }).click();
  await viewer.getByRole('heading', { name: 'Sign in' }).waitFor();

  await button(admin, 'Sign out').click();
  await admin.getByRole('heading', { name: 'Sign in' }).waitFor();
});

it('adds a webhook, tests it, shows what it was sent, pauses it and removes it', async () => {
  let status = 404;
  const receiver = createServer((request, response) =>
    request.resume().on('end', () => response.writeHead(status).end()),
  );
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  afterTests(() => receiver.close());
  const server = await serve({ environment: { VTS_NOTIFY_QUIET_MINUTES: '0' } });
  const page = await openPage(server, '/settings/webhooks');
  const dialog = page.getByRole('dialog');
  await button(page, 'New webhook').click();
  await dialog.getByRole('textbox', { name: /^Name/ }).fill(MARKUP);
  await dialog.getByRole('combobox', { name: 'Type' }).selectOption('json');
  await dialog.getByLabel('URL').fill(`http://127.0.0.1:${receiver.address().port}/hook`);
  await dialog.getByLabel('Signing secret').fill('sixteen letters or more');
  await expectAccessible(page);
  await button(dialog, 'Save').click();

  await button(page, `Test ${MARKUP}`).click();
  await expectTexts(page.getByRole('alert'), [/did not reach.*404/]);
  status = 200;
  await button(page, `Test ${MARKUP}`).click();
  await page.getByText(`The test message reached ${MARKUP}.`).waitFor();
  await expectAccessible(page);

  for (const [build, works] of [
    ['1', 'pass'],
    ['2', 'fail'],
    ['3', 'fail'],
  ]) {
    await server.upload(tradefedXml({ build, modules: [{ name: MODULE, cases: { works } }] }));
  }
  await server.runAlerts();
  await page.getByRole('link', { name: 'Deliveries' }).click();
  await page
    .getByRole('row', { name: `To ${MARKUP}` })
    .first()
    .getByText('sent', { exact: true })
    .waitFor();
  await expectAccessible(page);

  await page.goBack();
  await button(page, `Edit ${MARKUP}`).click();
  await dialog.getByLabel('Send notifications').uncheck();
  await dialog.getByRole('textbox', { name: /^Modules/ }).fill('Vts*\n\n Cts* ');
  await button(dialog, 'Save').click();
  await page.getByText('paused').waitFor();
  expect(await server.list('/webhooks')).toMatchObject([{ enabled: false, modules: ['Vts*', 'Cts*'] }]);
  await button(page, `Remove ${MARKUP}`).click();
  await button(dialog, 'Remove').click();
  await page.getByText('There are no webhooks').waitFor();
});
