import fc from 'fast-check';
import { RunMeasurements } from '../../shared/features/measurements/ingest/collect';
import { mergeLines } from '../../shared/features/measurements/rules/coverage';
import { findFall } from '../../shared/features/measurements/rules/coverage-fall';
import { BlockWriter } from '../../shared/storage/blocks';
import { encodeMessage } from '../../testing/inputs/protobuf';
import { embeddedServices, startLab } from '../support/lab';
import { file, hal, MODULE, post, range, startOf, told } from './reports';

/** A file of 1,000 lines of which this many ran. */
const covering = (covered, path = 'a.c') =>
  file(
    path,
    range(1, 1000).map((line) => Number(line <= covered)),
  );
const exclude = (lab, ...patterns) => lab.call('PUT', `${MODULE}/coverage/exclusions`, { patterns });
const lcovOf = async (lab, path) => (await lab.request(`${path}/coverage/lcov`)).text();

it('counts a line once however many cases ran it', async () => {
  const lab = await startLab();
  const cases = [
    { name: 'first', files: [file('src/a.c', [-1, 2, 0, 0])] },
    { name: 'second', files: [file('./src/a.c', [-1, 2 ** 32, 1, 0, 0])] },
  ];
  const { path } = await post(lab, { cases });
  expect((await lab.get(path)).coverage).toEqual({ files: 1, lines: 4, covered: 2 });
  expect(await lab.get(`${path}/coverage/file`, { path: 'platform/light/src/a.c' })).toEqual({
    path: 'platform/light/src/a.c',
    project: 'platform/light',
    revision: 'abcdef1',
    lines: [2, 3, 4, 5],
    hits: [2 ** 32 + 2, 1, 0, 0],
  });
  await expect(lab.get(`${path}/coverage/file`, { path: 'b.c' })).rejects.toThrow('404 There is no covered file');
});

it('adds up records in any order', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.integer({ min: 1, max: 12 }), fc.nat(5))), (pairs) => {
      const merged = mergeLines({ lines: pairs.map(([line]) => line), hits: pairs.map(([, hits]) => hits) });
      expect(merged.lines).toEqual(range(1, 12).filter((line) => pairs.some(([other]) => other === line)));
      const sumOf = (line) => pairs.reduce((sum, [other, hits]) => sum + (other === line ? hits : 0), 0);
      expect(merged.hits).toEqual(merged.lines.map(sumOf));
    }),
    { seed: 1 },
  );
});

it('stores line 2,000,000,000 in a few bytes', async () => {
  const measurements = new RunMeasurements();
  measurements.addCoverage({ path: 'a.c', project: '', revision: '', lines: [2e9, 1], hits: [1, 0] });
  const { totals, children } = await measurements.pack(new BlockWriter(embeddedServices()));
  expect(totals.coverage).toEqual({ files: 1, lines: 2, covered: 1 });
  expect(children([])[0].bytes.length).toBeLessThan(50);
});

it('sums folders, and leaves out excluded files once however many patterns match', async () => {
  const lab = await startLab();
  const files = [
    file('src/a.c', [1, 0]),
    file('src/deep/b.c', [1, 1]),
    file('gen/c.pb.c', [0, 0, 0]),
    file('main.c', [1]),
  ];
  const { path } = await post(lab, { files });
  await lab.runAlerts();
  expect(await lab.get(`${path}/coverage`)).toMatchObject({
    items: [{ type: 'folder', path: 'platform/light', files: 4, lines: 8, covered: 4 }],
  });

  await exclude(lab, 'gen/', '*.pb.c');
  const totals = { files: 3, lines: 5, covered: 4 };
  expect(await lab.get(`${path}/coverage`, { folder: 'platform/light/' })).toMatchObject({
    totals,
    items: [
      { path: 'platform/light/gen', lines: 3, excluded: true },
      { path: 'platform/light/src', lines: 4, covered: 3, excluded: false },
      { path: 'platform/light/main.c', type: 'file' },
    ],
  });
  expect(await lab.list(`${MODULE}/coverage`)).toMatchObject([
    { abi: 'arm64-v8a', builds: [{ build: '1', ...totals }] },
  ]);
  expect(await lab.list('/measured-tests')).toMatchObject([{ coverage: totals }]);
  expect(await lcovOf(lab, path)).not.toContain('gen/');

  await exclude(lab);
  expect(await lab.list(`${MODULE}/coverage`)).toMatchObject([{ builds: [{ lines: 8 }] }]);
  await expect(exclude(lab, '*a*a*a*a*a*b')).rejects.toThrow('at most 4 wildcards');
});

it('lists the lines lost and gained between two runs', async () => {
  const lab = await startLab();
  const base = await post(lab, {
    files: [file('same.c', [1]), file('a.c', [1, 1, 1, 0, 1]), file('gone.c', [1, 1, 1])],
  });
  const head = await post(lab, {
    build: 2,
    files: [file('same.c', [9]), file('a.c', [1, 0, 0, 1, 1]), file('new.c', [0, 1])],
  });
  expect(await lab.list(`${head.path}/coverage/diff`, { base: base.id, limit: 2 })).toMatchObject([
    { path: 'platform/light/gone.c', lost: [[1, 3]], gained: [] },
    { path: 'platform/light/a.c', lost: [[2, 3]], gained: [[4, 4]], edited: false },
    { path: 'platform/light/new.c', lost: [], gained: [[2, 2]] },
  ]);
  expect(await lab.get(`${head.path}/coverage/diff`, { base: head.id })).toMatchObject({
    items: [],
    head: { covered: 5 },
  });
});

it('exports the LCOV that it was given', async () => {
  const lab = await startLab();
  const lcov = 'TN:\nSF:/build/a.c\nDA:3,0\nDA:7,12\nLF:2\nLH:1\nend_of_record\n';
  const { runs } = await lab.upload(lcov, { module: 'VtsLight' });
  expect(await lcovOf(lab, `${MODULE}/runs/${runs[0].id}`)).toBe(lcov);
});

it('tells of a fall in small steps, once', async () => {
  const lab = await startLab();
  for (const [build, covered] of [700, 800, 796, 792, 788, 788, 785].entries()) {
    await post(lab, { build: build + 1, files: [covering(covered)] });
    await lab.runAlerts();
  }
  expect(await told(lab, 'coverage')).toMatchObject([
    { before: 80, after: 78.8, sinceBuild: '2', build: { name: '5' } },
  ]);
});

it('sees no fall in another variant, a worse repeat of a build, or an excluded file', async () => {
  const lab = await startLab();
  await post(lab, { files: [covering(800)] });
  await exclude(lab, 'b.c');
  for (const next of [
    { repeat: 1, files: [covering(10)] },
    { build: 2, abi: 'x86', files: [covering(10)] },
    { build: 3, files: [covering(800), covering(0, 'b.c')] },
  ]) {
    await post(lab, next);
    await lab.runAlerts();
  }
  expect(await lab.list(`${MODULE}/coverage`, { abi: 'arm64-v8a' })).toMatchObject([
    { builds: [{ covered: 800 }, { covered: 800, lines: 1000 }] },
  ]);
  expect(await told(lab, 'coverage')).toEqual([]);
});

describe('shards in separate uploads', () => {
  /** Both have `a.c`, of which they ran overlapping parts, and each has a file of its own. */
  const shard = (build, index, to = [500, 800][index]) => ({
    build,
    repeat: index,
    files: [
      file(
        'a.c',
        range(1, 1000).map((line) => Number(line > index * 400 && line <= to)),
      ),
      file(`only${index}.c`, [1]),
    ],
  });
  async function postEach(lab, ...reports) {
    for (const each of reports) {
      await post(lab, each);
      await lab.runAlerts();
    }
  }
  const buildsOf = async (lab) => (await lab.list(`${MODULE}/coverage`))[0].builds;

  it('add up so that a line counts once, also without excluded files', async () => {
    const lab = await startLab();
    await postEach(lab, shard(1, 0), shard(1, 1));
    expect(await buildsOf(lab)).toMatchObject([{ files: 3, lines: 1002, covered: 802, runCount: 2, partial: false }]);
    await exclude(lab, 'only*');
    await postEach(lab, shard(2, 1), shard(2, 0));
    expect(await buildsOf(lab)).toMatchObject([1, 2].map(() => ({ files: 1, lines: 1000, covered: 800 })));
  });

  it.each([true, false])('are one build in files, differences and the export (job has run: %s)', async (hasRun) => {
    const lab = await startLab();
    const posted = [];
    for (const each of [shard(1, 0), shard(1, 1), shard(2, 0), shard(2, 1, 600)]) posted.push(await post(lab, each));
    await post(lab, { ...shard(2, 1), abi: 'x86' });
    if (hasRun) await lab.runAlerts();
    const [baseA, baseB, headA, headB] = posted;
    const path = 'platform/light/a.c';
    for (const head of [headA, headB]) {
      const totals = { files: 3, lines: 1002, covered: 602 };
      expect(await lab.get(`${head.path}/coverage`)).toMatchObject({ totals, runCount: 2 });
      for (const base of [baseA, baseB]) {
        expect(await lab.list(`${head.path}/coverage/diff`, { base: base.id })).toMatchObject([
          { path, lost: [[601, 800]], gained: [] },
        ]);
      }
      const { hits } = await lab.get(`${head.path}/coverage/file`, { path });
      expect([hits[0], hits[450], hits[550], hits[650]]).toEqual([1, 2, 1, 0]);
      expect((await lcovOf(lab, head.path)).match(/LH:\d+/g)).toEqual(['LH:600', 'LH:1', 'LH:1']);
    }
    expect(await lab.get(`${headA.path}/coverage`, { scope: 'run' })).toMatchObject({ totals: { covered: 501 } });
    expect(await lab.list(`${headA.path}/coverage/diff`, { base: headB.id })).toHaveLength(3);
  });

  it('add up for a presubmit build, and not for presubmits that name the build they changed', async () => {
    const lab = await startLab();
    const coveredBy = async (query) => {
      await lab.upload('SF:a.c\nDA:1,1\nDA:2,0\nend_of_record\n', { module: 'VtsLight', ...query });
      const { runs } = await lab.upload('SF:a.c\nDA:1,0\nDA:2,1\nend_of_record\n', { module: 'VtsLight', ...query });
      return (await lab.get(`${MODULE}/runs/${runs[0].id}/coverage`)).totals.covered;
    };
    expect(await coveredBy({ build: 'P7' })).toBe(2);
    expect(await coveredBy({ build: '7', type: 'presubmit' })).toBe(1);
  });

  it('show no fall, in whatever order they come and whenever the job runs', async () => {
    const all = [2, 3, 4].flatMap((build) => [shard(build, 0), shard(build, 1)]);
    const arrivals = fc.shuffledSubarray(all, { minLength: 3 });
    for (const order of fc.sample(arrivals, { seed: 1, numRuns: 8 })) {
      const lab = await startLab();
      await postEach(lab, shard(1, 0), shard(1, 1));
      for (const next of order) {
        await postEach(lab, next);
        expect(await told(lab, 'coverage')).toEqual([]);
      }
    }
  });

  it('show a true fall once the last has come', async () => {
    const lab = await startLab();
    await postEach(lab, shard(1, 0), shard(1, 1), shard(2, 1, 600));
    expect(await buildsOf(lab)).toMatchObject([{ partial: false }, { partial: true }]);
    await postEach(lab, shard(2, 0), shard(3, 0), shard(3, 1, 600));
    expect(await told(lab, 'coverage')).toMatchObject([{ build: { name: '2' }, before: 80.0399, after: 60.0798 }]);
  });

  it('take back the fall that the first of them seemed to show', async () => {
    const lab = await startLab();
    await postEach(lab, { files: [covering(800)] }, shard(2, 0), shard(2, 1));
    expect(await told(lab, 'coverage')).toEqual([]);
    await postEach(lab, shard(3, 0), shard(3, 1, 600));
    expect(await told(lab, 'coverage')).toMatchObject([{ sinceBuild: '2', build: { name: '3' } }]);
  });

  it('are no longer waited for when a lab has given them up', async () => {
    const lab = await startLab();
    await postEach(lab, shard(1, 0), shard(1, 1), ...range(2, 5).map((build) => ({ build, files: [covering(600)] })));
    expect(await told(lab, 'coverage')).toMatchObject([{ sinceBuild: '1', build: { name: '5' } }]);
  });
});

it.each(['before', 'after'])('sees no fall in a build whose incomplete results come %s its coverage', async (when) => {
  const lab = await startLab();
  const lcov = (hits) => `SF:a.c\nDA:1,1\nDA:2,${hits}\nend_of_record\n`;
  const uploads = [lcov(0), '<testsuite name="S"><error message="No device"/></testsuite>'];
  await lab.upload(lcov(1), { module: 'VtsLight', build: '1' });
  for (const body of when === 'before' ? uploads.reverse() : uploads) {
    await lab.upload(body, { module: 'VtsLight', build: '2' });
    await lab.runAlerts();
  }
  expect(await lab.list(`${MODULE}/coverage`)).toMatchObject([{ builds: [{ partial: false }, { partial: true }] }]);
  expect(await told(lab, 'coverage')).toEqual([]);
});

it('asks for a larger fall of a trend that jitters', () => {
  const jitter = range(0, 19).map((at) => 70 + (at % 2) * 1.5);
  expect(findFall([...jitter, 70], 0)).toBeUndefined();
  expect(findFall([...jitter, 66], 0)).toBe(19);
});

it("counts a plan's HAL APIs by interface, out of all that it names", async () => {
  const lab = await startLab();
  const { path } = await post(lab, {
    hals: [hal('ILight', ['get', 'set'], ['get']), hal('ILight', ['get', 'set'], ['get'])],
  });
  await post(lab, {
    module: 'VtsTorch',
    hals: [hal('ILight', ['get', 'set'], ['set']), hal('ITorch', ['get', 'set'], ['get'])],
  });
  expect(await lab.get(`${path}/hal-coverage`)).toMatchObject({
    apis: 2,
    covered: 1,
    items: [{ interface: 'ILight', covered: ['get'] }],
  });

  const plan = {
    11: ['VtsLight', 'VtsTorch'],
    12: [startOf(1), startOf(1)],
    21: 'vts-profiling',
    41: hal('IUnused', ['get'], []),
  };
  const { plans } = await lab.postReport(encodeMessage({ 3: plan }).toString('base64'));
  await lab.runAlerts();
  expect(await lab.get(`/plan-runs/${plans[0].id}/hal-coverage`)).toMatchObject({ apis: 5, covered: 3 });
});
