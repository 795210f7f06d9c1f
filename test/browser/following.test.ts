import { tradefedXml } from '../support/tradefed';
import { expectAccessible, openPage, serve } from './browser';
import { expectTexts } from './lab';

const resultOf = (build, a, options = {}) => tradefedXml({ modules: [{ name: 'M', cases: { a } }], build, ...options });

it('gives no all-clear while a run waits, and shows its failure without a reload', async () => {
  const server = await serve();
  await server.upload(resultOf('1', 'pass'));
  await server.runAlerts();
  const [breakages, home] = [await openPage(server, '/tests/M/breakages'), await openPage(server, '/')];
  const failingModules = home.locator('.stat-value').first();
  await breakages.getByText('Nothing is broken').waitFor();
  await expectTexts(failingModules, ['0']);

  await server.upload(resultOf('2', 'fail'));
  await breakages.getByText('New results wait to be counted').waitFor();
  expect(await breakages.getByText('Nothing is broken').count()).toBe(0);
  await expectTexts(failingModules, ['…']);
  await expectAccessible(home);

  await server.runAlerts();
  await breakages.getByRole('link', { name: '1 → 2' }).waitFor();
  await expectTexts(failingModules, ['1']);
  await home.getByText('Counting').waitFor({ state: 'detached' });
});

it("gives a plan's card no tick for a part of the plan", async () => {
  const server = await serve();
  await server.upload(resultOf('1', 'pass', { command: 'vts --exclude-filter Other' }));
  const page = await openPage(server, '/plans');
  await page.getByRole('img', { name: 'only a part of the plan ran' }).waitFor();
  await page.getByText('No recent build is green').waitFor();
});

it('keeps the failure of a variant that runs seldom on the case page', async () => {
  const server = await serve();
  await server.upload(resultOf('1', ['fail', 'no light on the wren'], { product: 'wren' }));
  const later = (_, at) => server.upload(resultOf(`${at + 2}`, 'pass', { start: Date.UTC(2026, 0, 3, at) }));
  await Promise.all(Array.from({ length: 101 }, later));
  await server.runAlerts();
  const page = await openPage(server, '/tests/M/case?name=C%23a');
  await page.getByText('no light on the wren').first().waitFor();
  await page.getByTitle(/^failed in 1,/).waitFor();
});
