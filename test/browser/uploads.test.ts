import { sample } from '../plans/inputs';
import { tradefedXml } from '../support/tradefed';
import { AWKWARD, download, expectAccessible, MARKUP, openPage, serve } from './browser';
import { expectTexts, MODULE } from './lab';

const FILE_NAME = `=${MARKUP} ${AWKWARD}.xml`;
const XML = tradefedXml({ modules: [{ name: MODULE, cases: { works: 'pass', breaks: ['fail', 'no light'] } }] });

it('lists uploads by outcome, and says why one was rejected', async () => {
  const server = await serve();
  const page = await openPage(server, '/uploads');
  await page.getByText('Nothing has been uploaded yet').waitFor();
  await server.upload(XML, { fileName: 'whole.xml' });
  const { error } = await server.upload(XML.slice(0, -40), { fileName: FILE_NAME });
  await page.reload();
  await expectTexts(page.locator('td .badge'), ['rejected', 'ingested']);
  await expectAccessible(page);
  expect(await download(page, page.getByRole('button', { name: 'CSV' }))).toContain(`"rejected","'${FILE_NAME}"`);

  await page.getByRole('link', { name: 'Rejected' }).click();
  await expectTexts(page.locator('td a'), [FILE_NAME]);
  await page.getByRole('link', { name: FILE_NAME }).click();
  await expectTexts(page.getByRole('alert'), [error]);
  await expectAccessible(page);
});

it('lets an administrator download an upload, ingest it again and delete it', async () => {
  const server = await serve();
  const { id, finishedAt } = await server.upload(XML, { fileName: FILE_NAME, host: MARKUP });
  // The page follows the server, and may ask for the upload once more while it is being deleted.
  const page = await openPage(server, `/uploads/${id}`, { expectedStatuses: [404] });
  await expectTexts(page.locator('.stat-value'), ['2', '1', '1', '0']);
  await page.getByRole('link', { name: MODULE }).waitFor();
  expect(await download(page, page.getByRole('link', { name: 'Download' }))).toBe(XML);

  await page.getByRole('button', { name: 'Ingest again' }).click();
  await page.getByText('It has been read again.').waitFor();
  expect((await server.outcome(id)).finishedAt > finishedAt).toBe(true);

  await page.getByRole('button', { name: 'Delete this upload' }).click();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Cancel' }).click();
  expect(await server.list('/uploads')).toHaveLength(1);
  await page.getByRole('button', { name: 'Delete this upload' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await page.getByText('Nothing has been uploaded yet').waitFor();
});

it('says what an upload of a manifest alone added', async () => {
  const server = await serve();
  const project = (name) => `<project name="${name}" revision="${'a'.repeat(40)}"/>`;
  const { id } = await server.upload(`<manifest>${project('art')}${project('bionic')}</manifest>`, { build: '1001' });
  const page = await openPage(server, `/uploads/${id}`);
  await page.getByText('the commits of 2 Git projects in build 1001').waitFor();
  expect(await page.getByText('It added no runs').count()).toBe(0);
  await expectAccessible(page);
});

it('does not say that nothing failed in a suite result, which lists no cases', async () => {
  const server = await serve();
  await server.postReport(sample('08-suite-result'), '/api/test_suite');
  const page = await openPage(server, '/uploads');
  await expectTexts(page.locator('td .badge'), ['ingested']);
  expect(await page.getByRole('cell', { name: '0', exact: true }).count()).toBe(0);
});
