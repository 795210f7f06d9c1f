import { tradefedXml } from '../support/tradefed';
import { expectAccessible, openPage, serve } from './browser';
import { expectTexts } from './lab';

let server;
beforeAll(async () => (server = await serve()));

it.each(['/', '/tests/index.html', '/tests/a%2Fb%25.js/runs', '/tests/%E0%A4%A', '/tests/.hidden'])(
  'serves the app at %s, never from a stale cache',
  async (path) => {
    const response = await fetch(server.url + path);
    expect([response.status, response.headers.get('cache-control')]).toEqual([200, 'no-cache']);
    expect(await response.text()).toContain('<div id="app">');
  },
);

it.each(['/api/v1/nothing', '/assets/gone.js'])('answers %s with a problem, not with the app', async (path) => {
  const response = await fetch(server.url + path, { headers: { 'accept-encoding': 'br' } });
  expect(await response.json()).toMatchObject({ status: 404 });
});

it('sends the same script in each encoding, to be kept for good', async () => {
  const [script] = /\/assets\/[^"]+\.js/.exec(await (await fetch(server.url)).text());
  const texts = new Set();
  for (const encoding of ['br', 'gzip', 'identity']) {
    const response = await fetch(server.url + script, { headers: { 'accept-encoding': encoding } });
    expect(response.headers.get('content-encoding') ?? 'identity').toBe(encoding);
    expect(response.headers.get('content-type')).toContain('javascript');
    expect(response.headers.get('cache-control')).toContain('immutable');
    texts.add(await response.text());
  }
  expect(texts.size).toBe(1);
});

it('says when there is no such page', async () => {
  const page = await openPage(server, '/tests/%E0%A4%A');
  await expectTexts(page.locator('h1'), ['Page not found']);
  await expectAccessible(page);
});

it('has every section in view on a phone, the rarer ones under More', async () => {
  const page = await openPage(server, '/uploads', { viewport: { width: 375, height: 700 } });
  const nav = page.getByRole('navigation', { name: 'Sections' });
  expect((await nav.boundingBox()).height).toBeLessThan(60);
  await nav.getByText('More').press('Enter');
  for (const link of await nav.getByRole('link').all()) {
    const { x, width } = await link.boundingBox();
    expect([x >= 0, x + width <= 375]).toEqual([true, true]);
  }
  await expectTexts(nav.locator('[aria-current]:visible'), [/^Uploads/]);
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await nav.getByRole('link', { name: 'Compare' }).waitFor({ state: 'hidden' });
  await nav.getByText('More').click();
  await nav.getByRole('link', { name: 'Compare' }).click();
  await page.waitForURL('**/compare');
  await nav.getByRole('link', { name: 'Compare' }).waitFor({ state: 'hidden' });
});

it("follows the system's theme until one is chosen, and then remembers it", async () => {
  const page = await openPage(server, '/', { colorScheme: 'dark' });
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  const dark = await background();
  await page.getByRole('button', { name: 'Use the light theme' }).click();
  await page.reload();
  await page.getByRole('button', { name: 'Use the dark theme' }).waitFor();
  expect(await background()).not.toBe(dark);
});

it('says when the server fails, and recovers on a retry', async () => {
  const page = await openPage(server, '/plans', { expectedStatuses: [502] });
  await page.getByText('No plan runs yet').waitFor();
  await page.route('**/api/v1/triage*', (route) => route.fulfill({ status: 502, body: '<h1>Bad Gateway</h1>' }));
  await page.getByRole('link', { name: 'Triage' }).click();
  await expectTexts(page.getByRole('alert'), [/The server answered 502/]);
  await page.unrouteAll();
  await page.getByRole('button', { name: 'Try again' }).click();
  await page.getByText('Nothing is broken').waitFor();
});

it('shows the first view of a run in under 500 kB', async () => {
  const cases = Object.fromEntries(Array.from({ length: 20_000 }, (_, at) => [`t${at}`, ['fail', `wrong at ${at}`]]));
  const { runs } = await server.upload(tradefedXml({ modules: [{ name: 'Large', cases }] }));
  const page = await openPage(server, `/tests/Large/runs/${runs[0].id}`);
  await page.locator('pre').waitFor();
  await page.waitForLoadState('networkidle');
  const bytes = await page.evaluate(
    'performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)',
  );
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(500_000);
});
