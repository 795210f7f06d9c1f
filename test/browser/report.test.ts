import { pagePaths } from '../../shared/model/pages';
import { expectAccessible, openPage } from './browser';
import { expectTexts, serveLab } from './lab';

let server;
beforeAll(async () => {
  server = await serveLab();
});

it('shows the days that are chosen, and prints without its controls', async () => {
  const page = await openPage(server, pagePaths.report());
  await page.getByText('No postsubmit plan run began on these days.').waitFor();
  await page.getByLabel('First day').fill('2026-01-05');
  await page.getByLabel('Last day').fill('2026-01-06');
  await page.getByRole('button', { name: 'Show' }).click();
  await page.getByLabel('Product').selectOption('heron');
  const builds = page.getByRole('table', { name: 'Builds and their readiness' }).getByRole('link');
  await expectTexts(builds, ['heron 6', 'heron 5']);
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Earlier' }).click();
  await expectTexts(builds, ['heron 4', 'heron 3']);
  await page.emulateMedia({ media: 'print' });
  expect(await page.getByRole('button').count()).toBe(0);
});

it("sets the lab's zone and hour", async () => {
  const page = await openPage(server, pagePaths.reportSettings());
  await page.getByText('This server sends no mail').waitFor();
  await page.getByLabel('Time zone').fill('Asia/Taipei');
  await page.getByLabel('Hour').selectOption('09:00');
  await page.getByRole('button', { name: 'Set the time' }).click();
  await page.getByText('Saved.').waitFor();
  await expectAccessible(page);
  expect(await server.get('/schedule')).toEqual({ zone: 'Asia/Taipei', hour: 9 });
});
