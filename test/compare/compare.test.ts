import { countingReads, DAY_MS, HOUR_MS, junitOf, resultOf, sample, START_MS } from '../plans/inputs';
import { range } from '../platform/platforms';
import { startLab } from '../support/lab';

const NONE = { newlyFailing: 0, fixed: 0, stillFailing: 0, added: 0, missing: 0 };

async function changesOf(lab, query) {
  const { counts } = await lab.get('/compare', query);
  const changes = {};
  for (const change of Object.keys(counts)) {
    const items = await lab.list('/compare/cases', { ...query, change, limit: 2 });
    expect(items).toHaveLength(counts[change]);
    if (items.length > 0) changes[change] = items.map((item) => `${item.module}.${item.case.slice(2)}`).join(' ');
  }
  return changes;
}

describe('a comparison', () => {
  it('takes the build before for its base, also if a bisection followed that and no job has run', async () => {
    const lab = await startLab();
    for (const [at, build] of ['9', '1', '5', '3', '4', '10'].entries()) {
      const a = build === '9' ? 'pass' : 'fail';
      await lab.upload(resultOf({ A: { a } }, { build, start: START_MS + at * HOUR_MS }));
    }
    expect(await lab.get('/gate', { head: 'build:10' })).toMatchObject({ passed: false, baseBuilds: { items: ['9'] } });
  });

  it('names the suite of a row only where its module ran in several', async () => {
    const lab = await startLab();
    for (const [suite, own] of [
      ['CTS', 'A'],
      ['GTS', 'B'],
    ]) {
      const start = START_MS + own.charCodeAt(0);
      for (const [build, a] of Object.entries({ 1: 'pass', 2: 'fail' })) {
        await lab.upload(resultOf({ [own]: { a }, Both: { a } }, { suite, build, start: start + build * HOUR_MS }));
      }
    }
    const rows = await lab.list('/compare/cases', { base: 'build:1', head: 'build:2', change: 'newlyFailing' });
    expect(rows.map(({ module, qualifier }) => [module, qualifier])).toEqual([
      ['A', undefined],
      ['B', undefined],
      ['Both', 'CTS'],
      ['Both', 'GTS'],
    ]);
  });

  it('sorts the cases of two builds, plan runs, uploads or runs by what changed', async () => {
    const lab = await startLab();
    const before = { broke: 'pass', cured: 'fail', gone: 'fail', hidden: 'fail', same: 'pass', still: 'fail' };
    const after = {
      born: 'fail',
      broke: ['fail', 'boom'],
      cured: 'pass',
      hidden: 'IGNORED',
      new: 'pass',
      same: 'pass',
      still: 'fail',
    };
    const base = await lab.upload(resultOf({ A: before, B: { a: 'fail' }, Old: { a: 'pass' } }, { build: '1' }));
    const head = await lab.upload(resultOf({ A: after, B: { a: 'fail' }, New: { a: 'fail' } }, { build: '2' }));
    const expected = {
      newlyFailing: 'A.born A.broke New.a',
      fixed: 'A.cured',
      stillFailing: 'A.still B.a',
      added: 'A.new',
      missing: 'A.gone A.hidden Old.a',
    };
    expect(await changesOf(lab, { base: 'build:1', head: 'build:2' })).toEqual(expected);
    expect(await changesOf(lab, { base: `plan-run:${base.plans[0].id}`, head: `upload:${head.id}` })).toEqual(expected);
    const ofRuns = { module: 'B', base: `run:${base.runs[1].id}`, head: `run:${head.runs[1].id}` };
    expect(await changesOf(lab, ofRuns)).toEqual({ stillFailing: 'B.a' });
    expect((await lab.get('/compare/cases', { head: 'build:2' })).items[1]).toMatchObject({
      baseVerdict: 'passed',
      headVerdict: 'failed',
      message: 'boom',
      runId: head.runs[0].id,
    });
    const modules = await lab.list('/compare', { base: 'build:1', head: 'build:2', limit: 1 });
    expect(modules.map(({ module }) => module)).toEqual(['A', 'New', 'Old', 'B']);
  });

  it.each([
    ['incomplete', { A: { cases: { b: 'pass' }, done: false } }, 'vts'],
    ['filtered', { A: { b: 'pass' } }, 'vts -m A -t C#b'],
  ])('does not call a case fixed that is missing from a run that is %s', async (_, modules, command) => {
    const lab = await startLab();
    await lab.upload(resultOf({ A: { a: 'fail', b: 'pass' } }, { build: '1' }));
    await lab.upload(resultOf(modules, { build: '2', command }));
    expect(await changesOf(lab, { head: 'build:2' })).toEqual({ missing: 'A.a' });
  });

  it("folds a build's shards and retries, and lets no copied pass hide a failure", async () => {
    const lab = await startLab();
    const send = (cases, hours, options = {}) =>
      lab.upload(resultOf({ A: cases }, { build: '2', start: START_MS + hours * HOUR_MS, ...options }));
    await lab.upload(resultOf({ A: { a: 'pass', b: 'pass', c: 'pass' } }, { build: '1' }));
    await send({ a: 'pass', b: 'pass' }, 2, { history: [START_MS] });
    await send({ a: 'fail', b: 'pass' }, 0);
    await send({ c: 'pass' }, 3, { command: 'vts -m A -t C#c' });
    expect(await changesOf(lab, { head: 'build:2' })).toEqual({});
    await send({ b: 'fail' }, 1, { command: 'vts -m A -t C#b' });
    expect(await changesOf(lab, { head: 'build:2' })).toEqual({ newlyFailing: 'A.b' });
  });

  it('keeps variants apart, unless it is told which to hold against which', async () => {
    const lab = await startLab();
    const heron = await lab.upload(resultOf({ A: { a: 'fail' } }, { build: '1' }));
    const egret = await lab.upload(resultOf({ A: { a: 'fail' } }, { build: '2', product: 'egret' }));
    const builds = { base: 'build:1', head: 'build:2' };
    expect(await changesOf(lab, builds)).toEqual({ newlyFailing: 'A.a', missing: 'A.a' });
    for (const query of [
      { ...builds, baseTarget: 'heron-userdebug' },
      { head: 'build:2', baseTarget: 'heron-userdebug' },
      { base: `plan-run:${heron.plans[0].id}`, head: `plan-run:${egret.plans[0].id}` },
    ]) {
      expect(await changesOf(lab, query)).toEqual({ stillFailing: 'A.a' });
    }
  });

  it('takes as the latest base the newest whole postsubmit build before the head', async () => {
    const lab = await startLab();
    const send = (build, options = {}, done = true) =>
      lab.upload(resultOf({ A: { cases: { [build]: 'pass' }, done } }, { build, ...options }));
    for (const build of range(12).slice(1)) await send(`${build}`);
    await send('12', {}, false);
    await send('3', { start: START_MS });
    await send('P1', { start: START_MS + DAY_MS });
    await send('P2', { start: START_MS + 2 * DAY_MS });
    const baseOf = async (build) => (await lab.get('/compare', { head: `build:${build}` })).items[0].base?.build;
    expect(await Promise.all(['P2', '12', '11', '5', '3', '1'].map(baseOf))).toEqual([
      '11',
      '11',
      '10',
      '4',
      '2',
      undefined,
    ]);
  });

  it('never holds a presubmit against a postsubmit that began after it', async () => {
    const lab = await startLab();
    const send = (build, a, day) => lab.upload(resultOf({ A: { a } }, { build, start: START_MS + day * DAY_MS }));
    await send('P1', 'fail', 0);
    await send('1', 'pass', 1);
    await send('P2', 'fail', 2);
    for (const build of range(9).slice(3)) await send(`${build}`, 'fail', build);
    await lab.runAlerts();
    expect(await lab.get('/gate', { head: 'build:P2' })).toMatchObject({ passed: false, baseBuilds: { items: ['1'] } });
    expect(await lab.get('/gate', { head: 'build:P1' })).toMatchObject({ passed: false, modulesWithoutBase: 1 });
  });

  it('keeps the newest build as the latest base while older ones are run again', async () => {
    const lab = await startLab();
    for (const [at, build] of ['1', '9', '10', '2', '3', '4', '5', '6', 'P1'].entries()) {
      await lab.upload(resultOf({ A: { [build]: 'pass' } }, { build, start: START_MS + at }));
    }
    await lab.runAlerts();
    const baseOf = async (build) => (await lab.get('/compare', { head: `build:${build}` })).items[0].base.build;
    expect(await Promise.all(['P1', '10', '9'].map(baseOf))).toEqual(['10', '9', '6']);
  });

  it('reads no cases of modules whose results are the same', async () => {
    const reads = countingReads();
    const lab = await startLab({ adapt: reads.adapt });
    const modules = Object.fromEntries(range(30).map((at) => [`M${at}`, { [`case${at}`]: 'pass' }]));
    for (const build of ['1', '2']) await lab.upload(resultOf(modules, { build }));
    const compare = async () =>
      expect(await lab.get('/compare', { base: 'build:1', head: 'build:2' })).toEqual({
        counts: NONE,
        moduleCount: 30,
        baseBuilds: ['1'],
        items: [],
      });
    // For each side: its plan run, the keys of its runs, and the block with their copies.
    expect(await reads.during(compare)).toEqual({ calls: 6, entities: 2 * (1 + 30 + 1) });
  });

  it('names what it cannot find', async () => {
    const lab = await startLab();
    await lab.upload(resultOf({ A: { a: 'pass' } }));
    await expect(lab.get('/compare', { head: 'build:1', base: 'build:9' })).rejects.toThrow(
      '404 There are no runs of "build:9"',
    );
    await expect(lab.get('/compare', { head: 'run:1' })).rejects.toThrow('give `module` too');
    await expect(lab.get('/compare', { head: '1' })).rejects.toThrow('expected build:ID');
    await expect(lab.get('/compare/cases', { head: 'build:1', cursor: 'eA' })).rejects.toThrow('400 The cursor');
  });
});

it('lists the builds of plan runs and of other runs together, newest first', async () => {
  const lab = await startLab();
  for (const at of range(12)) {
    const [build, start] = [`${at}`, START_MS + at * DAY_MS];
    if (at % 3 === 0) await lab.upload(resultOf({ A: { a: 'pass' } }, { build, start }));
    else {
      const parameters = { build, start: new Date(start).toISOString(), branch: 'main' };
      for (const module of ['A', 'B']) await lab.upload(junitOf([['a', 'pass']]), { ...parameters, module });
    }
  }
  await lab.postReport(sample('08-suite-result'), '/api/test_suite');
  const builds = async (query) => (await lab.list('/builds', query)).map(({ build }) => build).join(' ');
  for (const limit of [1, 100]) {
    expect(await builds({ limit })).toBe('11 10 9 8 7 6 5 4 3 2 1 0');
    expect(await builds({ limit, branch: 'android-14' })).toBe('9 6 3 0');
    expect(await builds({ limit, module: 'B' })).toBe('11 10 8 7 5 4 2 1');
  }
});

it('lists a build once, however its runs spread over pages', async () => {
  const lab = await startLab();
  for (const at of range(12)) {
    const [build, start] = [`${at % 3}`, START_MS + at * DAY_MS];
    if (at % 4 > 0) await lab.upload(resultOf({ A: { a: 'pass' } }, { build, start }));
    else {
      const variant = { branch: 'android-14', target: 'heron-userdebug' };
      const parameters = { ...variant, module: 'A', testBuild: build, start: new Date(start).toISOString() };
      await lab.upload(junitOf([['a', 'pass']]), parameters);
    }
  }
  for (const query of [{ limit: 1 }, { limit: 2 }, { limit: 1, module: 'A' }]) {
    expect((await lab.list('/builds', query)).map(({ build }) => build)).toEqual(['2', '1', '0']);
  }
});

it('keeps a generic system image apart from the vendor image under a target of the lab', async () => {
  const lab = await startLab();
  const result = (plan) => resultOf({ A: { a: 'pass' } }).replace('suite_plan="vts"', `suite_plan="${plan}"`);
  const targetOf = async (plan, target) => {
    const [{ id }] = (await lab.upload(result(plan), { target })).runs;
    return (await lab.get(`/tests/A/runs/${id}`)).target;
  };
  expect(await targetOf('cts', 'rack')).toBe('rack');
  for (const given of ['rack', 'rack+gsi', 'rack gsi']) expect(await targetOf('cts-on-gsi', given)).toBe('rack+gsi');
});

it('takes a module that was run by name as whole, in a plan run that is not', async () => {
  const lab = await startLab();
  const send = (build, cases) => lab.upload(resultOf({ A: cases }, { build, command: 'vts -m A' }));
  await send('1', { kept: 'pass', removed: 'fail' });
  for (const build of ['2', '3', '4']) await send(build, { kept: 'pass' });
  await lab.runAlerts();
  expect(await lab.list('/tests/A/breakages')).toEqual([]);
  expect((await lab.list('/plan-runs'))[0].filtered).toBe(true);
});
