import { startLab } from '../support/lab';
import { tradefedXml } from '../support/tradefed';
import { DAY_MS, many, startOfBuild, storyOf } from './story';

let lab, story;
beforeEach(async () => {
  lab = await startLab();
  story = storyOf(lab);
});

const LOST = ['fail', 'com.android.tradefed.device.DeviceNotAvailableException: Could not find device 9A271FFAZ005CW'];

describe('flakiness', () => {
  it('is not that of a new case, or of one that was fixed once', async () => {
    expect(await story.play('fppp')).toEqual(['1: broken a', '2: fixed a']);
    expect(await story.states('a')).toMatchObject([{ flaky: false }]);
    expect(await lab.list('/flaky-cases')).toEqual([]);
    expect(await story.play('f', 5)).toEqual(['5: broken a']);
  });

  it('silences the usual failures, but neither their count nor an implausible streak', async () => {
    await story.play('pppfppppfppppppfpppp');
    expect(await story.play('fpppff', 21)).toEqual([]);
    expect(await story.breakages()).toMatchObject([{ flaky: true }]);
    expect(await story.summary()).toMatchObject({ failCount: 1, flakyCount: 1 });
    expect(await story.play('ffffffp', 27)).toEqual(['30: broken a', '33: fixed a']);
  });

  it('is borrowed from another variant only where the case has not shown itself steadier', async () => {
    const every = (period, build) => (build % period === 0 ? 'fail' : 'pass');
    for (let build = 1; build <= 21; build++) {
      await story.upload(build, { rare: every(10, build), often: every(2, build) }, { product: 'crane' });
      await story.upload(build, { rare: 'pass', often: 'pass' });
    }
    await story.news();
    const failing = { rare: 'fail', often: 'fail' };
    expect(await story.run(22, failing)).toEqual(['broken often']);
    expect(await story.breakages()).toMatchObject([{ flaky: false }, { case: 'C#rare', flaky: true }]);
    for (const build of [23, 24]) await story.upload(build, failing);
    expect(await story.run(25, failing)).toEqual(['broken rare']);
  });

  it('is not shown by a pass that a retry may have copied', async () => {
    for (const build of [1, 2]) {
      const history = [startOfBuild(build)];
      await story.upload(build, { own: 'fail' });
      await story.upload(build, { other: 'fail' }, { hour: 1, host: 'host-2' });
      await story.run(build, { own: 'pass', other: 'pass' }, { hour: 2, history });
    }
    expect(await story.counts()).toEqual([2, 0]);
    expect(await story.run(3, { own: 'fail', other: 'fail' })).toEqual(['broken other']);
  });

  it('excuses at the gate just the failures that the job would not tell', async () => {
    const every = (period, build) => (build % period === 0 ? 'fail' : 'pass');
    for (let build = 1; build <= 21; build++) {
      await story.upload(build, { rare: every(10, build), often: every(2, build) }, { product: 'crane' });
      await story.upload(build, { rare: 'pass', often: 'pass', own: every(5, build) });
    }
    await story.news();
    const failing = { rare: 'fail', often: 'fail', own: 'fail' };
    const id = await story.upload(22, failing, { query: { type: 'presubmit' } });
    const gate = await lab.get('/gate', { module: story.module, head: `run:${id}` });
    expect(gate.newFailures.items).toMatchObject([{ case: 'C#often' }]);
    expect(gate.flaky.items).toMatchObject([{ case: 'C#own' }, { case: 'C#rare', flakeRate: 2 / 21 }]);
    expect(await story.run(23, failing)).toEqual(['broken often']);
  });

  it('is told once when its rate rises', async () => {
    for (let build = 1; build <= 60; build++) await story.upload(build, { a: 'pass' });
    const told = await story.play('fpfpfppfpffpfpfppfpfp', 61);
    expect(told.filter((line) => line.includes('failure-rate'))).toHaveLength(1);
    const [{ rise }] = await story.states('a');
    expect([rise.from, rise.to > 0.4]).toEqual([0, true]);
  });

  it('ranks cases in a module and over all modules', async () => {
    const other = storyOf(lab);
    const every = (period, build) => (build % period === 0 ? 'fail' : 'pass');
    for (let build = 1; build <= 13; build++) {
      await story.upload(build, { often: every(2, build), seldom: every(6, build), never: 'pass' });
      await other.upload(build, { sometimes: every(4, build) });
    }
    await story.news();
    const ranked = async (query) => (await lab.list('/flaky-cases', query)).map((item) => [item.case, item.flakeRate]);
    expect(await ranked()).toEqual([
      ['C#often', 6 / 13],
      ['C#sometimes', 3 / 13],
      ['C#seldom', 2 / 13],
    ]);
    expect(await ranked({ module: other.module })).toEqual([['C#sometimes', 3 / 13]]);
  });
});

describe('a lab fault', () => {
  it('is one notice for 5,000 failures, however long it lasts, and makes no case flaky', async () => {
    await story.run(1, many(5000, 'pass'));
    expect(await story.run(2, many(5000, LOST))).toEqual(['lab-fault']);
    expect(await story.run(3, many(5000, LOST))).toEqual([]);
    expect(await story.summary()).toMatchObject({ failCount: 5000, incomplete: true });
    expect(await story.notifications()).toMatchObject([{ caseCount: 5000, reason: LOST[1], host: 'host-1' }]);
    expect(await story.run(4, many(5000, 'pass'))).toEqual([]);
    expect(await story.run(5, many(5000, LOST))).toEqual(['lab-fault']);
    await story.run(6, many(5000, 'pass'));
    expect(await story.run(7, { ...many(5000, 'pass'), case7: 'fail' })).toEqual(['broken case7']);
  });

  it("does not hide a case's own failure", async () => {
    const cases = { a: ['fail', 'Bluetooth device not found'], b: LOST };
    expect(await story.run(1, cases, { done: false })).toEqual(['broken a', 'lab-fault']);
    expect(await story.run(2, { ...cases, b: 'fail' })).toEqual(['broken b']);
  });

  it('holds back a flood of failures in an incomplete module until they recur', async () => {
    expect(await story.run(1, many(20, 'fail'), { done: false })).toEqual(['lab-fault']);
    expect(await story.run(2, many(20, 'fail'))).toHaveLength(20);
  });

  it('never looks green, and is withdrawn when a retry completes the build', async () => {
    expect(await story.run(1, { a: 'pass', b: 'INCOMPLETE' })).toEqual(['lab-fault']);
    expect(await story.summary()).toMatchObject({ incomplete: true, recentBuilds: [{ status: 'incomplete' }] });
    await story.run(1, { a: 'pass', b: 'pass' }, { hour: 1, history: [startOfBuild(1)] });
    expect(await story.summary()).toMatchObject({ incomplete: false, recentBuilds: [{ status: 'passed' }] });
    expect(await story.notifications()).toEqual([]);
  });
});

describe('a cluster', () => {
  it('keeps apart the checks of one GoogleTest file, even if only the trace has them', async () => {
    const testOf = ([name, line, check]) =>
      `<Test result="fail" name="${name}"><Failure message="KeyMintTest.cpp:${line}: Failure">` +
      `<StackTrace>KeyMintTest.cpp:${line}: Failure\nValue of: ${check}\n  Actual: ${name}</StackTrace></Failure></Test>`;
    const tests = [
      ['a', 10, 'Begin()'],
      ['b', 20, 'Begin()'],
      ['c', 30, 'Finish()'],
    ].map(testOf);
    const xml = tradefedXml({ modules: [{ name: story.module, cases: {} }] });
    await lab.upload(xml.replace('</TestCase>', `${tests.join('')}</TestCase>`));
    await lab.runAlerts();
    const clusters = await lab.list('/clusters');
    expect(clusters).toMatchObject([
      { reason: 'KeyMintTest.cpp:*: Failure*Value of: Begin()', count: 2 },
      { count: 1 },
    ]);
    const [{ broken }] = await story.notifications();
    expect(broken[0].reason).toBe('KeyMintTest.cpp:10: Failure Value of: Begin() Actual: a');
    await lab.call('POST', '/known-issues', { reason: clusters[0].reason });
    expect(await story.breakages({ known: false })).toMatchObject([{ case: 'C#c' }]);
  });

  it.each([undefined, 'java.lang.AssertionError'])(
    'does not join modules whose failures say only %j',
    async (message) => {
      for (const each of [story, storyOf(lab)]) await each.run(1, many(2, ['fail', message]));
      expect(await lab.list('/clusters')).toMatchObject(Array(2).fill({ count: 2, moduleCount: 1 }));
    },
  );

  it('is one line across cases and modules, and its reason makes a known issue for just its members', async () => {
    const other = storyOf(lab);
    const timeout = (ms) => ['fail', `No frame after ${ms} ms on 0x${ms.toString(16)}`];
    await story.upload(1, { a: timeout(10), b: timeout(2000), c: ['fail', 'Other'] });
    await other.run(1, { d: timeout(35) });
    const clusters = await lab.list('/clusters');
    expect(clusters).toMatchObject([
      { reason: 'No frame after * ms on *', count: 3, moduleCount: 2 },
      { reason: 'Other', count: 1, moduleCount: 1 },
    ]);
    const [{ id, reason }] = clusters;
    expect(await lab.list(`/clusters/${id}/modules`)).toMatchObject([{ module: story.module, count: 2 }, { count: 1 }]);
    expect(await story.breakages({ cluster: id })).toMatchObject([{ case: 'C#a' }, { case: 'C#b' }]);

    await lab.call('POST', '/known-issues', { reason });
    await lab.runAlerts();
    expect(await lab.list('/clusters')).toMatchObject([{ knownCount: 3 }, { knownCount: 0 }]);
    expect(await story.breakages({ known: false })).toMatchObject([{ case: 'C#c' }]);
  });
});

describe('a known issue', () => {
  const record = (issue) => lab.call('POST', '/known-issues', issue);
  const statusOf = async ({ id }) => (await lab.get(`/known-issues/${id}`)).status;

  it('shows at once, carries forward, changes no count, and hides no regression after the fix', async () => {
    await story.play('pf');
    const issue = await record({ module: story.module, case: 'C#a', note: 'Driver', link: 'https://bugs.example/1' });
    expect(await story.breakages()).toMatchObject([
      { knownIssue: { id: issue.id, note: 'Driver', author: issue.author } },
    ]);
    expect(await story.play('f', 3)).toEqual([]);
    expect(await story.summary()).toMatchObject({ failCount: 1, knownCount: 1 });
    expect(await story.play('p', 4)).toEqual(['4: fixed a']);
    expect(await statusOf(issue)).toBe('fixed');
    expect(await story.play('f', 5)).toEqual(['5: broken a']);
    expect(await story.breakages({ known: true })).toEqual([]);
  });

  it('ends for each case as it is fixed, and lasts while it covers another, in any module', async () => {
    const other = storyOf(lab);
    const issue = await record({ case: 'C#camera*' });
    await other.upload(1, { cameraC: 'fail' });
    expect(await story.run(1, { cameraA: 'fail', audio: 'fail' })).toEqual(['broken audio']);
    await story.run(2, { cameraA: 'pass' });
    expect(await statusOf(issue)).toBe('active');
    expect(await story.run(3, { cameraA: 'fail', cameraB: 'fail' })).toEqual(['broken cameraA']);
  });

  it.each([
    ['its run is deleted', (id) => story.remove(id, 'deleted')],
    ['the case fails later in the same build', () => story.upload(2, { a: 'fail' }, { hour: 1 })],
  ])('is active again if its fix was none, because %s', async (_, undo) => {
    const issue = await record({ case: 'C#a' });
    await story.play('f');
    const id = await story.upload(2, { a: 'pass' });
    await story.news();
    expect(await statusOf(issue)).toBe('fixed');
    await undo(id);
    expect(await story.news()).toEqual([]);
    expect(await statusOf(issue)).toBe('active');
    expect(await story.summary()).toMatchObject({ failCount: 1, knownCount: 1 });
    expect(await story.play('fp', 3)).toEqual([]);
    expect(await statusOf(issue)).toBe('fixed');
  });

  it('hides no regression on a variant whose fix stands, once another has made it active again', async () => {
    const issue = await record({ case: 'C#a' });
    const x86 = { abi: 'x86_64' };
    await story.upload(1, { a: 'fail' }, x86);
    await story.play('f');
    await story.run(2, { a: 'pass' }, x86);
    const id = await story.upload(2, { a: 'pass' });
    await story.news();
    await story.run(3, { a: 'pass' }, x86);
    await story.remove(id, 'deleted');
    await story.news();
    expect(await statusOf(issue)).toBe('active');
    expect(await story.run(4, { a: 'fail' }, x86)).toEqual(['broken a']);
  });

  it('ends by a fix that arrives after the regression, which is then told', async () => {
    expect(await story.run(2, { a: 'fail' })).toEqual(['broken a']);
    const issue = await record({ case: 'C#a' });
    expect(await story.run(4, { a: 'fail' })).toEqual([]);
    expect(await story.run(3, { a: 'pass' })).toEqual(['broken a']);
    expect(await statusOf(issue)).toBe('fixed');
    expect(await story.run(5, { a: 'fail' })).toEqual([]);
  });

  it('stays fixed if the fix stands, whatever broke after it', async () => {
    const issue = await record({ module: story.module });
    await story.play('fp');
    await story.upload(2, { b: 'pass' }, { hour: 1 });
    expect(await story.run(3, { a: 'fail', b: 'fail' })).toEqual(['broken a', 'broken b']);
    expect(await statusOf(issue)).toBe('fixed');
  });

  it('hides no regression for having been recorded while a wrong, far newer build stood', async () => {
    await story.run(1, { a: 'fail', b: 'fail' });
    const wrong = await story.upload(9999, { a: 'fail', b: 'fail' }, { start: startOfBuild(2) });
    await record({ module: story.module });
    await story.news();
    await story.remove(wrong, 'deleted');
    await story.news();
    expect(await story.run(2, { a: 'pass', b: 'fail' })).toEqual(['fixed a']);
    expect(await story.run(3, { a: 'fail', b: 'fail' })).toEqual(['broken a']);
  });

  it('covers a case that was fixed and broke again before the issue was recorded', async () => {
    for (const [at, a] of ['fail', 'pass', 'fail'].entries()) await story.upload(at + 1, { a });
    await record({ case: 'C#a' });
    expect(await story.news()).toEqual([]);
  });

  it('applies only to its variant', async () => {
    await record({ module: story.module, abi: 'x86*' });
    expect(await story.run(1, { a: 'fail' }, { abi: 'x86_64' })).toEqual([]);
    expect(await story.run(1, { a: 'fail' })).toEqual(['broken a']);
  });

  it('lets what it silenced be told once it expires, is narrowed or is deleted, with no new run', async () => {
    const expiring = await record({ case: 'C#a', expiresAt: new Date(Date.now() + DAY_MS).toISOString() });
    const [edited, deleted] = [await record({ case: 'C#b' }), await record({ case: 'C#c' })];
    expect(await story.run(1, { a: 'fail', b: 'fail', c: 'fail' })).toEqual([]);
    lab.clock.offset = 2 * DAY_MS;
    expect(await story.news()).toEqual(['broken a']);
    expect(await lab.list('/known-issues', { status: 'expired' })).toMatchObject([{ id: expiring.id }]);
    await lab.call('PUT', `/known-issues/${edited.id}`, { case: 'C#b', reason: 'timeout' });
    expect(await story.news()).toEqual(['broken b']);
    await lab.call('DELETE', `/known-issues/${deleted.id}`);
    expect(await story.news()).toEqual(['broken c']);
  });

  it.each([
    [{ note: 'everything' }, /silence every failure/],
    [{ module: '*', case: '**' }, /silence every failure/],
    [{ case: 'a', link: 'javascript:alert(1)' }, /http or https/],
    [{ case: 'a', expiresAt: '2001-01-01T00:00:00Z' }, /in the past/],
  ])('is refused as %j', (issue, cause) => expect(record(issue)).rejects.toThrow(cause));
});

describe('a quiet module', () => {
  it('is told once, by its own rhythm, and again after it has come back', async () => {
    const weekly = storyOf(lab);
    for (const build of [1, 2, 3, 4, 5]) await story.upload(build, { a: 'pass' });
    for (const build of [7, 14, 21, 28, 35]) await weekly.upload(build, { a: 'pass' });
    const newsAfter = async (days) => {
      lab.clock.offset = days * DAY_MS;
      return [await story.news(), await weekly.news()];
    };
    expect(await newsAfter(2)).toEqual([[], []]);
    expect(await newsAfter(4)).toEqual([['quiet'], []]);
    expect(await newsAfter(22)).toEqual([[], ['quiet']]);
    await story.run(6, { a: 'pass' });
    expect(await newsAfter(26)).toEqual([['quiet'], []]);
  });

  it('looks stale even if its clock ran ahead', async () => {
    for (const build of [1, 2, 3, 4, 5, 9000]) await story.run(build, { a: 'pass' });
    expect(await story.summary()).toMatchObject({ stale: false });
    lab.clock.offset = 4 * DAY_MS;
    expect(await story.summary()).toMatchObject({ stale: true });
  });
});
