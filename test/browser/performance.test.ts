import { readFileSync } from 'node:fs';
import { point, post, range } from '../measurements/reports';
import { download, expectAccessible, MARKUP, openPage, serve } from './browser';
import { expectTexts, MODULE, MODULE_PATH } from './lab';
import { POINT, serveMeasuredLab } from './measured-lab';

let server;
beforeAll(async () => {
  server = await serveMeasuredLab();
});

const stats = (page) => page.locator('.stat-value');

it('leads from the list of modules to a regression, and by keyboard to the values of its first build', async () => {
  const page = await openPage(server, '/performance');
  await page.getByRole('link', { name: MODULE }).waitFor();
  await expectAccessible(page);
  await page.getByRole('link', { name: MODULE }).click();
  await expectTexts(page.locator('.series-card h2'), [POINT, `throughput · ${MARKUP}`, 'throughput · 1']);
  await expectTexts(page.locator('.plot-rule text'), ['+50% worse']);
  await expectAccessible(page);
  expect(await download(page, page.getByRole('button', { name: 'CSV' }))).toContain(`"'${POINT}","main"`);

  await page.getByRole('link', { name: POINT }).click();
  await page.getByRole('link', { name: '12 → 13' }).waitFor();
  await page.getByRole('link', { name: 'Box plots' }).click();
  await page.locator('.plot-boxes').waitFor();
  const chart = page.getByRole('slider');
  for (const key of ['Home', 'PageUp', 'PageUp', 'PageUp', 'PageUp', 'ArrowRight', 'ArrowLeft']) await chart.press(key);
  expect(await chart.getAttribute('aria-valuetext')).toMatch(/^Build 13, Median 1,501, .*Change \+50% worse/);
  await expectAccessible(page);

  await chart.press('Enter');
  await expectTexts(stats(page), ['1,501', '1,451', '1,551', '101']);
  expect(await page.getByRole('table', { name: 'Percentiles' }).innerText()).toMatch(/90\s+1,541/);
  await page.getByLabel('Outliers').selectOption('5');
  await page.locator('[aria-valuetext*="to 1,546,"]').waitFor();
  await expectAccessible(page);

  await page.goBack();
  await page.goBack();
  await page.locator('.plot-boxes').waitFor();
});

it("draws a run's labelled point as a line, and exports its values", async () => {
  const page = await openPage(server, `${MODULE_PATH}/runs/${server.uploads[0].runs[0].id}`);
  await page.getByRole('link', { name: /^\d+ points$/ }).click();
  await page.getByLabel('Profiling point').selectOption({ label: 'throughput' });
  const chart = page.getByRole('slider', { name: 'throughput by label' });
  expect(await chart.getAttribute('aria-valuetext')).toBe(`${MARKUP}, Value 90 ns`);
  expect(await download(page, page.getByTitle('Export Values'))).toBe(
    `"Label","Value"\r\n"1",70\r\n"${MARKUP}",90\r\n`,
  );
  await expectAccessible(page);
});

it("keeps a search and a range of days, in the viewer's zone, in the address", async () => {
  // Noon in UTC is the next day there.
  const page = await openPage(server, `${MODULE_PATH}/performance`, { timezoneId: 'Pacific/Auckland' });
  await page.getByLabel('Search series').fill('latency');
  await expectTexts(page.locator('.series-card h2'), [POINT]);
  await page.getByLabel('Date range').selectOption('dates');
  await page.getByLabel('First day').fill('2026-01-03');
  await page.getByLabel('Last day').fill('2026-01-06');
  await page.reload();
  await page.getByRole('link', { name: POINT }).click();
  await expectTexts(page.getByRole('table', { name: 'Builds' }).getByRole('link'), ['5', '4', '3', '2']);

  await page.getByLabel('Last day').fill('2025-01-01');
  await page.getByText('No build in this range').waitFor();
});

it("names the values of a host's unlabelled point by its x axis, as the host means it", async () => {
  const own = await serve();
  const { runs } = await own.postReport(readFileSync('test/fixtures/vts-host/03-profiling.b64'));
  const page = await openPage(own, `/tests/${runs[0].module}/performance?run=${runs[0].id}`);
  await page.getByLabel('Profiling point').selectOption({ label: 'service_start' });
  await expectTexts(page.locator('.stat-note'), ['Latency']);
  await expectTexts(stats(page).first(), [/^[\d.]+ [nµm]s$/]);
});

it('says so when a link names a series that is gone', async () => {
  const page = await openPage(server, `${MODULE_PATH}/performance?series=gone`, { expectedStatuses: [404] });
  await expectTexts(page.getByRole('alert'), [/series.*gone/]);
});

it('keeps a series regressed after a small recovery, names one that has stopped, and compares the builds', async () => {
  const own = await serve();
  await Promise.all(
    range(1, 18).map((build) => {
      const latency = point({ values: [[100, 150, 145][Math.floor((build - 1) / 6)]] });
      return post(own, { build, points: build > 9 ? [latency] : [latency, point({ name: 'retired', values: [1] })] });
    }),
  );
  await own.runAlerts();
  const page = await openPage(own, '/tests/VtsLight/performance');
  await expectTexts(page.locator('.series-card .badge'), ['regressed in 7', 'not run since 9']);
  await page.getByRole('link', { name: /^Stopped/ }).click();
  await page.getByRole('link', { name: 'retired' }).click();
  await page.getByText('This series no longer runs').waitFor();

  await page.goto('/tests/VtsLight/performance?show=regression');
  await page.getByRole('link', { name: 'latency' }).click();
  await page.locator('.stat-value', { hasText: '+45% worse' }).waitFor();
  await page.getByRole('link', { name: '6 → 7' }).click();
  await page
    .getByRole('table', { name: 'Performance' })
    .getByRole('row', { name: /latency.*\+50% worse/ })
    .waitFor();
  await expectAccessible(page);
});
