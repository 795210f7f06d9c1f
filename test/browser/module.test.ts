import { tradefedXml } from '../support/tradefed';
import { download, expectAccessible, MARKUP, openPage } from './browser';
import { BROKEN, expectTexts, MODULE_PATH, REASON, serveLab } from './lab';

let server;
beforeAll(async () => (server = await serveLab()));

const rows = (page) => page.getByRole('rowheader');
const builds = (page) => page.locator('.grid-header a');

it('opens the grid on the broken variant, with failing and then unsteady rows first', async () => {
  const page = await openPage(server, MODULE_PATH);
  await expectTexts(rows(page), [BROKEN, 'C#flickers', 'C#mended', 'C#aSteadyOne', 'C#unsupported']);
  await expectTexts(builds(page), ['6', '5', '4', '3', '2', '1']);
  await expectAccessible(page);
  const csv = await download(page, page.getByRole('button', { name: 'CSV' }));
  expect(csv).toContain('"C#flickers","passed","passed","failed","passed","failed","passed"\r\n');

  await page.getByRole('navigation', { name: 'Variants' }).getByText('wren').click();
  await page.getByText('0 failing, 0 that failed earlier').waitFor();
});

it('completes a search, filters runs and cases by it, and says which term it cannot read', async () => {
  const page = await openPage(server, MODULE_PATH);
  const box = page.getByRole('combobox', { name: 'Search' });
  await box.fill('host:her');
  await page.getByRole('option', { name: MARKUP }).waitFor();
  await page.getByText(`host:her is read as host:"heron ${MARKUP}"`).waitFor();
  await expectAccessible(page);
  await box.press('ArrowDown');
  await box.press('Enter');
  await box.pressSequentially('failing:>1 "C#fl" passing:many');
  await page.getByText('passing:many is left out').waitFor();
  await expectTexts(rows(page), ['C#flickers']);
  await expectTexts(builds(page), ['4', '2']);
  await page.reload();
  expect(await box.inputValue()).toBe(`host:"heron ${MARKUP}" failing:>1 "C#fl" passing:many`);
});

it('moves through the grid by arrow keys', async () => {
  const page = await openPage(server, MODULE_PATH);
  await rows(page).getByTitle(BROKEN).locator('..').focus();
  for (const key of ['ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('heading', { name: 'Build 4' }).waitFor();
  await expectTexts(page.locator('pre'), [/^timed out/]);
});

it('scrolls to the last of many rows while drawing few, and is there again after Back', async () => {
  const cases = Object.fromEntries(Array.from({ length: 3000 }, (_, at) => [`t${1000 + at}`, 'pass']));
  await server.upload(tradefedXml({ modules: [{ name: 'Tall', cases }] }));
  const page = await openPage(server, '/tests/Tall');
  await page.locator('.grid-scroll').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await expectTexts(rows(page).last(), ['C#t3999']);
  expect(await rows(page).count()).toBeLessThan(100);
  await page.getByRole('row').last().getByRole('link', { name: 'passed in 1' }).click();
  await page.getByRole('heading', { name: 'C#t3999' }).waitFor();
  await page.goBack();
  await expectTexts(rows(page).last(), ['C#t3999']);
});

it('leaves presubmit runs out of the grid until they are asked for', async () => {
  const modules = [{ name: 'AllGreen', cases: { works: 'fail' } }];
  await server.upload(tradefedXml({ modules, build: 'P77', product: 'wren', start: Date.UTC(2026, 1) }));
  const page = await openPage(server, '/tests/AllGreen');
  await expectTexts(builds(page).first(), ['6']);
  await page.getByRole('link', { name: 'All runs' }).click();
  await expectTexts(builds(page).first(), ['P77']);
});

it("leaves presubmit runs out of a case's strip, and keeps them in its history", async () => {
  for (const [build, one] of [
    ['1', 'pass'],
    ['P2', 'fail'],
  ]) {
    await server.upload(tradefedXml({ modules: [{ name: 'Tried', cases: { one } }], build }));
  }
  const page = await openPage(server, '/tests/Tried/case?name=C%23one');
  await page.getByRole('table', { name: 'History' }).getByRole('link', { name: 'P2' }).waitFor();
  const marks = page.getByRole('table', { name: 'Variants' }).locator('a.mark');
  await expectTexts(marks, ['']);
  expect(await marks.getAttribute('title')).toMatch(/^passed in 1,/);
});

it('pages back in time', async () => {
  for (let build = 1; build <= 52; build++) {
    await server.upload(tradefedXml({ modules: [{ name: 'Long', cases: { one: 'pass' } }], build: String(build) }));
  }
  const page = await openPage(server, '/tests/Long');
  await page.getByRole('link', { name: 'Older' }).click();
  await expectTexts(builds(page), ['2', '1']);
  await page.getByRole('link', { name: 'Newest' }).click();
  await expectTexts(builds(page).first(), ['52']);

  await page.getByRole('link', { name: 'Older' }).click();
  await expectTexts(builds(page), ['2', '1']);
  const box = page.getByLabel('Search', { exact: true });
  await box.fill('one');
  await page.waitForURL(/cursor=.*q=one/);
  await box.fill('build:52');
  await expectTexts(builds(page), ['52']);
});

it("lists and filters a module's runs, with times in the viewer's zone", async () => {
  const page = await openPage(server, `${MODULE_PATH}/runs?q=failing:>1`, { timezoneId: 'Asia/Tokyo' });
  await expectTexts(page.locator('tbody time'), [/^Jan 4, 2026, 9:00\sPM$/, /^Jan 2, 2026, 9:00\sPM$/]);
  await expectAccessible(page);
});

it('lists the breakages, and exports them with no formula', async () => {
  const page = await openPage(server, `${MODULE_PATH}/breakages`);
  await page.getByRole('link', { name: '4 → 5' }).waitFor();
  await expectAccessible(page);
  expect(await download(page, page.getByRole('button', { name: 'CSV' }))).toContain(`,"'${REASON}",`);
});

it("shows a case's history on each variant, and compares the builds between which it broke", async () => {
  const page = await openPage(server, MODULE_PATH);
  await rows(page).getByTitle(BROKEN).click();
  await page.getByText('broken on 1 variant').waitFor();
  await expectTexts(page.getByRole('table', { name: 'Variants' }).locator('tbody tr'), [
    /heron.*broken.*4 → 5/,
    /wren.*passing/,
  ]);
  expect(await page.locator('pre').innerText()).toContain(REASON);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Changes only' }).click();
  await expectTexts(page.getByRole('table', { name: 'History' }).getByRole('link'), ['5', '1', '1']);
  await page.getByRole('link', { name: '4 → 5' }).click();
  await expectTexts(page.getByRole('table', { name: 'Newly failing' }).locator('.case-name'), [BROKEN]);
});

it('does not let a green shard pass for a green build', async () => {
  const upload = (build, hour, cases) =>
    server.upload(tradefedXml({ modules: [{ name: 'Sharded', cases }], build, start: Date.UTC(2026, 0, 1, hour) }));
  await upload('1', 0, { a: 'fail' });
  await upload('2', 1, { a: 'fail' });
  await upload('2', 2, { b: 'pass' });
  const page = await openPage(server, '/tests/Sharded');
  await expectTexts(page.locator('.newest-run .badge'), ['1 other run of this build failed', '1 passed']);
});

it('does not call a run with only coverage skipped', async () => {
  const { runs } = await server.upload('SF:a.c\nDA:1,1\nend_of_record\n', { module: 'OnlyCovered' });
  const page = await openPage(server, `/tests/OnlyCovered/runs/${runs[0].id}`);
  await page.locator('.badge', { hasText: 'no cases' }).waitFor();
  expect(await page.locator('.badge', { hasText: 'skipped' }).count()).toBe(0);
});
