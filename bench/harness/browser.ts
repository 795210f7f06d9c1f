import type { Browser, Page } from 'playwright-core';
import { launchChromium } from '../../testing/chromium';
import { atEnd } from './scratch';

const PATIENCE_MS = 600_000;
/** The list of failures, and the first one's stack trace. */
export const RUN_IS_SHOWN = '.run-layout:has(.case-rows a):has(pre)';
export const GRID_IS_SHOWN = '.grid-rows:not(:has(.grid-waiting)) .mark';

export async function startBrowser() {
  const browser = await launchChromium();
  return { browser, stop: atEnd(() => browser.close()) };
}

/** The page's own clock, which starts with the navigation, at the first frame that has `selector`. */
export async function shownAt(page: Page, selector: string, timeout = PATIENCE_MS): Promise<number> {
  const clock = await page.waitForFunction((wanted) => document.querySelector(wanted) && performance.now(), selector, {
    timeout,
  });
  return (await clock.jsonValue()) as number;
}

/** Opens an address with an empty cache, and leaves the page open. */
export async function openPage(browser: Browser, url: string, selector: string, timeout?: number) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url, { waitUntil: 'commit' });
  const ms = await shownAt(page, selector, timeout);
  const sizes = await page.evaluate(() =>
    performance.getEntries().map((entry) => (entry as PerformanceResourceTiming).transferSize ?? 0),
  );
  return { page, ms, kilobytes: sizes.reduce((sum, size) => sum + size) / 1000 };
}

export async function firstView(...view: Parameters<typeof openPage>) {
  const { page, ...figures } = await openPage(...view);
  await page.close();
  return figures;
}
