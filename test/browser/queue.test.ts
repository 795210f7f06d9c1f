import { startReceiver } from '../notifications/support';
import { ABIS, report } from '../triage/support';
import { expectAccessible, MARKUP, openPage, serve } from './browser';
import { expectTexts } from './lab';

const fail = (message) => ['fail', message];

async function serveFailures() {
  const server = await serve();
  const modules = {
    Camera: { a: fail('No frame'), b: fail('No frame'), c: fail('No frame') },
    Light: { d: fail('Too dark'), e: fail('Too dark') },
    Audio: { f: fail(`No sound ${MARKUP}`) },
  };
  await report(server, 1, modules, { abis: ABIS });
  return server;
}

it('takes three clusters from the mail to an owner and a bug each in ten actions', async () => {
  const [server, tracker] = await Promise.all([serveFailures(), startReceiver()]);
  const { origin } = new URL(tracker.url);
  await server.call('PUT', '/tracker', { type: 'github', url: `${origin}/lab/android` });
  await server.call('PUT', '/owners', { rules: [{ module: 'Wifi', owner: 'Platform' }] });
  const permissions = ['clipboard-read', 'clipboard-write'];

  const page = await openPage(server, '/triage?state=new', { permissions }); // 1: the mail's link
  await page.getByLabel('Select all').check(); // 2
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Assign these' }).click(); // 3
  await page.getByRole('button', { name: 'Platform' }).click(); // 4
  for (const bug of [1, 2, 3]) {
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    const opened = page.context().waitForEvent('page');
    await page.getByRole('button', { name: 'File a bug' }).first().click(); // 5, 7, 9
    const tab = await opened;
    await tab.waitForURL(/issues\/new\?title=/);
    await tab.close();
    await page.getByText('The form is filled in').waitFor();
    await page.evaluate(`navigator.clipboard.writeText('https://bugs.example/${bug}')`);
    await page.keyboard.press('ControlOrMeta+v'); // 6, 8, 10
  }
  await page.getByText('Every failure is known').waitFor();
  const done = (bug) => ({
    state: 'known',
    owners: ['Platform'],
    knownIssues: [{ link: `https://bugs.example/${bug}` }],
  });
  expect(await server.list('/triage')).toMatchObject([1, 2, 3].map(done));
});

it('takes three clusters to three different owners and their bugs in ten actions', async () => {
  const server = await serveFailures();
  const owners = ['Imaging', 'Lamps', 'Sound'];
  await server.call('PUT', '/owners', { rules: owners.map((owner) => ({ module: 'Wifi', owner })) });
  const page = await openPage(server, '/triage?state=new', { permissions: ['clipboard-read', 'clipboard-write'] }); // 1
  for (const owner of owners) {
    await page.getByRole('button', { name: 'File a bug' }).first().click(); // 2, 5, 8
    await page.getByRole('button', { name: owner }).click(); // 3, 6, 9
    if (owner === owners[0]) await expectAccessible(page);
    await page.evaluate(`navigator.clipboard.writeText('https://bugs.example/${owner}')`);
    await page.keyboard.press('ControlOrMeta+v'); // 4, 7, 10
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }
  expect(await server.list('/triage')).toMatchObject(
    owners.map((owner) => ({ owners: [owner], knownIssues: [{ link: `https://bugs.example/${owner}` }] })),
  );
});

it('explains why Home counts more broken cases than the queue', async () => {
  const page = await openPage(await serveFailures(), '/');
  await expectTexts(page.locator('.stat', { hasText: 'Broken cases' }).locator('.stat-value'), ['12']);
  await page.getByText('a case counts once for each variant').waitFor();
  await page.getByRole('link', { name: 'Triage' }).first().click();
  await page.getByText('3 clusters, 6 cases').waitFor();
  await page.getByText('12 when each variant counts').waitFor();
});

it('selects, assigns and marks by keyboard, and shows a case on two ABIs once', async () => {
  const server = await serveFailures();
  const page = await openPage(server, '/triage');
  await page.locator('.reason').first().waitFor();
  await page.keyboard.type('ja');
  await page.getByRole('combobox', { name: /^Owner/ }).fill('Imaging');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.getByLabel('Select Too dark').focus();
  await page.keyboard.type('xjxm');
  await page.getByRole('dialog', { name: 'Mark 2 clusters as known' }).getByRole('button', { name: 'Save' }).click();
  await expectTexts(page.locator('tbody .badge'), ['new', 'known', 'known']);

  await page.getByLabel('Whose').selectOption('Imaging');
  await expectTexts(page.locator('.reason'), ['No frame']);
  await page.locator('.reason').click();
  await expectTexts(page.locator('tbody .case-name'), ['C#a', 'C#b', 'C#c']);
  await page.getByRole('button', { name: 'Mark as known' }).first().click();
  await page.getByText('It covers 3 failing cases in 1 module.').waitFor();
  await page.getByLabel('Case', { exact: true }).fill('nothing');
  await page.getByText('It covers nothing').waitFor();
});

it('edits the rules, and only the note of an issue that was made in another zone', async () => {
  const server = await serveFailures();
  const expiresAt = '2099-03-04T05:06:07.000Z';
  await server.call('POST', '/known-issues', { module: 'Light', expiresAt });
  const page = await openPage(server, '/triage/known-issues', { timezoneId: 'Asia/Tokyo' });
  await page.getByRole('cell', { name: '2 cases' }).waitFor();
  await page.getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Note').fill('Lamp');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText('1 change').waitFor();
  expect(await server.list('/known-issues')).toMatchObject([{ expiresAt, history: [{ fields: [{ field: 'note' }] }] }]);

  await page.getByRole('link', { name: 'Owners' }).click();
  await page.getByLabel('Module of rule 1').fill('Cam*');
  await page.getByLabel('Owner of rule 1').fill(MARKUP);
  await page.getByRole('button', { name: 'Save the rules' }).click();
  await page.getByRole('table', { name: 'Owners' }).getByRole('link', { name: MARKUP }).waitFor();
  await expectAccessible(page);
  expect(await server.list('/triage', { owner: MARKUP })).toMatchObject([{ reason: 'No frame' }]);
});
