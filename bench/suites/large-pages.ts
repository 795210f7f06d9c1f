// The dashboard on very large runs: the first view, the scrolling of a grid, and a search.
import type { Browser, Page } from 'playwright-core';
import { median, quantile } from 'simple-statistics';
import { pagePaths } from '../../shared/model/pages';
import { tradefedXml } from '../../testing/inputs';
import { buildOf, modulesOf } from '../../testing/inputs/cases';
import { GRID_IS_SHOWN, openPage, RUN_IS_SHOWN, shownAt, startBrowser } from '../harness/browser';
import { figure, type Report, type Row } from '../harness/report';
import { scratchFile, using } from '../harness/scratch';
import { startServer, upload, type Server } from '../harness/server';
import { medianOf, repeat } from '../harness/timing';

const VIEWS = 5;
const FRAMES = 300;
/** A brisk turn of the wheel: 150 rows a second at 60 frames a second. */
const PIXELS_A_FRAME = 60;

/** Scrolls the grid at each frame. Gives each frame's length, and whether a row in view was still to come. */
function scroll(page: Page, step: number) {
  return page.evaluate(
    async ([frames, pixels]) => {
      const scroller = document.querySelector('.grid-scroll')!;
      const lengths: number[] = [];
      let [waiting, previous] = [0, await new Promise<number>(requestAnimationFrame)];
      while (lengths.length < frames) {
        scroller.scrollTop += pixels;
        const now = await new Promise<number>(requestAnimationFrame);
        lengths.push(now - previous);
        previous = now;
        if (scroller.querySelector('.grid-waiting')) waiting++;
      }
      return { lengths, waiting };
    },
    [FRAMES, step] as const,
  );
}

async function jumpToEnd(page: Page, rows: number): Promise<number> {
  const began = await page.evaluate(
    () => (document.querySelector('.grid-scroll')!.scrollTo(0, 1e8), performance.now()),
  );
  return (await shownAt(page, `[aria-rowindex="${rows + 1}"] .mark`)) - began;
}

const rowsOf = (input: string, figures: Record<string, number>): Row[] =>
  Object.entries(figures).map(([name, value], at) => ({ Input: at === 0 ? input : '', Measure: name, Value: value }));

async function firstView(server: Server, browser: Browser, cases: number) {
  const file = await scratchFile(tradefedXml({ cases, failureShare: Math.max(0.02, 10 / cases) }));
  const { module, id } = (await upload(server, { file }, { module: `Run${cases}` })).runs![0]!;
  const url = server.baseUrl + pagePaths.run(module, id);
  const views = await repeat(VIEWS, async () => {
    const { page, ms, kilobytes } = await openPage(browser, url, RUN_IS_SHOWN);
    await page.close();
    return { ms, kilobytes };
  });
  return medianOf(views);
}

async function firstViews(report: Report, server: Server, browser: Browser, cases: number): Promise<Row[]> {
  const [small, large] = [await firstView(server, browser, 100), await firstView(server, browser, cases)];
  const work = `First view of a run of ${figure(cases)} cases`;
  report.atMost(work, large.ms / small.ms, 2, 'times that of 100 cases');
  report.atMost(work, large.kilobytes, 500, 'kB, the app included');
  return [
    ...rowsOf('A run of 100 cases', { [`First view, median of ${VIEWS}, ms`]: small.ms }),
    ...rowsOf(`A run of ${figure(cases)} cases`, { [`First view, median of ${VIEWS}, ms`]: large.ms }),
  ];
}

async function grid(server: Server, browser: Browser, cases: number, runs: number): Promise<Row[]> {
  for (let day = 1; day <= runs; day++) {
    await upload(server, Buffer.concat([...tradefedXml({ cases, traceFrames: 2, ...buildOf(day) })]), {
      module: 'Grid',
    });
  }
  const { page, ms, kilobytes } = await openPage(browser, server.baseUrl + pagePaths.module('Grid'), GRID_IS_SHOWN);
  const still = await scroll(page, 0);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const { lengths, waiting } = await scroll(page, PIXELS_A_FRAME);
  const { metrics } = await devtools.send('Performance.getMetrics');
  const busySeconds = metrics.find(({ name }) => name === 'TaskDuration')!.value;
  const jumpMs = await jumpToEnd(page, cases);
  await page.close();
  return rowsOf(`A grid of ${figure(cases)} cases by ${runs} runs`, {
    'First view, ms': ms,
    'Transferred, kB': kilobytes,
    'Median frame at rest, ms': median(still.lengths),
    'Median frame while scrolling, ms': median(lengths),
    '95th percentile while scrolling, ms': quantile(lengths, 0.95),
    "The main thread's CPU in such a frame, ms": (1000 * busySeconds) / FRAMES,
    'Frames with a row still loading, %': (100 * waiting) / FRAMES,
    'Jump to the last row, ms': jumpMs,
  });
}

async function search(server: Server, browser: Browser, cases: number): Promise<Row[]> {
  const options = { cases, traceFrames: 2 };
  // Cases are stored by name, so the one that sorts last takes the longest search.
  let last = '';
  for (const module of modulesOf(options)) {
    for (const { className, method } of module.cases)
      last = `${className}#${method}` > last ? `${className}#${method}` : last;
  }
  const { module, id } = (await upload(server, { file: await scratchFile(tradefedXml(options)) })).runs![0]!;
  const { page, ms, kilobytes } = await openPage(browser, server.baseUrl + pagePaths.run(module, id), RUN_IS_SHOWN);
  const began = await page.evaluate(() => performance.now());
  await page.getByRole('searchbox').fill(last);
  const searchMs = (await shownAt(page, `.case-rows [title="${last}"]`)) - began;
  await page.close();
  const tall = await openPage(browser, server.baseUrl + pagePaths.module(module), GRID_IS_SHOWN);
  return rowsOf(`A run of ${figure(cases)} cases`, {
    'First view, ms': ms,
    'Transferred, kB': kilobytes,
    'Search for the last case, ms': searchMs,
    'First view of its grid, ms': tall.ms,
    "Jump to the grid's last row, ms": await jumpToEnd(tall.page, cases),
  });
}

export default function largePages(report: Report): Promise<void> {
  const [gridCases, runs, runCases] = report.sized([20_000, 2, 20_000], [100_000, 50, 2_000_000]);
  return using(startServer(), (server) =>
    using(startBrowser(), async ({ browser }) =>
      report.table('In Chromium without a GPU. Each was measured once, unless it says otherwise.', [
        ...(await firstViews(report, server, browser, gridCases)),
        ...(await grid(server, browser, gridCases, runs)),
        ...(await search(server, browser, runCases)),
      ]),
    ),
  );
}
