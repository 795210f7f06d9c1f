import { pagePaths } from '../../shared/model/pages';
import { tradefedXml } from '../support/tradefed';
import { AWKWARD, download, expectAccessible, MARKUP, openPage, serve } from './browser';
import { expectTexts } from './lab';

const LINK = 'https://logs.example/run?id=1';
let server, path;

beforeAll(async () => {
  server = await serve();
  const passing = Object.fromEntries(Array.from({ length: 1200 }, (_, at) => [`t${1000 + at}`, 'pass']));
  const cases = { ...passing, [MARKUP]: ['fail', `first ${MARKUP}`], [AWKWARD]: ['fail', 'second'] };
  const { runs } = await server.upload(tradefedXml({ modules: [{ name: AWKWARD, done: false, cases }] }), {
    link: LINK,
    host: MARKUP,
  });
  path = pagePaths.run(AWKWARD, runs[0].id);
});

const names = (page) => page.locator('.case-rows .case-name');

it('opens on the failures with the first stack trace, and gives each case an address', async () => {
  const page = await openPage(server, path);
  await expectTexts(names(page), [`C#${MARKUP}`, `C#${AWKWARD}`]);
  await expectTexts(page.locator('pre'), [`first ${MARKUP}\n\tat C`]);
  await page.getByText('This run did not reach its end').waitFor();
  expect(await page.getByRole('link', { name: LINK }).getAttribute('href')).toBe(LINK);
  await expectTexts(page.getByRole('table', { name: 'Devices' }).locator('tbody tr'), [/heron.*SERIAL1/]);
  await expectAccessible(page);

  await names(page).last().click();
  await page.reload();
  await expectTexts(page.locator('pre'), ['second\n\tat C']);
});

it('searches cases of every verdict', async () => {
  const page = await openPage(server, path);
  await page.getByRole('searchbox').fill('T2199');
  await expectTexts(names(page), ['C#t2199']);
  await page.getByRole('searchbox').fill('no such name');
  await page.getByText('No case matches').waitFor();
});

it('loads more cases as they are scrolled to, and exports those not yet loaded', async () => {
  const page = await openPage(server, `${path}?verdict=passed`);
  await page.locator('.case-rows').evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.getByTitle('C#t1100').waitFor();
  const csv = await download(page, page.getByRole('button', { name: 'CSV' }).first());
  expect(csv.trimEnd().split('\r\n')).toHaveLength(1 + 1200);
});

it('shows a message once when the stack trace repeats it with other line ends', async () => {
  const failure = '<failure message="boom&#13;&#10;at A.b">boom\nat A.b\nat A.c</failure>';
  const { runs } = await server.upload(`<testsuite name="s"><testcase name="t">${failure}</testcase></testsuite>`, {
    module: 'Once',
  });
  const page = await openPage(server, pagePaths.run('Once', runs[0].id));
  await expectTexts(page.locator('pre'), ['boom\nat A.b\nat A.c']);
});

it('names a run that does not exist', async () => {
  const page = await openPage(server, pagePaths.run(AWKWARD, 'gone'), { expectedStatuses: [404] });
  await expectTexts(page.getByRole('alert'), [/There is no .*"gone"/]);
});

it("marks the frame of the case's own class, and not of one whose name begins alike", async () => {
  const failure = '<failure>boom\nat x.NetTestUtils.wait(U.java:1)\nat x.NetTest.t(N.java:2)</failure>';
  const xml = `<testsuite name="s"><testcase classname="x.NetTest" name="t">${failure}</testcase></testsuite>`;
  const { runs } = await server.upload(xml, { module: 'Framed' });
  const page = await openPage(server, pagePaths.run('Framed', runs[0].id));
  await expectTexts(page.locator('.own-frame'), ['at x.NetTest.t(N.java:2)']);
});
