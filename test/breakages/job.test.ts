import fc from 'fast-check';
import { createAlertJob } from '../../functions/alert';
import { judgeFailures } from '../../shared/features/breakages/case-standing';
import { updateModules } from '../../shared/features/breakages/step';
import { listPendingModules } from '../../shared/features/runs/store/pending-run';
import { TransientFault } from '../../shared/platform/faults';
import { createServices } from '../../shared/storage/services';
import { startLab } from '../support/lab';
import { sized } from '../support/size';
import { tradefedXml } from '../support/tradefed';
import { HOUR_MS, many, startOfBuild, storyOf } from './story';

/** The same services, with each call of the entities port passed through `around`. They share no cache. */
function intercepting(services, around) {
  const get =
    (entities, method) =>
    (...args) =>
      around(method, args, () => entities[method](...args));
  return createServices({ ...services, entities: new Proxy(services.entities, { get }) });
}

async function callsOf(services) {
  const calls = [];
  await updateModules(
    intercepting(services, (method, _, call) => (calls.push(method), call())),
    Infinity,
  );
  return calls;
}

let lab, story;
beforeEach(async () => {
  lab = await startLab();
  story = storyOf(lab);
});

describe('the alert job', () => {
  it('gives the state of one job when several run at once, and one alert for two builds', async () => {
    await story.run(1, { a: 'pass', b: 'pass' });
    await Promise.all([2, 3].map((build) => story.upload(build, { a: 'fail', b: 'pass' })));
    await Promise.all([1, 2, 3].map(() => createAlertJob(lab.services)()));
    expect(await story.news()).toEqual(['broken a']);
    expect([await story.counts(), await story.ranges()]).toEqual([[1, 1], ['a 1..2']]);
  });

  it('does not let a slow job overwrite the work of one that saw a newer run', async () => {
    await story.upload(1, { a: 'fail' });
    let isFirst = true;
    const slow = intercepting(lab.services, async (method, _, call) => {
      if (method === 'transact' && isFirst) {
        isFirst = false;
        await story.run(2, { a: 'pass' });
      }
      return call();
    });
    await updateModules(slow, Infinity);
    expect([await story.counts(), await story.notifications()]).toEqual([[1, 0], []]);
  });

  it('tells once when its commit succeeds and still throws', async () => {
    await story.upload(1, { a: 'fail' });
    let faults = 1;
    const unsure = intercepting(lab.services, async (method, _, call) => {
      const answer = await call();
      if (method === 'transact' && faults-- > 0) throw new TransientFault('timed out');
      return answer;
    });
    await updateModules(unsure, Infinity);
    expect([faults < 1, await story.news()]).toEqual([true, ['broken a']]);
  });

  it('goes on past a module that cannot be updated, and leaves that one pending', async () => {
    const other = storyOf(lab);
    for (const each of [story, other]) await each.upload(1, { a: 'fail' });
    const broken = intercepting(lab.services, (_, [request], call) =>
      JSON.stringify(request)?.includes(`"${story.module}"`) ? Promise.reject(new Error('unreadable')) : call(),
    );
    await expect(updateModules(broken, Infinity)).rejects.toThrow(`${story.module} (unreadable)`);
    expect([await other.counts(), await listPendingModules(lab.services.entities)]).toMatchObject([
      [0, 1],
      [{ module: story.module }],
    ]);
  });

  it('leaves pending what its deadline has no time for', async () => {
    await story.upload(1, { a: 'fail' });
    expect(await updateModules(createServices(lab.services), 0)).toBe(0);
    expect(await story.news()).toEqual(['broken a']);
  });

  it('makes two calls when nothing is pending, and no more for a new run after a long history', async () => {
    const callsForBuild = async (build) => (await story.upload(build, { a: 'fail' }), callsOf(lab.services));
    await story.play('pf');
    const early = await callsForBuild(3);
    for (let build = 4; build < 70; build++) await story.upload(build, { a: 'fail' });
    await story.news();
    expect(await callsOf(lab.services)).toHaveLength(2);
    expect(await callsForBuild(70)).toEqual(early);
  });

  it('shares its calls among the modules of a run, and of its retry', async () => {
    const modules = Array.from({ length: 50 }, (_, at) => ({ name: `Small${at}`, cases: { a: 'pass' } }));
    for (const [build, hour] of [
      [1, 0],
      [2, 0],
      [2, 1],
    ]) {
      await lab.upload(tradefedXml({ build: `${build}`, start: startOfBuild(build) + hour * HOUR_MS, modules }));
      const calls = await callsOf(lab.services);
      expect(calls.filter((method) => method === 'transact')).toHaveLength(2);
      expect(calls.length).toBeLessThan(15);
    }
    const { recentBuilds } = await storyOf(lab, 'Small49').summary();
    expect(recentBuilds.map(({ build }) => build)).toEqual(['1', '2']);
  });

  it('reads no earlier run after the newest is deleted, and keeps the strip full after many deletions', async () => {
    const ids = [];
    for (let build = 1; build <= 33; build++) ids.push(await story.upload(build, { a: build < 33 ? 'pass' : 'fail' }));
    await story.news();
    await story.remove(ids.pop(), 'deleted');
    const read = [];
    const noting = async (_, __, call) => {
      const answer = await call();
      read.push(...[answer].flat().filter((entity) => entity?.key?.[2] === 'TestRun'));
      return answer;
    };
    await updateModules(intercepting(lab.services, noting), Infinity);
    expect([read, await story.counts()]).toEqual([[], [1, 0]]);

    for (const id of ids.slice(21)) await story.remove(id, 'deleted');
    await story.news();
    expect((await story.summary()).recentBuilds).toHaveLength(20);
  });

  it('tells a gate which failures are known, flaky or broken already', async () => {
    for (let build = 1; build <= 6; build++) {
      await story.run(build, {
        flaky: build % 2 ? 'fail' : 'pass',
        broken: build > 3 ? 'fail' : 'pass',
        steady: 'pass',
      });
    }
    const [variant] = await story.breakages();
    const issues = [await lab.call('POST', '/known-issues', { reason: 'no SIM' })];
    const failures = [
      { name: 'C#flaky' },
      { name: 'C#broken' },
      { name: 'C#steady' },
      { name: 'C#new', message: 'no SIM' },
    ];
    expect(
      await judgeFailures(createServices(lab.services).entities, { module: story.module, variant, issues }, failures),
    ).toEqual([
      { flaky: true, flakeRate: 0.5 },
      { flaky: false, flakeRate: 0, brokenSince: '4' },
      { flaky: false, flakeRate: 0 },
      { flaky: false, flakeRate: 0, knownIssue: expect.objectContaining({ id: issues[0].id }) },
    ]);
  });
});

describe('the state', () => {
  const NAMES = ['a', 'b', 'c', 'd'];
  const outcome = fc.constantFrom('pass', 'pass', 'fail', 'fail', 'IGNORED');
  const runs = fc.uniqueArray(
    fc.record({
      build: fc.integer({ min: 1, max: 9 }),
      hour: fc.integer({ min: 0, max: 200 }),
      abi: fc.constantFrom('arm64-v8a', 'arm64-v8a', 'x86'),
      cases: fc.dictionary(fc.constantFrom(...NAMES), outcome, { minKeys: 1 }),
      isDeleted: fc.constantFrom(false, false, false, true),
      isFollowedByJob: fc.boolean(),
    }),
    { selector: ({ build, hour }) => build * 24 + hour, minLength: 4, maxLength: 16, size: 'max' },
  );

  /** The rules, written plainly for one case at a time. */
  /** Unlike B1 and B2, these are not versions. */
  const hashOf = (build) => 'abcdefghijklmnop'[build];

  function expectedOf(all, numbered) {
    const expected = { ranges: [], passCount: 0 };
    for (const abi of ['arm64-v8a', 'x86']) {
      const byStart = all
        .filter((run) => run.abi === abi)
        .sort((l, r) => l.build * 24 + l.hour - r.build * 24 - r.hour);
      const builds = [...new Set(byStart.map(({ build }) => build))].sort((l, r) => (numbered ? l - r : 0));
      for (const name of NAMES) {
        let state = { absences: 0 };
        for (const build of builds) {
          const results = byStart.filter((run) => run.build === build).flatMap(({ cases }) => cases[name] ?? []);
          state.absences = results.length > 0 ? 0 : state.absences + 1;
          const last = results.findLast((result) => result !== 'IGNORED');
          const label = numbered ? build : hashOf(build);
          if (state.absences >= 3) state = { absences: 0 };
          else if (last === 'pass') state = { absences: 0, passed: label };
          else if (last === 'fail') state.failed ??= label;
        }
        if (state.failed) expected.ranges.push(`${name} ${state.passed ?? ''}..${state.failed}`);
        else if (state.passed) expected.passCount++;
      }
    }
    return expected;
  }

  it('is that of the set of runs, for any order of arrival, timing of the job and deletions', async () => {
    const property = fc.asyncProperty(runs, fc.boolean(), async (arrivals, numbered) => {
      const each = storyOf(lab);
      const doomed = [];
      for (const { build, cases, isDeleted, isFollowedByJob, ...options } of arrivals) {
        const id = await each.upload(build, cases, { ...options, query: numbered ? {} : { build: hashOf(build) } });
        if (isFollowedByJob) await lab.runAlerts();
        if (isDeleted) doomed.push(id);
        else if (doomed.length > 0) await each.remove(doomed.pop(), 'deleted');
      }
      for (const id of doomed) await each.remove(id, 'deleted');
      await lab.runAlerts();
      const { passCount } = await each.summary();
      const left = arrivals.filter(({ isDeleted }) => !isDeleted);
      expect({ ranges: await each.ranges(), passCount }).toEqual(expectedOf(left, numbered));
    });
    await fc.assert(property, { seed: 5, numRuns: sized(6, 25) });
  });

  it('follows each case while names come and go across many blocks', async () => {
    const long = (from, count, outcome) => many(count, outcome, `${'x'.repeat(400)}${from}-`);
    const parts = [0, 1, 2, 3].map((part) => long(part, 1500, part % 2 ? 'fail' : 'pass'));
    await story.upload(1, { ...parts[0], ...parts[3] });
    await story.run(1, { ...parts[1], ...parts[2] }, { hour: 1 });
    expect(await story.counts()).toEqual([3000, 3000]);
    for (const build of [2, 3, 4, 5]) await story.run(build, { ...parts[0], ...parts[1], ...long(3, 700, 'pass') });
    expect(await story.counts()).toEqual([2200, 1500]);
    expect((await story.breakages()).map((item) => item.case.slice(2))).toEqual(Object.keys(parts[1]).sort());
  });
});
