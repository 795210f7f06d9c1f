import { LIMITS } from '../../shared/model/limits';
import { ADMINISTRATOR, deploy } from '../../testing/cloud/deployment';
import { startIap, startRunFront } from '../../testing/stand-ins/front-end';
import { openPage } from '../browser/browser';
import { afterTests } from '../support/scratch';
import { tradefedXml } from '../support/tradefed';

let lab;
beforeAll(async () => {
  lab = await deploy();
});
afterAll(() => lab.stop());

const openHome = async () =>
  openPage(lab.functions.query, '/', { extraHTTPHeaders: await lab.iapHeaders(ADMINISTRATOR) });

/** Drops a file of `text` and then more spaces than a request carries. */
async function dropLarge(page, name: string, text: string) {
  await page.getByLabel('Upload results').waitFor();
  const dataTransfer = await page.evaluateHandle(
    ([name, text, spaces]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text, new Uint8Array(spaces).fill(32)], name));
      return transfer;
    },
    [name, text, LIMITS.requestBytes],
  );
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

describe('the dashboard behind IAP', () => {
  it('names the public address in its commands, and for a file that it cannot send', async () => {
    const page = await openHome();
    const command = `vts-dashboard upload --url ${lab.functions.upload.url}`;
    await page.getByText(command).waitFor();
    await dropLarge(page, 'results.zip', 'PK');
    expect(await page.getByRole('alert').innerText()).toContain(command);
  });

  it('uploads a dropped result of more than 32 MB', async () => {
    const page = await openHome();
    await dropLarge(page, 'test_result.xml', tradefedXml({ modules: [{ name: 'Large', cases: { one: 'pass' } }] }));
    await page.waitForURL(/Large/, { timeout: 100_000 });
    expect(await lab.api.list('/tests/Large/runs')).toMatchObject([{ passCount: 1 }]);
  });
});

describe("the dashboard behind Google's front end", () => {
  async function openBehindIap(path) {
    const front = await startRunFront(lab.functions.query.url);
    const iap = await startIap(front.url);
    afterTests(() => iap.stop().then(front.stop));
    const headers = await lab.iapHeaders(ADMINISTRATOR);
    iap.session.signIn = () => headers;
    return { iap, page: await openPage(iap, path, { expectedStatuses: [401] }) };
  }

  beforeAll(async () => {
    await lab.api.upload(tradefedXml({ modules: [{ name: 'parser_fuzz', cases: { one: 'pass' } }] }));
    await lab.api.runAlerts();
  });

  it('opens and reloads a module whose name ends in z', async () => {
    const { page } = await openBehindIap('/');
    await page.getByRole('link', { name: 'parser_fuzz' }).first().click();
    await page.getByRole('rowheader').getByText('C#one').waitFor();
    expect((await page.reload()).status()).toBe(200);
    await page.getByRole('rowheader').getByText('C#one').waitFor();
  });

  it('loads itself again when its session lapses, and only once if that does not help', async () => {
    const { iap, page } = await openBehindIap('/');
    const module = page.getByRole('link', { name: 'parser_fuzz' }).first();
    await module.waitFor();
    iap.session.headers = undefined;
    await Promise.all([page.waitForEvent('load'), module.click()]);
    await page.getByRole('rowheader').getByText('C#one').waitFor();

    let loads = 0;
    page.on('load', () => loads++);
    await page.route('**/api/**', (route) => route.fulfill({ status: 401 }));
    await Promise.all([page.waitForEvent('load'), page.getByRole('link', { name: 'Breakages' }).first().click()]);
    await page.getByRole('link', { name: 'Load the page again' }).waitFor();
    expect(loads).toBe(1);
  });
});
