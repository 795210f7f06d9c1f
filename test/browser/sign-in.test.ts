import { createApi } from '../../functions/api';
import { clientOf } from '../../testing/client';
import { startCompanySignIn } from '../../testing/stand-ins/company-sign-in';
import { serveHttp } from '../../testing/stand-ins/http-server';
import { bearer, tokenFor } from '../access/calls';
import { embeddedServices } from '../support/lab';
import { afterTests } from '../support/scratch';
import { expectAccessible, openPage } from './browser';

const DEEP_LINK = '/p/acme/uploads?status=rejected';
const COMPANY = 'Sign in with your company account';
const accounts = {};
const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const heading = (page, name) => page.getByRole('heading', { name, level: 1 }).waitFor();

// The server is in this process, so that its clock can be moved.
let provider, ports, server, acme;
beforeAll(async () => {
  provider = await startCompanySignIn(accounts);
  afterTests(provider.stop);
  ports = embeddedServices({
    ...provider.environment,
    VTS_ADMINISTRATORS: 'root@example.com',
    VTS_ACCESS_CONTACT: 'lab@example.com',
  });
  server = await serveHttp(
    createApi(ports, { isExposed: false, runJob: async () => ({}), pagesFolder: 'dist/dashboard' }),
  );
  afterTests(server.stop);
  provider.register(server.url);
  const headers = bearer((await tokenFor({ services: ports }, 'administrator')).token);
  for (const name of ['acme', 'rival']) await clientOf(server.url, headers).call('POST', '/projects', { name });
  acme = clientOf(`${server.url}/p/acme`, headers);
});
beforeEach(async () => {
  accounts.ann = { email: 'Ann@example.com', name: 'Ann', groups: ['camera'] };
  accounts.root = { email: 'root@example.com', email_verified: true };
  provider.state.isDown = false;
  ports.clock.offset = 0;
  await acme.call('PUT', '/roles', { who: 'group:camera', role: 'triager' });
});

const open = (path = DEEP_LINK) =>
  openPage(server, path, { expectedStatuses: [401, 403], otherOrigins: [provider.url] });

async function signIn(page, login = 'ann') {
  await page.getByRole('link', { name: COMPANY }).click();
  await page.getByLabel('Login').fill(login);
  await page.keyboard.press('Enter');
  await page.waitForURL(`${server.url}/**`);
  return page;
}

async function expectNoAccess(page, text) {
  await page.getByText(text).waitFor();
  const status = await page.evaluate(`fetch('/p/acme/api/v1/tests').then((answer) => answer.status)`);
  expect([401, 403]).toContain(status);
}

/** Begins a sign-in, and answers with the address that the provider would send the browser back to. */
async function callbackOf(page) {
  let url = `${server.url}/api/v1/session/begin?next=${encodeURIComponent(DEEP_LINK)}`;
  while (!url.includes('/session/callback?')) {
    const options = url.includes('/interaction/') ? { method: 'POST', form: { login: 'ann' } } : {};
    url = new URL((await page.request.fetch(url, { maxRedirects: 0, ...options })).headers().location, url).href;
  }
  return new URL(url);
}

it("signs in at the deep link with the group's role, and shows nothing of other projects", async () => {
  const page = await open();
  await page.getByRole('link', { name: COMPANY }).waitFor();
  await expectAccessible(page);
  await heading(await signIn(page), 'Uploads');
  expect(page.url()).toBe(server.url + DEEP_LINK);
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByText('Signed in as Ann · ann@example.com · triager').waitFor();
  expect(await page.getByLabel('Project', { exact: true }).count()).toBe(0);

  const texts = [];
  for (const name of ['rival', 'missing']) {
    await page.goto(`/p/${name}/`);
    await heading(page, 'You have no role here');
    texts.push(await page.locator('body').innerText());
  }
  expect(texts[0]).toBe(texts[1]);
  expect(texts[0]).toContain('lab@example.com');
  await expectAccessible(page);
  await page.goto('/');
  await page.waitForURL('**/p/acme/');
  await page.getByRole('link', { name: 'Settings' }).click();
  await button(page, 'Sign out').click();
  await expectNoAccess(page, COMPANY);
});

it('refuses a wrong state', async () => {
  const page = await open();
  const callback = await callbackOf(page);
  callback.searchParams.set('state', 'wrong');
  await page.goto(callback.href);
  await expectNoAccess(page, 'was not begun in this browser');
});

it('refuses a code that was used already, even with the cookie of its attempt', async () => {
  const page = await open();
  const callback = await callbackOf(page);
  const cookies = await page.context().cookies();
  await page.goto(callback.href);
  await heading(page, 'Uploads');
  await page.context().clearCookies();
  await page.context().addCookies(cookies);
  await page.goto(callback.href);
  await expectNoAccess(page, 'its code was used already');
});

it('ends a session after twelve hours, and a role with its group', async () => {
  const page = await signIn(await open());
  ports.clock.offset = 12 * 3600_000;
  await page.reload();
  await expectNoAccess(page, 'Your session has ended');
  accounts.ann.groups = ['audio'];
  await page.getByRole('link', { name: COMPANY }).click();
  await expectNoAccess(page, 'You have no role here');
});

it('ends a role under an open page when its group is taken off the list', async () => {
  const page = await signIn(await open());
  await heading(page, 'Uploads');
  await acme.call('DELETE', '/roles/group:camera');
  await expectNoAccess(page, 'You have no role here');
});

it('says so when the provider is down, before or after the login', async () => {
  const page = await open();
  const callback = await callbackOf(page);
  provider.state.isDown = true;
  await page.getByRole('link', { name: COMPANY }).click();
  await expectNoAccess(page, 'cannot be reached');
  await page.goto(callback.href);
  await expectNoAccess(page, 'cannot be reached');
});

it('refuses an address that is not verified', async () => {
  accounts.root.email_verified = false;
  await expectNoAccess(await signIn(await open(), 'root'), 'no verified email address');
});

it('never returns to another site', async () => {
  provider.state.isDown = true;
  for (const next of ['//other.example', '/\\other.example', 'https://other.example']) {
    const answer = await fetch(`${server.url}/api/v1/session/begin?${new URLSearchParams({ next })}`, {
      redirect: 'manual',
    });
    expect(answer.headers.get('location')).toBe(`${server.url}/?signInError=provider`);
  }
});

it("lets the lab's administrator create a project, set it up, keep someone out and delete it", async () => {
  await signIn(await open());
  const page = await signIn(await open('/settings/projects'), 'root');
  const dialog = page.getByRole('dialog');
  await button(page, 'New project').click();
  await dialog.getByLabel('Name').fill('tv');
  await button(dialog, 'Create').click();
  await button(page, 'Delete tv').waitFor();
  await expectAccessible(page);

  await page.getByLabel('Project', { exact: true }).selectOption('tv');
  await page.waitForURL('**/p/tv/');
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('link', { name: 'This project' }).click();
  await page.getByLabel('Mail everything to').fill('tv@example.com');
  await button(page, 'Save').click();
  await page.getByText('Saved.').waitFor();
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Access' }).click();
  await button(page, 'Give a role').click();
  await dialog.getByLabel('Who').fill('group:camera');
  await button(dialog, 'Save').click();
  await button(page, 'Keep out ann@example.com').waitFor();
  await expectAccessible(page);
  await button(page, 'Keep out ann@example.com').click();
  await button(dialog, 'Keep out').click();
  await page.getByText('no access').waitFor();

  await page.getByRole('link', { name: 'All projects' }).click();
  await button(page, 'Delete tv').click();
  await dialog.getByLabel('Type its name').fill('tv');
  await button(dialog, 'Delete for good').click();
  await page.waitForURL(`${server.url}/settings/projects`);
  await button(page, 'Delete acme').waitFor();
  expect(await button(page, 'Delete tv').count()).toBe(0);
});
