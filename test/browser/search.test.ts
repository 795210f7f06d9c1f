import { expectAccessible, MARKUP, openPage } from './browser';
import { BROKEN, expectTexts, MODULE_PATH, REASON, serveLab } from './lab';

let server;
beforeAll(async () => (server = await serveLab()));

it('finds a case from any page with the keyboard alone, also if Enter comes before the answer', async () => {
  const page = await openPage(server, '/settings');
  await page.getByRole('button', { name: 'Search everything' }).waitFor();
  await page.keyboard.press('Control+k');
  await page.keyboard.type('LICKER');
  await page.keyboard.press('Enter');
  await page.waitForURL(`**/case?name=C%23flickers`);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
});

it("shows a failure's message as text, and opens its case", async () => {
  const page = await openPage(server, MODULE_PATH);
  await page.getByRole('button', { name: 'Search everything' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('combobox').fill('"no light"');
  await expectTexts(dialog.locator('mark'), ['no light']);
  await expectTexts(dialog.locator('.hit-text'), [REASON]);
  expect(REASON).toContain(MARKUP);
  await expectAccessible(page);
  await dialog.getByRole('option').click();
  await page.waitForURL((url) => url.searchParams.get('name') === BROKEN);
});

it('moves through the hits, shows more of one kind, says when there is none, and gives the focus back', async () => {
  const page = await openPage(server, '/');
  await page.getByRole('button', { name: 'Search everything' }).press('Enter');
  const dialog = page.getByRole('dialog');
  const cases = dialog.getByRole('group', { name: 'Cases' }).locator('a');
  await page.keyboard.type('c#');
  await expectTexts(cases, Array(5).fill(/C#/));
  await page.keyboard.press('ArrowUp');
  await expectTexts(dialog.getByRole('option', { selected: true }), ['Look for more']);
  await page.keyboard.press('Enter');
  await expectTexts(cases, Array(6).fill(/C#/));
  await page.keyboard.type('nowhere');
  await expectTexts(dialog.getByRole('status'), ['Nothing found.']);
  await page.keyboard.press('Escape');
  await expectTexts(page.locator('button:focus'), [/Search everything/]);
});

it.each([
  ['allgreen', '/tests/AllGreen'],
  ['serial1', '/devices?q=SERIAL1'],
])('opens with the slash on a page that has no box, and leads from %s to %s', async (text, path) => {
  const page = await openPage(server, '/no-such-page');
  await page.getByRole('button', { name: 'Search everything' }).waitFor();
  await page.keyboard.type(`/${text}\n`);
  await page.waitForURL((url) => (url.pathname + url.search).startsWith(path));
});
