import { pagePaths } from '../../shared/model/pages';
import { casesOf, send } from '../report/support';
import { download, expectAccessible, openPage, serve } from './browser';
import { BROKEN, expectTexts, MODULE, REASON, serveLab } from './lab';

let server;
beforeAll(async () => {
  server = await serveLab();
});

it("lists a module's notifications, and leads from a breakage to its failure", async () => {
  const page = await openPage(server, pagePaths.notifications());
  await page.getByLabel('Module', { exact: true }).selectOption('AllGreen');
  await page.getByText('There has been nothing to tell').waitFor();
  await page.getByLabel('Module', { exact: true }).selectOption(MODULE);
  await page.getByRole('link', { name: BROKEN }).waitFor();
  await page.getByLabel('Kind').selectOption('Lab faults');
  await page.getByText('There has been nothing to tell').waitFor();
  await page.getByLabel('Kind').selectOption('Broken and fixed cases');
  await page.getByRole('link', { name: BROKEN }).waitFor();
  await expectAccessible(page);
  expect(await download(page, page.getByRole('button', { name: 'CSV' }))).toContain(`"Broken","${BROKEN}"`);
  await page.getByRole('link', { name: BROKEN }).click();
  await page.locator('pre', { hasText: REASON }).first().waitFor();
});

it('shows a build as one entry, a case on two ABIs as one row, and exports every case', async () => {
  const flood = await serve();
  for (const [build, result] of [
    [1, 'pass'],
    [2, 'fail'],
  ]) {
    await send(flood, { build, modules: { Flood: casesOf(1234, () => result), Small: { one: result } } });
    await flood.runAlerts();
  }
  const page = await openPage(flood, `${pagePaths.notifications()}?build=2`);
  await expectTexts(page.locator('.notification-entry > .row .badge'), ['1,235 broken']);
  await expectTexts(page.getByRole('link', { name: 'C#one' }), ['C#one']);
  const csv = await download(page, page.getByRole('button', { name: 'CSV' }));
  expect(new Set(csv.match(/"Broken","[^"]+"/g)).size).toBe(1235);
  expect(csv.trim().split('\n')).toHaveLength(1236);
  await page.getByLabel('Build ID').fill('1');
  await page.getByText('There has been nothing to tell').waitFor();
});

it('adds a favourite, mutes it from the link in a mail only when asked to, and removes it', async () => {
  const page = await openPage(server, pagePaths.favorites(), { expectedStatuses: [404] });
  await page.getByLabel('Module to add').fill('Mistyped');
  await page.keyboard.press('Enter');
  await expectTexts(page.getByRole('alert'), [/Mistyped/]);
  await page.getByLabel('Module to add').fill(MODULE);
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: MODULE }).waitFor();

  await page.goto(pagePaths.favorites(MODULE));
  await page.getByRole('heading', { name: `Stop mail about ${MODULE}?` }).waitFor();
  await expectAccessible(page);
  expect(await server.list('/favorites')).toEqual([{ module: MODULE, muted: false }]);
  await page
    .getByRole('button', { name: `Mute ${MODULE}` })
    .first()
    .click();
  await page.getByRole('heading', { name: `${MODULE} is muted` }).waitFor();
  expect(await server.list('/favorites')).toEqual([{ module: MODULE, muted: true }]);

  await page.getByRole('button', { name: `Remove ${MODULE}` }).click();
  await page.getByText('You have no favourites yet').waitFor();
});
