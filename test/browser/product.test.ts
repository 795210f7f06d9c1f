import { tradefedXml } from '../support/tradefed';
import { expectAccessible, openPage, serve } from './browser';

it('keeps one choice of product through Home, a module, Triage, Plans and Notifications', async () => {
  const server = await serve();
  for (const product of ['heron', 'crane']) {
    for (const [build, a] of [
      ['1', 'pass'],
      ['2', ['fail', `the ${product} lens is stuck`]],
    ]) {
      await server.upload(tradefedXml({ product, build, modules: [{ name: `On-${product}`, cases: { a } }] }));
    }
  }
  await server.runAlerts();
  await server.call('PUT', '/favorites/On-heron', {});
  const page = await openPage(server, '/');
  const go = (name) => page.getByRole('banner').getByRole('link', { name }).click();
  async function expectOnlyHeron(text) {
    await page.locator('main').getByText(text).locator('visible=true').first().waitFor();
    await page.locator('.loading').first().waitFor({ state: 'detached' });
    expect(new URL(page.url()).search).toBe('?product=heron');
    expect((await page.locator('main .card').allInnerTexts()).join()).not.toMatch(
      /crane-|the crane|On-crane\b(?!\nOn-heron)/,
    );
  }
  await page.getByLabel('Product', { exact: true }).selectOption('heron');
  await expectOnlyHeron('On-heron');
  await expectAccessible(page);
  await page.getByRole('link', { name: 'On-heron' }).first().click();
  await go('Triage');
  await expectOnlyHeron('the heron lens');
  await go('Plans');
  await expectOnlyHeron('heron-userdebug');
  await page.getByRole('banner').getByText('More').click();
  await go('Notifications');
  await expectOnlyHeron('the heron lens');
  await page.getByLabel('Product', { exact: true }).selectOption('');
  await go('Triage');
  await page.getByText('the crane lens').waitFor();

  await go('Settings');
  await page.getByRole('button', { name: 'Products of On-heron' }).click();
  await page.getByRole('dialog').getByRole('textbox').fill('her*');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText('on her*').waitFor();
  await expectAccessible(page);
});
