// One JUnit file, from its first byte to its failures and to a first view, beside Allure 3.
import assert from 'node:assert/strict';
import type { Browser } from 'playwright-core';
import { callApi } from '../../shared/model/api/client';
import { listCases } from '../../shared/model/api/runs';
import { pagePaths } from '../../shared/model/pages';
import { junitXml } from '../../testing/inputs';
import { firstView, RUN_IS_SHOWN, startBrowser } from '../harness/browser';
import { familyOf, peakMib } from '../harness/processes';
import { figure, type Report, type Row } from '../harness/report';
import { scratchFile, using } from '../harness/scratch';
import { startServer, upload } from '../harness/server';
import { medianOf, repeat, timed } from '../harness/timing';
import { ALLURE_VERSION, measureAllure } from '../peers/allure';
import { saxesPass } from '../peers/floors';

/** On a new server with an empty folder, which has ingested only a run of one case. */
function measureOurs(file: string, cases: number, browser: Browser) {
  return using(startServer(), async (server) => {
    await upload(server, Buffer.concat([...junitXml({ cases: 1 })]), { module: 'First' });
    const [readableMs, params] = await timed(async () => {
      const { runs, counts } = await upload(server, { file }, { module: 'Suite' });
      const { items } = await callApi(server, listCases, { params: runs![0]!, query: { verdict: 'failed' } });
      assert.equal(counts!.results, cases);
      assert(items[0]?.trace, 'The failures must come with their traces.');
      return runs![0]!;
    });
    const view = await firstView(browser, server.baseUrl + pagePaths.run(params.module, params.id), RUN_IS_SHOWN);
    return { readableMs, mib: peakMib(familyOf(server.pid)), viewMs: view.ms, kilobytes: view.kilobytes };
  });
}

type Figures = Awaited<ReturnType<typeof measureOurs>>;

const toFirstView = ({ readableMs, viewMs }: Figures) => readableMs + viewMs;

function rowOf(tool: string, cases: number, figures: Figures): Row {
  return {
    Cases: cases,
    Tool: tool,
    'To the failures, s': figures.readableMs / 1000,
    'To a first view, s': toFirstView(figures) / 1000,
    'Page, kB': figures.kilobytes,
    'Peak MiB': figures.mib,
  };
}

export default async function junit(report: Report): Promise<void> {
  const rounds = report.sized(1, 5);
  const sizes = report.sized([2000], [1000, 100_000]);
  const rows: Row[] = [];
  await using(startBrowser(), async ({ browser }) => {
    for (const cases of sizes) {
      const file = await scratchFile(junitXml({ cases }));
      const ours = medianOf(await repeat(rounds, () => measureOurs(file, cases, browser)));
      rows.push(rowOf('vts-dashboard', cases, ours));
      rows.push({ Cases: cases, Tool: '`saxes` alone', 'To the failures, s': (await saxesPass(file)).ms / 1000 });
      const allure = await measureAllure(file, cases, browser).catch((error: unknown) =>
        report.problem(`Allure could not be installed or run, so nothing is compared with it. ${error}`),
      );
      if (allure) rows.push(rowOf(`Allure ${ALLURE_VERSION}`, cases, allure));
      if (!allure || cases !== sizes.at(-1)) continue;
      const work = `${figure(cases)} JUnit cases`;
      report.atLeast(`${work}, to the failures`, allure.readableMs / ours.readableMs, 70, 'times as fast as Allure');
      report.atLeast(
        `${work}, to a first view`,
        toFirstView(allure) / toFirstView(ours),
        50,
        'times as fast as Allure',
      );
      report.atMost(`${work}, memory`, ours.mib / allure.mib, 0.25, "of Allure's");
    }
  });
  report.table(
    `2% of the cases fail, with 25-frame traces. Ours is the median of ${rounds}; the others ran once.`,
    rows,
  );
}
