// The first view of every page of the dashboard, in Chromium with an empty cache.
import assert from 'node:assert/strict';
import type { Browser } from 'playwright-core';
import { pagePaths } from '../../shared/model/pages';
import { firstView, GRID_IS_SHOWN, openPage, RUN_IS_SHOWN, startBrowser } from '../harness/browser';
import { describeSubjects, forEachSubject, timesRow, withSubjects } from '../harness/labs';
import { figure, type Report, type Row } from '../harness/report';
import { using } from '../harness/scratch';
import type { Subject } from '../harness/subject';
import { medianOf, repeat } from '../harness/timing';
import { startSyncingServer } from '../peers/floors';

const IS_SHOWN = 'main:has(h1, [role=alert]):not(:has(.loading))';
const SELECTORS: Record<string, string> = { '/tests/:module': GRID_IS_SHOWN, '/tests/:module/runs/:id': RUN_IS_SHOWN };
const PATIENCE_MS = 60_000;

const OF_SUBJECT: Record<string, (subject: Subject) => string> = {
  '/tests/:module': ({ params }) => pagePaths.module(params.module),
  '/tests/:module/runs': ({ params }) => pagePaths.runs(params.module),
  '/tests/:module/runs/:id': ({ params, breakage }) => pagePaths.run(params.module, breakage.runId),
  '/tests/:module/runs/:id/evidence': ({ params, breakage }) =>
    pagePaths.evidence(params.module, breakage.runId, breakage.case),
  '/tests/:module/breakages': ({ params }) => pagePaths.breakages(params.module),
  '/tests/:module/case': ({ params, breakage }) => pagePaths.case(params.module, breakage.case),
  '/tests/:module/performance': ({ measured }) => pagePaths.performance(measured.params.module),
  '/tests/:module/coverage': ({ measured }) => pagePaths.coverage(measured.params.module),
  '/builds/verdict': ({ run }) => pagePaths.build(run),
  '/plans/build': ({ run }) => pagePaths.planBuild(run.plan!.name, run.build),
  '/plan-runs/:id': ({ run }) => pagePaths.planRun(run.plan!.id),
  '/plan-runs/:id/hal-coverage': ({ measured }) => `${pagePaths.planRun(measured.planRunId)}/hal-coverage`,
  '/compare': ({ builds }) => pagePaths.compare(builds),
  '/triage/clusters/:id': ({ breakage }) => pagePaths.cluster(breakage.cluster),
  '/uploads/:id': ({ run }) => pagePaths.upload(run.uploadIds[0]!),
};

const PATTERNS: string[] = Object.values(pagePaths).map(({ pattern }) => pattern);
/** Pages whose address does not depend on the subject. */
const PLAIN_PAGES = PATTERNS.filter((pattern) => !pattern.includes(':') && !(pattern in OF_SUBJECT));
const PAGES = { ...Object.fromEntries(PLAIN_PAGES.map((path) => [path, () => path])), ...OF_SUBJECT };

async function measure(browser: Browser, url: string, selector = IS_SHOWN) {
  const { page, ...figures } = await openPage(browser, url, selector, PATIENCE_MS);
  assert.deepEqual(await page.getByRole('alert').allInnerTexts(), [], `${url} shows an error.`);
  await page.close();
  return figures;
}

export default async function pages(report: Report): Promise<void> {
  const rounds = report.sized(1, 1, 5);
  const rows: Row[] = [];
  await using(startBrowser(), async ({ browser }) => {
    const floor = await using(startSyncingServer(), async ({ baseUrl }) =>
      medianOf(await repeat(3, () => firstView(browser, baseUrl, 'body'))),
    );
    await withSubjects(report, async ({ 'Large run': large, ...daily }) => {
      // A server's first page also pays for loading its code.
      await forEachSubject(daily, ({ server }) => measure(browser, server.baseUrl));
      for (const [path, addressOf] of Object.entries(PAGES).sort(([one], [other]) => one.localeCompare(other))) {
        const subjects = PLAIN_PAGES.includes(path) ? daily : { ...daily, 'Large run': large };
        const figures = await forEachSubject(subjects, async (subject) =>
          medianOf(
            await repeat(rounds, () => measure(browser, subject.server.baseUrl + addressOf(subject), SELECTORS[path])),
          ),
        );
        rows.push({
          Page: `\`${path}\``,
          ...timesRow(figures),
          kB: Math.max(...Object.values(figures).map((each) => each.kilobytes)),
        });
      }
    });
    report.table(
      `${describeSubjects(report)} Milliseconds until nothing is loading, ${rounds === 1 ? 'from one view each' : `as the median of ${rounds}`}, ` +
        `and the most transferred, the app included. An empty page takes ${figure(floor.ms)} ms.`,
      rows,
    );
  });
  report.requireAll('pages', PATTERNS, new Set(Object.keys(PAGES)));
}
