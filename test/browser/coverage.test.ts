import { download, expectAccessible, MARKUP, openPage } from './browser';
import { expectTexts, MODULE, MODULE_PATH } from './lab';
import { FILE, FOLDER, LONG_FILE_LINES, serveMeasuredLab } from './measured-lab';

let server;
beforeAll(async () => {
  server = await serveMeasuredLab();
});

const COVERAGE = `${MODULE_PATH}/coverage`;
const link = (page, name) => page.getByRole('link', { name, exact: true });
const lines = (page) => page.getByRole('table', { name: 'Lines of the file' }).getByRole('row');

it('leads from the list of modules through the folders to the source, where each line says how it ran', async () => {
  const page = await openPage(server, '/coverage');
  await link(page, MODULE).click();
  await link(page, 'hal').click();
  await link(page, FOLDER).click();
  await link(page, 'light.c').waitFor();
  await expectAccessible(page);
  await link(page, 'light.c').click();
  await expectTexts(lines(page), [`1// ${MARKUP}`, '27×on();', '3misseddim();', '42×off();']);
  await expectAccessible(page);
  await page.goBack();
  await link(page, 'light.c').waitFor();
});

it('shows the lines that a build lost and gained, and an earlier build from the trend', async () => {
  const page = await openPage(server, COVERAGE);
  await link(page, 'Lost and gained').click();
  await page.getByText('Lost lines 3').waitFor();
  await expectAccessible(page);
  await link(page, FILE).click();
  await expectTexts(lines(page), [/^1/, '27×on();', '3missedlostdim();', '42×gainedoff();']);
  await expectAccessible(page);

  await page.goBack();
  await page.getByRole('slider').press('ArrowLeft');
  await page.getByRole('slider').press('Enter');
  await link(page, '23').waitFor();
  await page.getByText('Both builds covered the same lines').waitFor();
});

it('finds the missed line of a long file that has no source, drawing only what is in view', async () => {
  const page = await openPage(server, `${COVERAGE}?view=files`);
  await page.getByLabel('Search files').fill('long');
  await expectTexts(page.locator('.entry a'), ['hal/long.c']);
  await link(page, 'hal/long.c').click();
  await page.getByText('The checkout has no such file. It was sought at hal/long.c').waitFor();
  await page.getByRole('button', { name: 'Next miss' }).click();
  await expectTexts(page.locator('.source [aria-current]'), [`${LONG_FILE_LINES}missed`]);
  await page.reload();
  await expectTexts(page.locator('.source [aria-current]'), [`${LONG_FILE_LINES}missed`]);
  expect(await lines(page).count()).toBeLessThan(100);
});

it('excludes a folder whose name looks like a pattern, and takes it back', async () => {
  const page = await openPage(server, `${COVERAGE}?folder=hal`);
  const missed = page.locator('.stat', { hasText: 'Lines missed' }).locator('dd');
  await expectTexts(missed, ['2', 'of 5,003 in 2 files']);
  await page.getByRole('button', { name: `Exclude hal/${FOLDER}` }).click();
  await expectTexts(missed, ['1', 'of 5,000 in 1 file']);
  await page.getByRole('button', { name: `Include hal/${FOLDER}` }).click();
  await expectTexts(missed, ['2', 'of 5,003 in 2 files']);

  await link(page, 'Exclusions').click();
  for (const [patterns, note] of [
    ['long.*\n\n', 'of 3 in 1 file'],
    ['', 'of 5,003 in 2 files'],
  ]) {
    await page.getByLabel('Files to leave out').fill(patterns);
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByText('Saved.').waitFor();
    await page.getByText(note).waitFor();
  }
  await expectAccessible(page);
});

it('names the HAL APIs that a run and a plan run did not call', async () => {
  for (const path of [`${COVERAGE}?view=hal`, `/plan-runs/${server.uploads[0].plans[0].id}/hal-coverage`]) {
    const page = await openPage(server, path);
    await expectTexts(page.locator('.hal-apis .badge', { has: page.getByLabel('not called') }), [MARKUP]);
    expect(await download(page, page.getByTitle('Export HAL APIs'))).toContain(
      `"android.hardware.light@2.0::ILight",2,1,"${MARKUP}","50.0%"`,
    );
    await expectAccessible(page);
  }
});

it('compares a run that is older than the chart with the build before it', async () => {
  for (let build = 1; build <= 102; build++) {
    await server.upload(`SF:a.c\nDA:1,1\nDA:2,${build % 2}\nend_of_record\n`, { module: 'Old', build: String(build) });
  }
  await server.runAlerts();
  const [run] = await server.list('/tests/Old/runs', { build: '2' });
  const page = await openPage(server, `/tests/Old/coverage?run=${run.id}`);
  await page.getByText('points since build 1', { exact: true }).waitFor();
});

it('shows the files, lines and losses of a whole build that came in shards, from any of its runs', async () => {
  const shard = (build, ...hits) =>
    server.upload(`SF:/out/a.c\n${hits.map((count, at) => `DA:${at + 1},${count}\n`).join('')}end_of_record\n`, {
      module: 'Sharded',
      build,
    });
  const oldest = await shard('1', 1, 1, 1, 0, 0);
  await shard('1', 0, 0, 0, 1, 1);
  await shard('2', 1, 1, 1, 0, 0);
  const { runs } = await shard('2', 0, 0, 0, 1, 0);
  await server.runAlerts();
  const page = await openPage(server, `/tests/Sharded/coverage?run=${runs[0].id}&view=changes`);
  await expectTexts(page.locator('.stat-value'), ['80.0%', /^.20/, '1', '2']);
  await page.getByText('Lost lines 5').waitFor();
  await link(page, 'out/a.c').click();
  await expectTexts(lines(page), ['11×', '21×', '31×', '41×', '5missedlost']);
  await page.getByText(/sought at out\/a.c.*VTS_SOURCE_STRIP/).waitFor();

  const first = await openPage(server, `/tests/Sharded/coverage?run=${oldest.runs[0].id}&view=changes`);
  await first.getByText('no earlier whole build').waitFor();
});
