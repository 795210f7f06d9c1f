import { request as forward } from 'node:http';
import express from 'express';
import { servePages } from '../../shared/http/pages';
import { pagePathsBelow } from '../../shared/model/pages';
import { serveHttp } from '../../testing/stand-ins/http-server';
import { afterTests } from '../support/scratch';
import { openPage } from './browser';
import { BROKEN, MODULE, serveLab } from './lab';

const BASE = '/p/acme';
const paths = pagePathsBelow(BASE);

/** Serves a lab below `BASE` only, so that any request outside it is a 404, which fails the test. */
async function serveBelowBase(lab) {
  const app = express()
    .use(`${BASE}/api`, (request, response) => {
      forward(`${lab.url}/api${request.url}`, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ).end();
    })
    .use(BASE, servePages('dist/dashboard'));
  const server = await serveHttp(app);
  afterTests(server.stop);
  return server;
}

it('has a page at every address, and keeps its links, files and calls below the base', async () => {
  const lab = await serveLab();
  const [run] = await lab.list(`/tests/${encodeURIComponent(MODULE)}/runs`);
  const [cluster] = await lab.list('/clusters');
  const [upload] = await lab.list('/uploads');
  const values = {
    run: [MODULE, run.id],
    evidence: [MODULE, run.id, BROKEN],
    case: [MODULE, BROKEN],
    build: [{ product: run.product, build: '6' }],
    planBuild: [run.plan.name, '6'],
    planRun: [run.plan.id],
    planHalCoverage: [run.plan.id],
    cluster: [cluster.id],
    compare: [{ head: '5' }],
    upload: [upload.id],
  };
  const page = await openPage(await serveBelowBase(lab), BASE);
  await page.getByRole('heading', { name: 'Modules', level: 1 }).waitFor();
  for (const [name, pathOf] of Object.entries(paths)) {
    await page.goto(pathOf(...(values[name] ?? (pathOf.pattern.includes(':module') ? [MODULE] : []))));
    expect([name, await page.locator('h1').innerText()]).not.toEqual([name, 'Page not found']);
    await page.locator('.loading').first().waitFor({ state: 'detached' });
    const links = await page.locator('a[href]').evaluateAll((all) => all.map((link) => link.pathname));
    expect([name, links.filter((link) => !link.startsWith(`${BASE}/`))]).toEqual([name, []]);
    expect([name, await page.locator('.top-bar [aria-current]').count()]).toEqual([name, 1]);
  }

  await page.getByRole('link', { name: 'Settings' }).click();
  await page.waitForURL(`**${paths.favorites()}`);
});
