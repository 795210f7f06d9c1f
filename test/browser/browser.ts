import { readFile } from 'node:fs/promises';
import axe from 'axe-core';
import { launchChromium } from '../../testing/chromium';
import { afterTests } from '../support/scratch';

export { serve } from '../support/cli';

/** Names that break a page which treats them as markup, or which does not encode them in its links. */
export const MARKUP = '<img src=x onerror=alert(1)>';
export const AWKWARD = 'a/b#c%.d?e';

let browser;
const contexts = [];
const faults = [];

afterEach(async () => {
  const found = faults.splice(0);
  await Promise.all(contexts.splice(0).map((context) => context.close()));
  expect(found).toEqual([]);
});

/**
 * Opens a path of a server in a new profile. An exception, an error in the console (which is where breaches of the
 * content security policy appear), a dialog or a request to an origin outside `otherOrigins` fails the test, as does an answer of 4xx or
 * 5xx that `expectedStatuses` does not list. Other options go to Playwright's `newContext`.
 */
export async function openPage(server, path, { expectedStatuses = [], otherOrigins = [], ...options } = {}) {
  if (!browser) {
    browser = await launchChromium();
    afterTests(() => browser.close());
  }
  const context = await browser.newContext({
    baseURL: server.url,
    locale: 'en-US',
    timezoneId: 'UTC',
    viewport: { width: 1440, height: 900 },
    ...options,
  });
  contexts.push(context);
  context.setDefaultTimeout(30_000);
  const page = await context.newPage();
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on(
    'request',
    (request) =>
      [server.url, ...otherOrigins].includes(new URL(request.url()).origin) || faults.push(`request: ${request.url()}`),
  );
  page.on('console', (message) => {
    const isExpected = expectedStatuses.some((status) => message.text().includes(`status of ${status}`));
    if (message.type() === 'error' && !isExpected) faults.push(`${message.text()} ${message.location().url}`);
  });
  // A breach that the page catches, such as a probe for `eval`, does not reach the console by itself.
  await page.addInitScript(
    `addEventListener('securitypolicyviolation', (event) => console.error('CSP', event.violatedDirective))`,
  );
  await page.goto(path);
  return page;
}

/** Checks the page as it stands: axe finds nothing serious in either theme, and a phone need not scroll sideways. */
export async function expectAccessible(page) {
  await page.locator('.loading, [aria-busy=true]').first().waitFor({ state: 'detached' });
  await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(`axe.run({ resultTypes: ['violations'], preload: false })`);
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(
      serious.map(({ id, nodes }) => `${id} (${colorScheme}): ${nodes[0].html} ${nodes[0].failureSummary}`),
    ).toEqual([]);
  }
  const size = page.viewportSize();
  await page.setViewportSize({ width: 375, height: 700 });
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(375);
  await page.setViewportSize(size);
}

/** Presses a button that downloads a file, and gives the file's text without its byte order mark. */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent('download'), button.click()]);
  return new TextDecoder().decode(await readFile(await file.path()));
}
