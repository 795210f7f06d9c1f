import { tradefedXml } from '../support/tradefed';
import { download, expectAccessible, openPage } from './browser';
import { BROKEN, expectTexts, MODULE, MODULE_PATH, serveLab } from './lab';

let server;
beforeAll(async () => (server = await serveLab()));

const builds = (page) => page.locator('tbody a.strong');
const box = (page) => page.getByRole('combobox', { name: 'Search' });

it('takes spaces, ranges, bare builds and parts of values, and warns above the rows', async () => {
  const page = await openPage(server, `${MODULE_PATH}/runs`);
  for (const [text, expected] of [
    ['failing: >1', ['4', '2']],
    ['failing:>0 failing:<2', ['6', '5', '3', '1']],
    ['3', ['3', '3']],
    ['target:heron 5', ['5']],
  ]) {
    await box(page).fill(text);
    await expectTexts(builds(page), expected);
  }
  await box(page).fill('failing:some');
  const warning = await page.getByText('failing:some is left out').boundingBox();
  expect(warning.y).toBeLessThan((await page.locator('thead').boundingBox()).y);
});

it('exports the filter that is still loading', async () => {
  const page = await openPage(server, `${MODULE_PATH}/runs`);
  await builds(page).first().waitFor();
  // The page's own request never ends. The export's has a limit.
  await page.route(/runs\?failCount=[^&]*$/, () => {});
  await box(page).fill('failing:2');
  const csv = await download(page, page.getByRole('button', { name: 'CSV' }));
  expect(csv.match(/^"\d+"/gm)).toEqual(['"4"', '"2"']);
});

it.each([
  ['Breakages', `${MODULE_PATH}/breakages`, ['heron']],
  ['History', `${MODULE_PATH}/case?name=${encodeURIComponent(BROKEN)}`, ['wren']],
  ['Newly failing', '/compare?head=5', [MODULE, 'heron']],
  ['Flakiest cases', '/triage/flaky', [MODULE, 'heron']],
  ['Runs', `${MODULE_PATH}/runs`, ['wren']],
])('says on a phone what each row of %s belongs to', async (name, path, texts) => {
  const page = await openPage(server, path, { viewport: { width: 375, height: 700 } });
  const row = await page.getByRole('table', { name }).locator('tbody tr').first().innerText();
  for (const text of texts) expect(row).toContain(text);
});

it('fits tables and the fields of rules on a phone', async () => {
  await server.call('PUT', `/favorites/${encodeURIComponent(MODULE)}`, {});
  await server.call('POST', '/known-issues', { module: 'AllGreen', note: 'A lamp' });
  await server.call('PUT', '/owners', { rules: [{ module: 'AllGreen', owner: 'Connectivity' }] });
  const page = await openPage(server, '/', { viewport: { width: 375, height: 700 } });
  for (const [path, name] of [
    ['/favorites', 'Favourites'],
    ['/builds', 'heron'],
    [`${MODULE_PATH}/case?name=${encodeURIComponent(BROKEN)}`, 'Variants'],
    ['/triage/known-issues', 'Known issues'],
    ['/triage/owners', 'Owners'],
  ]) {
    await page.goto(path);
    const table = page.getByRole('group', { name, exact: true });
    expect([name, await table.evaluate((box) => box.scrollWidth - box.clientWidth)]).toEqual([name, 0]);
  }
  expect((await page.getByLabel('Owner of rule 1').boundingBox()).width).toBeGreaterThan(200);
});

it('leads from a module that a build dropped to what the base ran', async () => {
  await server.upload(tradefedXml({ modules: [{ name: MODULE, cases: { mended: 'pass' } }], build: '7' }));
  const page = await openPage(server, '/compare?base=6&head=7&target=heron-userdebug');
  await page.getByRole('table', { name: 'By module' }).getByRole('link', { name: 'AllGreen' }).click();
  await page.getByRole('heading', { name: 'Build 6' }).waitFor();
});

it('opens the green build of runs that have only a test build', async () => {
  await server.upload('<testsuite name="s"><testcase name="t"/></testsuite>', {
    module: 'OnHost',
    plan: 'host',
    testBuild: '4242',
    type: 'postsubmit',
  });
  const page = await openPage(server, '/plans?plan=host');
  await page.locator('a.stat-value', { hasText: '4242' }).click();
  await page.getByRole('table', { name: 'Modules' }).getByText('OnHost').waitFor();
  await expectAccessible(page);
});

it("shows each upload's module and build, and finds uploads by them", async () => {
  await server.upload(tradefedXml({ modules: [{ name: 'Sought', cases: { one: 'pass' } }], build: '8080' }));
  const page = await openPage(server, '/uploads');
  await page.getByLabel('Search the uploads').fill('sought 8080');
  await expectTexts(page.locator('td .variant'), ['Sought', '8080', /./]);
  // Only the old uploads match, so a search has to go on past pages that hold none.
  const found = await server.list('/uploads', { search: 'allgreen 2', limit: 1 });
  expect(found.map(({ build }) => build)).toEqual(['2', '2']);
});
