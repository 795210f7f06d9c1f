import { startLab } from '../support/lab';
import { many, startOfBuild, storyOf } from './story';

let lab, story;
beforeAll(async () => (lab = await startLab()));
beforeEach(() => (story = storyOf(lab)));

describe('a breakage', () => {
  it('is told once when it begins and once when it is fixed', async () => {
    expect(await story.play('ppfffpp')).toEqual(['3: broken a', '6: fixed a']);
    expect(await story.counts()).toEqual([1, 0]);
  });

  it('has its range, its newest message and the run to look at', async () => {
    await story.upload(1, { a: 'pass', b: 'pass', c: 'IGNORED' });
    await story.upload(2, { a: ['fail', 'first words'], b: 'pass', c: 'IGNORED' });
    const runId = await story.upload(3, { a: ['fail', 'last words'], b: 'pass', c: 'IGNORED' });
    await story.news();
    expect(await story.breakages()).toMatchObject([
      {
        ...{ case: 'C#a', branch: 'android-14', abi: 'arm64-v8a', message: 'last words', runId },
        ...{ lastPassedBuild: '1', firstFailedBuild: '2', lastFailedBuild: '3', failedBuilds: 2, isNew: false },
      },
    ]);
    expect(await story.summary()).toMatchObject({
      ...{ passCount: 1, failCount: 1, newCount: 0, variantCount: 1, incomplete: false },
      recentBuilds: [{ build: '1', status: 'passed' }, { status: 'failed', failCount: 1 }, { build: '3' }],
    });
  });

  it('is found across a build that lacked the case, and one that skipped it', async () => {
    await story.run(1, { a: 'pass', b: 'pass' });
    await story.run(2, { b: 'IGNORED', c: 'pass' });
    expect(await story.run(3, { a: 'fail', b: 'fail', c: 'pass' })).toEqual(['broken a', 'broken b']);
    expect(await story.run(4, { b: 'ASSUMPTION_FAILURE', c: 'pass' })).toEqual([]);
    expect(await story.run(5, { a: 'fail', b: 'fail', c: 'pass' })).toEqual([]);
    expect(await story.ranges()).toEqual(['a 1..3', 'b 1..3']);
  });

  it('is told for a case that fails from its first build', async () => {
    expect(await story.play('ff')).toEqual(['1: broken a']);
    expect(await story.ranges()).toEqual(['a ..1']);
  });

  it('stays on its own variant, whether or not the others report', async () => {
    for (const product of ['heron', 'crane']) await story.run(1, { a: 'pass' }, { product });
    expect(await story.run(2, { a: 'fail' })).toEqual(['broken a']);
    for (const build of [2, 3, 4, 5]) expect(await story.run(build, { a: 'pass' }, { product: 'crane' })).toEqual([]);
    expect(await story.counts()).toEqual([1, 1]);
    expect((await story.states('a')).map(({ status }) => status)).toEqual(['passing', 'broken']);
  });

  it('is not made by a presubmit or a local run', async () => {
    await story.run(1, { a: 'pass' });
    for (const type of ['presubmit', 'local'])
      expect(await story.run(2, { a: 'fail' }, { query: { type } })).toEqual([]);
    expect(await story.counts()).toEqual([1, 0]);
  });

  it('is retired, and not fixed, after three whole builds without its case', async () => {
    await story.run(1, { a: 'fail', b: 'pass', c: 'pass' });
    for (const build of [2, 3]) await story.run(build, { c: 'pass' });
    expect(await story.counts()).toEqual([2, 1]);
    expect(await story.run(4, { c: 'pass' })).toEqual([]);
    expect(await story.notifications()).toMatchObject([{ broken: [{ case: 'C#a' }] }]);
    expect(await story.counts()).toEqual([1, 0]);
  });

  it('is retired with a variant that the module has long gone on without, until that comes back', async () => {
    await story.run(1, { a: 'fail' }, { product: 'crane' });
    for (const build of [2, 40, 41]) await story.run(build, { a: 'pass' });
    expect(await story.counts()).toEqual([1, 1]);
    expect(await story.run(42, { a: 'pass' })).toEqual([]);
    expect([await story.counts(), await story.ranges()]).toEqual([[1, 0], []]);
    expect((await lab.list(`${story.path}/variants`)).map(({ retired }) => retired)).toEqual([true, false]);
    expect(await story.run(43, { a: 'fail' }, { product: 'crane' })).toEqual([]);
    expect(await story.ranges()).toEqual(['a ..1']);
  });

  it('is listed whole and in order, over several pages and variants', async () => {
    for (const abi of ['arm64-v8a', 'x86']) await story.upload(1, many(4500, ['fail', 'boom']), { abi });
    await story.news();
    const names = Object.keys(many(4500)).sort();
    expect((await story.breakages()).map((item) => item.case.slice(2))).toEqual([...names, ...names]);
    expect(await story.breakages({ abi: 'x86' })).toHaveLength(4500);
    await story.run(2, { ...many(4500, 'pass'), case999: 'fail' }, { abi: 'x86' });
    expect((await story.notifications())[0]).toMatchObject({ brokenTotal: 0, fixedTotal: 4499 });
  });
});

describe('a fix', () => {
  const failThenPass = async (build) => {
    await story.upload(build, { a: 'fail' });
    await story.upload(build, { a: 'pass' }, { hour: 1 });
  };

  it('waits for a clean pass when the next build passes only on a retry', async () => {
    await story.play('pf');
    await failThenPass(3);
    expect([await story.news(), await story.counts()]).toEqual([[], [1, 0]]);
    expect(await story.play('pp', 4)).toEqual(['4: fixed a']);
    expect(await story.notifications()).toMatchObject([{ fixed: [{ fixedBuild: '4' }] }, { brokenTotal: 1 }]);
  });

  it('is told when the case flakes before the job has seen it pass', async () => {
    await story.play('pf');
    await story.upload(3, { a: 'pass' });
    await failThenPass(4);
    expect(await story.run(5, { a: 'pass' })).toEqual(['fixed a']);
  });

  it('is not undone and told again when the build that passed on a retry fails once more', async () => {
    await story.play('pf');
    await failThenPass(3);
    await story.news();
    expect(await story.run(3, { a: 'fail' }, { hour: 2 })).toEqual([]);
    expect(await story.play('p', 4)).toEqual(['4: fixed a']);
  });

  it('gives way to the next breakage in the same job, and takes back no notice', async () => {
    await story.play('pf');
    await story.upload(3, { a: 'pass' });
    expect(await story.run(4, { a: 'fail' })).toEqual(['broken a']);
    expect((await story.notifications()).map(({ broken }) => broken[0].firstFailedBuild)).toEqual(['4', '2']);
  });
});

describe("a host's wrong clock", () => {
  it('silences no other variant when it is ahead', async () => {
    await story.run(1, { a: 'pass' });
    for (const build of [2, 3, 4]) await story.run(build, { a: 'pass' }, { product: 'crane', hour: 900_000 });
    expect([await story.counts(), await story.run(2, { a: 'fail' })]).toEqual([[2, 0], ['broken a']]);
  });

  it('does not silence its own variant when it is behind', async () => {
    for (const build of [1, 2, 3]) await story.run(build, { a: 'pass' });
    expect(await story.run(3, { a: 'fail' }, { product: 'crane', hour: -90_000 })).toEqual(['broken a']);
    expect(await story.counts()).toEqual([1, 1]);
  });
});

describe("a module's strip of builds", () => {
  const strip = async () => (await story.summary()).recentBuilds.map(({ build, status }) => `${build} ${status}`);

  it('is of the branch that is broken', async () => {
    for (const build of [1, 3]) await story.run(build, { a: 'fail' }, { query: { branch: 'main' } });
    for (const build of [2, 4]) await story.run(build, { a: 'pass' }, { query: { branch: 'release' } });
    expect([await strip(), (await story.summary()).recentBranch]).toEqual([['1 failed', '3 failed'], 'main']);
  });

  it('shows no pass for a build that missed the broken variant or case', async () => {
    await story.run(1, { a: 'fail', b: 'pass' });
    await story.run(2, { a: 'pass', b: 'pass' }, { product: 'crane' });
    await story.run(3, { b: 'pass' });
    await story.run(4, { a: 'pass' });
    expect(await strip()).toEqual(['1 failed', '2 failed', '3 failed', '4 passed']);
  });
});

describe('a late run', () => {
  it('narrows the range and tells nothing again', async () => {
    await story.run(1, { a: 'pass' });
    expect(await story.run(9, { a: 'fail' })).toEqual(['broken a']);
    expect([await story.run(3, { a: 'pass' }), await story.run(7, { a: 'fail' })]).toEqual([[], []]);
    expect(await story.ranges()).toEqual(['a 3..7']);
  });

  it('never overrides a newer build, even if it started later', async () => {
    await story.run(10, { a: 'pass', b: 'fail' });
    expect(await story.run(9, { a: 'fail', b: 'pass' }, { hour: 100 })).toEqual([]);
    expect(await story.ranges()).toEqual(['b 9..10']);
  });

  it('is taken in when it is older than every build whose state is kept', async () => {
    await story.upload(1, { a: 'pass' });
    for (let build = 5; build < 45; build++) await story.upload(build, { a: 'fail' });
    await story.news();
    expect(await story.run(3, { a: 'fail' })).toEqual([]);
    expect(await story.ranges()).toEqual(['a 1..3']);
  });

  it('is placed by its start once a build of its variant is not a number', async () => {
    await story.run(2, { a: 'pass' });
    await story.run(1, { a: 'fail' }, { hour: 48 });
    expect(await story.ranges()).toEqual([]);
    await story.run(0, { a: 'pass' }, { query: { build: 'UP1A' } });
    expect(await story.ranges()).toEqual(['a 2..1']);
  });
});

describe('the runs of one build', () => {
  const shard = { command: 'vts --shard-count 2 --shard-index 1' };

  it('add up, and a partial build shrinks no count', async () => {
    await story.run(1, { a: 'pass', b: 'fail' }, shard);
    await story.run(1, { c: 'pass', d: 'pass' }, { ...shard, host: 'host-2' });
    expect(await story.counts()).toEqual([3, 1]);
    for (const build of [2, 3, 4, 5]) await story.run(build, { a: 'pass' }, { command: 'vts -m Any -t C#a' });
    for (const build of [6, 7, 8, 9]) await story.run(build, { a: 'pass' }, { done: false });
    expect(await story.counts()).toEqual([3, 1]);
  });

  it('withdraw the notice of a failure that a retry passes, and never call it a fix', async () => {
    await story.run(1, { a: 'pass', b: 'pass' });
    await story.run(2, { a: 'fail', b: 'fail' });
    const history = [startOfBuild(2)];
    expect(await story.run(2, { a: 'pass', b: 'fail' }, { hour: 1, history })).toEqual([]);
    expect(await story.notifications()).toMatchObject([{ broken: [{ case: 'C#b' }], brokenTotal: 1 }]);
    await story.upload(2, { a: 'pass', b: 'pass' }, { hour: 2, history });
    expect(await story.run(3, { a: 'pass', b: 'pass' })).toEqual([]);
    expect([await story.notifications(), await story.counts()]).toEqual([[], [2, 0]]);
  });

  it('withdraw more cases than a notification lists', async () => {
    await story.run(1, many(300, 'fail'));
    await story.run(1, { ...many(300, 'pass'), case0: 'fail', case99: 'fail' }, { hour: 1 });
    expect(await story.notifications()).toMatchObject([{ broken: [{ case: 'C#case0' }], brokenTotal: 2 }]);
  });

  it('fold in order of start, so a pass and then a failure is a breakage', async () => {
    await story.run(1, { a: 'fail' }, { hour: 1 });
    await story.run(1, { a: 'pass' });
    expect(await story.ranges()).toEqual(['a ..1']);
  });

  it('take a pass that a retry copied as no cure for a failure in between', async () => {
    await story.run(1, { a: 'pass', b: 'fail' });
    await story.run(1, { a: 'fail' }, { hour: 1, host: 'host-2' });
    await story.run(1, { a: 'pass', b: 'pass' }, { hour: 2, history: [startOfBuild(1)] });
    expect(await story.ranges()).toEqual(['a ..1']);
  });
});

describe('a removed run', () => {
  it('takes its breakage and its unsent notice with it, and is no fix', async () => {
    await story.run(1, { a: 'pass' });
    const wrong = await story.upload(2, { a: 'fail', b: 'pass' });
    await story.news();
    await story.remove(wrong, 'deleted');
    expect(await story.run(3, { a: 'pass' })).toEqual([]);
    expect([await story.counts(), await story.notifications()]).toEqual([[1, 0], []]);
  });

  it('leaves a module as new if it was the only one', async () => {
    const only = await story.upload(1, { a: ['fail', 'lone'] });
    await story.news();
    await story.remove(only, 'deleted');
    await story.news();
    await expect(story.summary()).rejects.toMatchObject({ status: 404 });
    expect(await story.notifications()).toEqual([]);
    expect((await lab.list('/clusters')).map(({ reason }) => reason)).not.toContain('lone');
  });

  it('keeps a long-standing breakage if it only expired, through later deletions too', async () => {
    const old = [await story.upload(1, { a: 'pass', b: 'pass' })];
    old.push(await story.upload(2, { a: ['fail', 'old words'], b: 'pass' }));
    await story.run(3, { a: 'IGNORED', b: 'pass' });
    for (const id of old) await story.remove(id, 'expired');
    const wrong = await story.upload(4, { a: 'IGNORED', b: 'fail' });
    await story.news();
    await story.remove(wrong, 'deleted');
    expect(await story.news()).toEqual([]);
    expect(await story.breakages()).toMatchObject([
      { lastPassedBuild: '1', firstFailedBuild: '2', message: 'old words' },
    ]);
  });

  it('lets a build go on being tested after its first runs have expired', async () => {
    const first = await story.upload(1, { a: 'pass', b: 'fail' });
    await story.news();
    await story.remove(first, 'expired');
    await story.news();
    expect(await story.run(1, { a: 'fail' }, { hour: 5000 })).toEqual(['broken a']);
    expect(await story.counts()).toEqual([0, 2]);
  });
});
