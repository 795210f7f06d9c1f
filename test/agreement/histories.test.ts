// For more histories: HISTORIES=300 SEED=2 npm run jest -- test/agreement/histories
import { jest } from '@jest/globals';
import fc from 'fast-check';
import { statusCommand } from '../../cli/commands/status';
import { startLab } from '../support/lab';
import { sized } from '../support/size';
import { tradefedXml } from '../support/tradefed';
import { histories, VARIANTS } from './history';
import { baseOf, brokenCases, BUILDS, casesThat, groups, isUnfinished, MODULES, ownResults, runsOf } from './model';

const numRuns = Number(process.env.HISTORIES ?? sized(3, 8));
const seed = Number(process.env.SEED ?? 1);

const filterOf = ({ product, ...marks }) => ({ target: `${product}-userdebug`, ...marks });
const isOf = (variant) => (item) => Object.entries(filterOf(variant)).every(([part, value]) => item[part] === value);
const namesOf = (items) => items.map((item) => (item.case ?? item.name).replace('C#', '')).sort();
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** The runs of each module and variant that has some. */
const linesOf = (uploads) =>
  groups(uploads, ({ variant }) => variant).flatMap((own) =>
    MODULES.map((module) => ({ module, variant: own[0].variant, runs: runsOf(own, module) })).filter(
      ({ runs }) => runs.length,
    ),
  );

async function statusOf(lab) {
  const log = jest.spyOn(console, 'log').mockImplementation(() => {});
  await statusCommand.parseAsync(['--url', lab.url, '--format', 'json'], { from: 'user' });
  const [[printed]] = log.mock.calls;
  log.mockRestore();
  return JSON.parse(printed);
}

async function checkStanding(lab, uploads, status) {
  const lines = linesOf(uploads);
  const counts = groups(lines, ({ module }) => module)
    .map((own) => [own[0].module, sum(own.map(({ runs }) => brokenCases(runs).length))])
    .sort();
  for (const modules of [await lab.list('/tests'), status.modules])
    expect(modules.map(({ name, failCount }) => [name, failCount])).toEqual(counts);

  for (const { module, variant, runs } of lines) {
    const counted = runs.filter(({ type }) => type === 'postsubmit');
    if (counted.length === 0) continue;
    const broken = brokenCases(runs);
    expect(namesOf(await lab.list(`/tests/${module}/breakages`, filterOf(variant)))).toEqual(broken);
    // Under a filter, the grid works the standing out from its own runs.
    for (const query of [{ runs: 1, type: 'postsubmit' }, {}, { host: 'host-1' }]) {
      const grid = await lab.get(`/tests/${module}/grid`, { ...filterOf(variant), ...query });
      expect([query, namesOf(grid.rows.slice(0, grid.failingRowCount))]).toEqual([query, broken]);
      const columns = grid.runs.filter(({ type }) => type === 'postsubmit').map((run) => Date.parse(run.startedAt));
      if (!query.runs) expect(columns).toEqual(counted.map(({ start }) => start).reverse());
    }
  }
}

function expectCells({ items, variants }, lines) {
  const cells = items.flatMap(({ module, cells }) =>
    cells.map((cell) => ({ module, ...cell, ...variants[cell.variant] })),
  );
  expect(cells).toHaveLength(lines.length);
  for (const { module, variant, runs } of lines) {
    const { failCount, flakyCount, incomplete } = cells.find((cell) => cell.module === module && isOf(variant)(cell));
    const expected = [casesThat('failed', runs).length, casesThat('flaky', runs).length, isUnfinished(runs)];
    expect([module, failCount, flakyCount, incomplete !== undefined]).toEqual([module, ...expected]);
  }
}

async function checkPlanRuns(lab, uploads) {
  const listed = await lab.list('/plan-runs');
  const planRuns = groups(uploads, ({ planRunId }) => planRunId);
  expect(listed).toHaveLength(planRuns.length);
  for (const own of planRuns) {
    const [id, lines] = [own[0].planRunId, linesOf(own)];
    const detail = await lab.get(`/plan-runs/${id}`);
    expectCells({ ...detail, items: await lab.list(`/plan-runs/${id}/modules`) }, lines);
    const [failCount, flakyCount] = ['failed', 'flaky'].map((verdict) =>
      sum(lines.map(({ runs }) => casesThat(verdict, runs).length)),
    );
    const filtered = own.every(({ isPart }) => isPart);
    for (const summary of [detail, listed.find((each) => each.id === id)]) {
      expect(summary).toMatchObject({ failCount, flakyCount, filtered });
      expect(summary.state === 'failed').toBe(failCount > 0);
    }
    const unfinished = await lab.list(`/plan-runs/${id}/modules`, { state: 'incomplete' });
    expect(unfinished.map(({ module }) => module).sort()).toEqual(
      lines.filter(({ runs }) => isUnfinished(runs)).map(({ module }) => module),
    );
  }
  return listed;
}

async function checkBuild(lab, uploads, build) {
  const own = groups(uploads, ({ variant }) => variant).flatMap((ofVariant) => ownResults(ofVariant, build));
  expectCells(await lab.get('/plan-build', { plan: 'vts', build }), linesOf(own));

  for (const { module, variant, runs } of linesOf(uploads)) {
    const head = ownResults(runs, build);
    if (head[0]?.type !== 'postsubmit') continue;
    const query = { head: `build:${build}`, module, ...filterOf(variant) };
    const [base, failed] = [baseOf(runs, build), casesThat('failed', head)];
    const fresh = failed.filter((name) => !casesThat('failed', base).includes(name));
    const { counts, baseBuilds } = await lab.get('/compare', query);
    expect(counts).toMatchObject({ newlyFailing: fresh.length, stillFailing: failed.length - fresh.length });
    expect(baseBuilds).toEqual(base.slice(0, 1).map((run) => run.build));
    const gate = await lab.get('/gate', query);
    expect(namesOf([...gate.newFailures.items, ...gate.flaky.items])).toEqual(fresh);
    if (isUnfinished(head) || fresh.length > gate.flaky.count) expect(gate.passed).toBe(false);
  }
}

function checkGreenBuilds(uploads, planRuns, { greenBuilds }) {
  const counted = uploads.filter(({ type }) => type === 'postsubmit');
  const products = groups(counted, ({ brand, product }) => brand + product);
  expect(greenBuilds).toHaveLength(products.length);
  const isGreen = (own) => {
    const whole = planRuns.filter(({ id, filtered }) => !filtered && own.some(({ planRunId }) => planRunId === id));
    const newest = whole.find(({ suiteVersion }) => suiteVersion === '14_r10') ?? whole[0];
    return newest?.state === 'passed' && linesOf(own).every(({ runs }) => casesThat('failed', runs).length === 0);
  };
  for (const own of products) {
    const variants = VARIANTS.filter((variant) => own.some((upload) => upload.variant === variant));
    const green = BUILDS.findLast((build) =>
      variants.every((variant) =>
        isGreen(own.filter((upload) => upload.variant === variant && upload.build === build)),
      ),
    );
    const { brand, product } = own[0];
    expect(greenBuilds.find((item) => item.brand === brand && item.product === product).build).toBe(green);
  }
}

async function check(lab, uploads) {
  await lab.runAlerts();
  const status = await statusOf(lab);
  expect(status.uncounted).toBe(false);
  await checkStanding(lab, uploads, status);
  checkGreenBuilds(uploads, await checkPlanRuns(lab, uploads), status);
  for (const build of new Set(uploads.map((upload) => upload.build))) await checkBuild(lab, uploads, build);
}

it(
  'gives one answer on Home, the grid, breakages, plan runs, builds, compare, the gate and status',
  async () => {
    const property = fc.asyncProperty(histories, async (history) => {
      const lab = await startLab();
      const uploads = [];
      for (const upload of history) {
        const { id, plans } = await lab.upload(tradefedXml(upload), { type: upload.type });
        uploads.push({ ...upload, id, planRunId: plans[0].id });
        if (upload.isFollowedByJob) await lab.runAlerts();
      }
      for (const { id } of uploads.filter(({ isDeleted }) => isDeleted)) await lab.call('DELETE', `/uploads/${id}`);
      await check(
        lab,
        uploads.filter(({ isDeleted }) => !isDeleted),
      );
    });
    await fc.assert(property, { seed, numRuns, endOnFailure: true });
  },
  60_000 + numRuns * 5000,
);
