import { sendCandidate } from '../../testing/lab/certification';
import { result } from '../readiness/support';
import { download, expectAccessible, MARKUP, openPage, serve } from './browser';

let lab;
beforeAll(async () => {
  lab = await serve();
  await Promise.all((await sendCandidate({ baseUrl: lab.url }, Date.now())).map(lab.outcome));
  await lab.runAlerts();
});

it('gives the answer one click from the first page, and the subplan in one more', async () => {
  const page = await openPage(lab, '/');
  await page.getByRole('link', { name: /osprey 02.00.07/ }).click();
  await page.getByText('Blocked: GTS has not run, 3 failures have no waiver, STS ran on another patch level').waitFor();
  const subplan = await download(page, page.getByRole('link', { name: /subplan of what is left of cts$/ }));
  expect(subplan).toContain(
    '<Entry include="arm64-v8a CtsIdentityTestCases android.identity.cts.IdentityTest#testCreate" />',
  );
  expect(subplan).not.toContain('Display');
  const csv = await download(page, page.getByTitle('Export Failures as CSV'));
  expect(csv.trim().split('\n')).toHaveLength(5);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'osprey', exact: true }).click();
  await page.getByRole('row', { name: /02.00.06 ready/ }).waitFor();
  await expectAccessible(page);
});

it('leads from a first build through its requirements and a waiver to ready', async () => {
  await lab.upload(result(1, { M: { [MARKUP]: 'fail', b: 'pass' } }));
  const page = await openPage(lab, '/builds/verdict?product=heron&build=7');
  await page.getByRole('link', { name: 'Set its requirements' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText('The requirements are saved.').waitFor();
  await expectAccessible(page);
  await page.goBack();
  await page.getByText('Blocked: 1 failure has no waiver').waitFor();

  await page.getByRole('button', { name: 'Waive' }).click();
  await page.getByLabel('Link to the bug').fill('https://bugs.example/9');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText('Ready: its plan ran to its end, with 1 failure waived').waitFor();
  for (const path of [
    '/tests/M',
    '/compare?head=7',
    `/plan-runs/${(await lab.list('/plan-runs', { product: 'heron' }))[0].id}`,
  ]) {
    await page.goto(path);
    await page.getByText('waived', { exact: true }).waitFor();
  }
});
