import { LogcatWriter } from '../../testing/inputs/logcat';
import { logOf, PNG, resultXml, STAMP, START } from '../evidence/support';
import { zipOf } from '../formats/files';
import { MARKUP, openPage, serve } from './browser';

it('opens a failure on its crash, filters its log, links to a line, and scrolls a long file', async () => {
  const server = await serve();
  const log = new LogcatWriter(START);
  const lines = [log.marker('started', 'a.A#t'), log.chatter(300), log.line(`W Odd: ${MARKUP}`)];
  lines.push(log.abort('vold', 'no disk', []), log.marker('failed', 'a.A#t'), log.marker('finished', 'a.A#t'));
  const { runs } = await server.upload(
    await zipOf({
      [`results/${STAMP}/test_result.xml`]: resultXml({ M: { 'a.A#t': { trace: 'x' }, 'z#native': { trace: 'y' } } }),
      [`logs/${STAMP}/device_logcat_test_SER1_1.txt`]: logOf(lines, log.chatter(20_000), log.line('I Last: the end')),
      [`logs/${STAMP}/a.A#t-SER1-screenshot-on-failure_2.png`]: PNG,
    }),
  );
  const page = await openPage(server, `/tests/M/runs/${runs[0].id}`);
  await page.getByRole('list', { name: 'Crashes' }).getByText('vold').waitFor();
  await page.locator('.log-row.is-crash', { hasText: '*** ***' }).waitFor();
  await page.waitForFunction(() => document.querySelector('.screenshots img').naturalWidth === 1);

  await page.getByLabel('Tag', { exact: true }).fill('odd');
  await page.waitForFunction(() => document.querySelectorAll('.log-row').length === 1);
  expect(await page.locator('.log-row').innerText()).toContain(MARKUP);
  await page.getByRole('link', { name: '302', exact: true }).click();
  await page.waitForURL(/evidence\?name=.*line=302/);
  await page.locator('.log-row[aria-current]', { hasText: MARKUP }).waitFor();

  await page.goto(`/tests/M/runs/${runs[0].id}/evidence?name=z%23native`);
  await page.getByText('this is the whole file').waitFor();
  await page.locator('.log-lines').evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.getByText('the end').waitFor();
  expect(await page.locator('.log-row').count()).toBeLessThan(100);
  await page.getByLabel('Search the log').fill('NO DISK');
  await page.locator('.log-row mark', { hasText: 'no disk' }).waitFor();
});
