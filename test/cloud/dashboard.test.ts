import { LIMITS } from '../../shared/model/limits';
import { ADMINISTRATOR, deploy } from '../../testing/cloud/deployment';
import { openPage } from '../browser/browser';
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
