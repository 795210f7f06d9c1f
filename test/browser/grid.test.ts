import { pagePaths } from '../../shared/model/pages';
import { tradefedXml } from '../support/tradefed';
import { download, expectAccessible, openPage, serve } from './browser';
import { expectTexts } from './lab';

let server;
beforeAll(async () => (server = await serve()));

const builds = (page) => page.locator('.grid-header a');
const currentChip = (page) => page.locator('.chip[aria-current=true]');
const focusedText = (page) => page.locator(':focus');
const upload = (name, cases, options) => server.upload(tradefedXml({ modules: [{ name, cases }], ...options }));

it('keeps to its variant, in a shared address and in a search, whatever is uploaded later', async () => {
  await upload('Pinned', { a: 'pass' }, { build: '1', host: 'lab1' });
  const page = await openPage(server, '/');
  const grids = [];
  page.on('request', (request) => request.url().includes('/grid') && grids.push(request.url()));
  await page.getByRole('link', { name: 'Pinned' }).click();
  await page.waitForURL(/variant=/);
  await expectTexts(builds(page), ['1']);
  expect(grids).toHaveLength(1);

  await upload('Pinned', { a: 'pass' }, { build: '2', host: 'lab1', product: 'wren' });
  await page.reload();
  await expectTexts(builds(page), ['1']);
  const box = page.getByLabel('Search', { exact: true });
  await Promise.all([page.waitForResponse(/grid.*host=lab1/), box.fill('host:lab1')]);
  await expectTexts(currentChip(page), [/heron/]);

  await box.fill('build:2');
  await page.getByRole('link', { name: 'Look on every variant' }).click();
  await expectTexts(currentChip(page), [/wren/]);
  await box.fill('target:heron');
  await expectTexts(builds(page), ['1']);
  await page.waitForURL(/variant=.*heron/);
});

it('exports the search that was just typed', async () => {
  await upload('Exported', { kept: 'pass', left: 'pass' });
  const page = await openPage(server, '/tests/Exported');
  await page.getByLabel('Search', { exact: true }).fill('kept');
  const csv = await download(page, page.getByRole('button', { name: 'CSV' }));
  expect(csv.split('\r\n').slice(1)).toEqual(['"C#kept","passed"', '']);
});

it('tells long builds apart, labels each day over its own runs, and has its variants on one line', async () => {
  for (const [day, hour] of [
    [14, 1],
    [15, 1],
    [16, 1],
    [16, 2],
  ]) {
    await upload(
      'Labelled',
      { a: 'pass' },
      { build: `eng.android-build.202601${day}.0${hour}0000`, start: Date.UTC(2026, 0, day, hour) },
    );
  }
  for (const product of ['albatross', 'cormorant', 'kingfisher', 'nightingale', 'woodpecker', 'oystercatcher']) {
    await upload('Labelled', { a: 'pass' }, { product });
  }
  const page = await openPage(server, '/tests/Labelled');
  await expectTexts(
    builds(page),
    ['16.020000', '16.010000', '15.010000', '14.010000'].map((end) => new RegExp(`^….*${end}$`)),
  );
  expect(
    await builds(page).evaluateAll((links) => links.filter((link) => link.scrollHeight > link.clientHeight).length),
  ).toBe(0);
  expect(
    await page.locator('.grid-header > :has(a)').evaluateAll((cells) => cells.map((cell) => cell.dataset.day ?? '')),
  ).toEqual(['Jan 16', '', '15', '14']);
  await page.locator('.chip').nth(6).waitFor();
  expect(await page.locator('.chip').evaluateAll((chips) => new Set(chips.map((chip) => chip.offsetTop)).size)).toBe(1);
  await expectAccessible(page);
});

describe('with many cases', () => {
  let runPath;
  beforeAll(async () => {
    const failing = Object.fromEntries(
      Array.from({ length: 600 }, (_, at) => [`t${1000 + at}`, ['fail', `wrong ${at}`]]),
    );
    const { runs } = await upload('Tall', { ...failing, works: 'pass', worksToo: 'pass' });
    runPath = pagePaths.run('Tall', runs[0].id);
  });

  it("keeps the grid's focus over Page Down, End and Home, and opens a green cell among the passes", async () => {
    const page = await openPage(server, '/tests/Tall');
    await builds(page).focus();
    for (const key of ['ArrowDown', 'PageDown', 'PageDown', 'PageDown']) await page.keyboard.press(key);
    expect(await page.locator('a.mark:focus').getAttribute('href')).toMatch(/t10[4-9]\d$/);
    await page.keyboard.press('Home');
    await page.locator('a.mark[href$=t1000]:focus').waitFor();
    await page.keyboard.press('End');
    await page.locator('a.mark.passed:focus').press('Enter');
    await expectTexts(page.locator('.case-rows .case-name'), ['C#works', 'C#worksToo']);
    await expectTexts(page.getByRole('navigation', { name: 'Verdicts' }).locator('[aria-current]'), ['Passed 2']);
  });

  it("moves through a run's cases by arrow keys, with the trace a few Tabs on", async () => {
    const page = await openPage(server, runPath);
    await page.locator('.case-rows a').first().focus();
    await page.keyboard.press('End');
    await expectTexts(focusedText(page), [/^C#t1099wrong 99$/]);
    await page.keyboard.press('Home');
    await expectTexts(focusedText(page), [/^C#t1000wrong 0$/]);
    for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
    await expectTexts(page.locator('pre'), [/^wrong 1\n/]);
    for (const passed of ['History', 'Mark as known', /^wrong 1\n/]) {
      await page.keyboard.press('Tab');
      await expectTexts(focusedText(page), [passed]);
    }
  });
});
