import { tradefedXml } from '../support/tradefed';
import { expectAccessible, openPage, serve } from './browser';
import { expectTexts } from './lab';

let server;
beforeAll(async () => (server = await serve()));

const button = (page, name) => page.getByRole('button', { name, exact: true });
const junit = (name) => `<testsuite name="${name}"><testcase classname="${name}" name="t"/></testsuite>`;

async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((texts) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(texts)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

it("tells a fault by the field's label, and makes one token of a double click", async () => {
  const page = await openPage(server, '/settings');
  await page.getByRole('link', { name: 'Tokens' }).click();
  await button(page, 'New token').click();
  const name = page.getByRole('textbox', { name: /^Name/ });
  await name.fill('  ');
  await button(page, 'Create').click();
  await expectTexts(page.getByRole('alert'), ['Name: fill this in.']);
  await expectTexts(page.locator('.field:focus-within > span'), ['Name']);
  await name.fill('Once');
  await button(page, 'Create').dblclick();
  await page.getByText('Copy it now').waitFor();
  expect(await server.list('/tokens')).toHaveLength(1);
});

it('words the rules of a known issue, and saves it once when it is submitted twice at a time', async () => {
  const page = await openPage(server, '/triage/known-issues');
  await button(page, 'New known issue').click();
  await page.getByLabel('Module').fill('M');
  await page.getByLabel('Message').fill('x'.repeat(2001));
  await page.getByLabel('Link to the bug').fill('ftp://bugs.example/1');
  await button(page, 'Save').click();
  await expectTexts(page.getByRole('alert'), [
    'Message: enter at most 2,000 characters. Link to the bug: expected an http or https address.',
  ]);
  await page.getByLabel('Message').fill('');
  await page.getByLabel('Link to the bug').fill('');
  await page.locator('.issue-form').evaluate((form) => [form.requestSubmit(), form.requestSubmit()]);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await server.list('/known-issues')).toHaveLength(1);
});

it('keeps the fault of a dropped file when a good one follows at once', async () => {
  const page = await openPage(server, '/uploads');
  await page.getByLabel('Upload results').waitFor();
  await drop(page, { 'bad.txt': 'notes' });
  await drop(page, { 'good.xml': tradefedXml({ modules: [{ name: 'Kept', cases: { one: 'pass' } }] }) });
  await expectTexts(page.getByRole('alert'), [/^bad\.txt: .* 1 other file was uploaded\.$/]);
  await page.getByRole('link', { name: 'Open the results' }).click();
  await page.getByRole('heading', { name: 'Build 1' }).waitFor();
});

it('files dropped files under the module, build, branch and type that were set', async () => {
  const page = await openPage(server, '/');
  await button(page, 'Set module or build').click();
  const options = page.getByRole('region', { name: 'Upload options' });
  for (const [name, value] of Object.entries({ Module: 'Bench', Build: ' 77 ', Branch: 'dev' })) {
    await options.getByRole('textbox', { name }).fill(value);
  }
  await options.getByRole('combobox').selectOption('local');
  await expectAccessible(page);
  await drop(page, { 'a.xml': junit('A'), 'b.xml': junit('B') });
  await page.waitForURL('**/uploads');
  const run = { build: '77', branch: 'dev', type: 'local' };
  expect(await server.list('/tests/Bench/runs')).toMatchObject([run, run]);
});

it('leaves a favourite muted when a stale tab stars it', async () => {
  await server.upload(junit('Muted'), { module: 'Muted' });
  const page = await openPage(server, '/tests/Muted/runs');
  const star = button(page, 'Favourite Muted');
  await star.click({ trial: true });
  await server.call('PUT', '/favorites/Muted', { muted: true });
  await star.click();
  await page.getByRole('button', { pressed: true }).waitFor();
  expect(await server.list('/favorites')).toEqual([{ module: 'Muted', muted: true }]);
});
