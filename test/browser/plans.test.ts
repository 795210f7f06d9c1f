import { tradefedXml } from '../support/tradefed';
import { expectAccessible, openPage } from './browser';
import { BROKEN, expectTexts, MODULE, REASON, serveLab } from './lab';

let server;
beforeAll(async () => (server = await serveLab()));

const cases = (page, change) => page.getByRole('table', { name: change }).locator('.case-name');

it('leads from a failed plan run through its matrix to the failure', async () => {
  const page = await openPage(server, '/plans');
  await page.getByText('No recent build is green on every target').waitFor();
  await expectAccessible(page);
  await page.getByLabel('State').selectOption('failed');
  await page.getByRole('combobox', { name: 'Search' }).fill('build:6');
  const runs = page.getByRole('table', { name: 'Plan runs' }).getByRole('link');
  await expectTexts(runs, ['6']);
  await runs.click();

  await expectTexts(page.getByRole('table', { name: 'Modules' }).locator('tbody td'), [
    MODULE,
    '1 of 4 failed',
    'AllGreen',
    '1 passed',
  ]);
  await expectAccessible(page);
  await page.getByRole('link', { name: '1 of 4 failed' }).click();
  expect(await page.locator('pre').innerText()).toContain(REASON);
});

it('shows one build on every device, side by side', async () => {
  const page = await openPage(server, '/plans');
  await page.getByRole('link', { name: 'Matrix' }).first().click();
  await page.getByRole('heading', { name: /matrix of build/ }).waitFor();
  const matrix = page.getByRole('table', { name: 'Modules' });
  await expectTexts(matrix.locator('th'), ['Module', /heron-userdebug/]);
  await page.getByRole('link', { name: 'On every device' }).click();
  await expectTexts(matrix.locator('th'), ['Module', 'heron-userdebug', 'wren-userdebug']);
  await expectTexts(matrix.locator('td'), [MODULE, '1 of 4 failed', '4 passed', 'AllGreen', '1 passed', '1 passed']);
  await expectAccessible(page);
});

it('compares two builds', async () => {
  const page = await openPage(server, '/compare');
  await page.getByLabel('Base build').fill('4');
  await page.getByLabel('Head build').fill('5');
  await page.getByRole('button', { name: 'Compare' }).click();
  await expectTexts(cases(page, 'Newly failing'), [BROKEN]);
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Fixed: 2' }).click();
  await expectTexts(cases(page, 'Fixed'), ['C#flickers', 'C#mended']);
  await page.goBack();
  await expectTexts(cases(page, 'Newly failing'), [BROKEN]);
});

it('takes builds by their IDs alone in the address, as in the form', async () => {
  const page = await openPage(server, '/compare?base=4&head=5');
  await expectTexts(cases(page, 'Newly failing'), [BROKEN]);
});

it('offers the newest builds to compare with those before them', async () => {
  const page = await openPage(server, '/compare');
  await page.locator('.suggested-builds').getByText('5', { exact: true }).click();
  await expectTexts(cases(page, 'Newly failing'), [BROKEN]);
});

it('names the green build, and not a later one that is incomplete', async () => {
  for (const [build, done] of [
    ['7', true],
    ['8', false],
  ]) {
    for (const product of ['heron', 'wren']) {
      await server.upload(
        tradefedXml({ modules: [{ name: 'AllGreen', done, cases: { works: 'pass' } }], build, product }),
      );
    }
  }
  const page = await openPage(server, '/plans');
  await expectTexts(page.getByText('is the green build'), [/^7 is/, /^7 is/]);
  await page.getByRole('table', { name: 'Plan runs' }).getByRole('link', { name: '8' }).first().click();
  await page.getByText('This plan run is not complete').waitFor();
});
