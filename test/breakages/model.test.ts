import fc from 'fast-check';
import { encodeMessage } from '../../testing/inputs/protobuf';
import { startLab } from '../support/lab';
import { sized } from '../support/size';
import { tradefedXml } from '../support/tradefed';
import { CASES, standingsOf, TARGETS } from './model';
import { HOUR_MS } from './story';

const [PAST, FUTURE] = [Date.now() - 20 * 24 * HOUR_MS, Date.now() + 400 * 24 * HOUR_MS];
const mostly = (usual, weight, ...others) => fc.constantFrom(...Array(weight).fill(usual), ...others);
const resultsOf = ({ results }) => Object.entries(results).flatMap(([name, all]) => all.map((each) => [name, each]));

const WRITERS = {
  junit(run) {
    const inside = { pass: '', fail: '<failure message="no"/>', skip: '<skipped/>' };
    const cases = resultsOf(run).map(([name, result]) => `<testcase name="${name}">${inside[result]}</testcase>`);
    // In a report of pytest, repeats are retries.
    return `<testsuite name="pytest"><!-- ${run.id} -->${cases.join('')}</testsuite>`;
  },
  tradefed({ module, results, start, extent }) {
    const cases = Object.fromEntries(
      resultsOf({ results }).map(([name, is]) => [name, is === 'skip' ? 'IGNORED' : is]),
    );
    const command = extent === 'filtered' ? `vts -m ${module} -t C#a` : 'vts';
    return tradefedXml({ start, command, modules: [{ name: module, cases, done: extent !== 'incomplete' }] });
  },
  host(run) {
    const cases = resultsOf(run).map(([name, result]) => ({ 1: name, 11: { pass: 1, fail: 2, skip: 3 }[result] }));
    const device = { 2: run.target, 11: run.target, 12: run.build, 22: 'main' };
    const report = { 2: run.module, 4: device, 5: { 1: run.testBuild }, 7: { 1: 'host' }, 11: cases };
    return encodeMessage({ 2: [{ ...report, 101: run.start * 1000, 102: run.start * 1000 + 1 }] }).toString('base64');
  },
};

/** `a` is always there, `b` is nearly steady, `c` is often missing, and `d` does anything. */
const results = fc.record({
  a: mostly(['pass'], 4, ['fail'], ['fail'], ['skip']),
  b: mostly(['pass'], 14, ['fail'], ['fail', 'pass']),
  c: mostly([], 5, ['pass'], ['fail'], ['fail'], ['skip']),
  d: fc.array(fc.constantFrom('pass', 'fail', 'skip'), { maxLength: 3 }),
});

const histories = fc.record({
  isNumbered: mostly(true, 2, false),
  steps: fc.array(
    fc.record({
      target: mostly(TARGETS[0], 4, TARGETS[1]),
      buildsAhead: mostly(1, 3, 0),
      buildsLate: mostly(0, 12, 1, 1, 2, 5, 35),
      naming: mostly('plain', 10, 'word', 'none'),
      testBuild: mostly('7', 10, '8'),
      clock: mostly('right', 14, 'early', 'future', 'none'),
      extent: mostly('whole', 8, 'filtered', 'incomplete'),
      runsJob: fc.boolean(),
      results,
    }),
    { maxLength: 70, size: 'max' },
  ),
});

function runOf(step, id, number, { format, module, isNumbered }) {
  const isJunit = format === 'junit';
  const names = {
    plain: `${number}`,
    word: format === 'host' ? `${number}` : `UP1A.${number}`,
    none: isJunit ? '' : `${number}`,
  };
  const build = names[isNumbered ? 'plain' : step.naming];
  const starts = { right: PAST + id * HOUR_MS, early: PAST - id * HOUR_MS, future: FUTURE + id, none: Date.now() };
  const lastOnly = Object.fromEntries(CASES.map((name) => [name, step.results[name].slice(-1)]));
  return {
    ...{ ...step, id, module, build, start: starts[step.clock], testBuild: build && step.testBuild },
    results: isJunit ? step.results : lastOnly,
    extent: format === 'tradefed' ? step.extent : 'whole',
  };
}

async function upload(lab, format, run) {
  const { module, target, build, testBuild, start, clock } = run;
  const query = { module, target, branch: 'main', type: 'postsubmit', ...(build && { build, testBuild }) };
  if (format === 'junit' && clock !== 'none') query.start = new Date(start).toISOString();
  if (format === 'junit') query.repeats = 'retries';
  const body = WRITERS[format](run);
  expect(await (format === 'host' ? lab.postReport(body) : lab.upload(body, query))).toMatchObject({
    status: 'ingested',
    runs: [{ module }],
  });
}

const keyOf = (item) => `${item.target} ${item.case.at(-1)}`;

async function expectState(lab, module, standings) {
  const broken = [...standings].filter(([, { streak }]) => streak.length > 0);
  const passCount = [...standings.values()].filter(({ streak, lastPassed }) => lastPassed && !streak[0]).length;
  expect(await lab.get(`/tests/${module}`)).toMatchObject({ passCount, failCount: broken.length });
  const listed = await lab.list(`/tests/${module}/breakages`);
  expect(listed.map((item) => [keyOf(item), item.lastPassedBuild, item.firstFailedBuild]).sort()).toEqual(
    broken.map(([key, { streak, lastPassed }]) => [key, lastPassed?.name ?? null, streak[0].name]).sort(),
  );
}

/** Follows what a subscriber has been told, and holds each job's news against the model. */
class Subscriber {
  notices = new Map();
  /** For each case that is believed broken, the builds of its streak when that was last seen. */
  believed = new Map();

  hear(notices, standings, { targets, changedBuilds }) {
    const fresh = notices.filter(({ id }) => !this.notices.has(id));
    for (const [key, standing] of standings) {
      const countIn = (list) => fresh.flatMap((notice) => notice[list]).filter((item) => keyOf(item) === key).length;
      const mayFlake = TARGETS.some((target) => spellsOf(standings.get(`${target} ${key.at(-1)}`)) >= 2);
      // What a flaky sibling has silenced is judged again only when its own variant runs.
      const mayWait = mayFlake || !targets.has(key.split(' ')[0]);
      this.follow(key, standing, mayWait, { broken: countIn('broken'), fixed: countIn('fixed') });
    }
    const now = new Map(notices.map(({ id, broken }) => [id, broken.map(keyOf)]));
    // Nothing is taken back unless a build that had been tested was tested again.
    if (!changedBuilds) for (const [id, broken] of this.notices) expect(now.get(id)).toEqual(broken);
    this.notices = now;
  }

  follow(key, { history, streak }, mayWait, told) {
    const builds = this.believed.get(key) ?? [];
    const goesOn = streak.some((build) => builds.includes(build.key));
    const failedAt = history.findIndex((build) => build.verdict === 'failed' && builds.includes(build.key));
    const isOwed = failedAt >= 0 && !goesOn;
    const isFixed = isOwed && history.slice(failedAt).some(({ verdict }) => verdict === 'passed');
    const expectTold = (list, ...counts) =>
      expect(counts.map((count) => [key, list, count])).toContainEqual([key, list, told[list]]);

    if (goesOn || streak.length === 0) expectTold('broken', 0);
    else expectTold('broken', 1, mayWait || builds.length > 0 ? 0 : 1);
    if (goesOn || told.broken || builds.length === 0) expectTold('fixed', 0);
    else if (isFixed) expectTold('fixed', 1);
    if (!isFixed && !history.some(({ verdict }) => verdict === 'passed')) expectTold('fixed', 0);

    const keys = streak.map((build) => build.key);
    if (goesOn || told.broken) this.believed.set(key, keys);
    else if (told.fixed || !isOwed) this.believed.delete(key);
  }
}

function spellsOf({ history }) {
  const letters = history.map(({ verdict }) => ({ passed: 'p', failed: 'f', flaky: 'k' })[verdict]).join('');
  return letters.match(/f*k|f+(?=p)/g)?.length ?? 0;
}

let modules = 0;

it.each(Object.keys(WRITERS))(
  'keeps the state that the definitions give, and tells each change once, on random histories of %s uploads',
  async (format) => {
    const lab = await startLab();
    const property = fc.asyncProperty(histories, async ({ isNumbered, steps }) => {
      const [module, runs, subscriber] = [`Module${++modules}`, [], new Subscriber()];
      let [newest, targets, changedBuilds] = [80, new Set(), false];
      for (const [at, step] of steps.entries()) {
        const run = runOf(step, at + 1, (newest += step.buildsAhead) - step.buildsLate, { format, module, isNumbered });
        changedBuilds ||= runs.some(({ build }) => build === run.build);
        await upload(lab, format, run);
        runs.push(run);
        targets.add(run.target);
        if (!step.runsJob && at < steps.length - 1) continue;
        await lab.runAlerts();
        const standings = standingsOf(runs);
        await expectState(lab, module, standings);
        const notices = (await lab.list('/notifications', { module })).filter(({ kind }) => kind === 'cases');
        subscriber.hear(notices, standings, { targets, changedBuilds });
        [targets, changedBuilds] = [new Set(), false];
      }
    });
    await fc.assert(property, {
      seed: +process.env.SEED || 1,
      numRuns: +process.env.RUNS || sized(1, 3),
      endOnFailure: true,
    });
  },
);
