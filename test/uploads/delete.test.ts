import { gzipSync } from 'node:zlib';
import { changeUpload } from '../../shared/features/uploads/store/upload';
import { withFormatCheck } from '../../shared/storage/format';
import { file, jittered, point, range, report, told } from '../measurements/reports';
import { runCli, serve } from '../support/cli';
import { sized } from '../support/size';
import { census, filesOf, labOver, labs, openCloud, result, viewOf } from '../upkeep/support';

/** Of the calls at which something is made to happen. */
const CALLS_APART = sized(3, 1);
const GOOD = { a: 'pass', b: 'pass' };
const BAD = { a: ['fail', 'wrong device'], b: 'pass' };
/** What may outlast every upload: blocks wait for a collection, and a Test keeps its version. */
const LASTING = ['Block', 'TestCaseRun', 'Test', 'MeasuredTest', 'Upkeep', 'Counters', 'Outbox', 'SearchIndex'];
const leftovers = async (lab) => Object.keys(await census(lab.raw)).filter((kind) => !LASTING.includes(kind));
const manyFiles = (count) => range(1, count).map((at) => file(`f${at}.c`, [1, 0]));
const junit = (outcome) =>
  `<testsuite name="S" timestamp="2026-01-01T00:00:00"><testcase classname="C" name="a">${outcome}</testcase></testsuite>`;

describe.each(labs)('deleting an upload on $name', ({ open }) => {
  it('leaves the lab as if it had never come', async () => {
    const lab = await open();
    await lab.upload(result(1, GOOD));
    await lab.runAlerts();
    const before = await viewOf(lab);
    const wrong = await lab.upload(result(2, BAD, ['M', 'Other']));
    await lab.runAlerts();
    expect(await lab.list('/tests')).toMatchObject([{ failCount: 1 }, { failCount: 1 }]);
    expect(await lab.list('/notifications')).not.toEqual([]);

    await lab.remove(wrong.id);
    await lab.remove(wrong.id);
    await lab.runAlerts();
    expect(await viewOf(lab)).toEqual(before);
    expect(await lab.list('/notifications')).toEqual([]);
    expect(await lab.list('/uploads')).toHaveLength(1);
    expect(await filesOf(lab.raw)).toHaveLength(1);
    for (const path of [`/uploads/${wrong.id}`, '/tests/Other']) await expect(lab.get(path)).rejects.toThrow('404');
    await expect(lab.remove('unknown')).rejects.toThrow('404 There is no upload');
  });

  it('takes back an unsent notice of a fix', async () => {
    const lab = await open();
    await lab.upload(result(1, GOOD));
    await lab.upload(result(2, BAD));
    await lab.pass(0);
    await lab.pass(0.2);
    const wrong = await lab.upload(result(3, GOOD));
    await lab.runAlerts();
    const fixes = async () => (await lab.list('/notifications')).flatMap(({ fixed }) => fixed);
    expect(await fixes()).toHaveLength(1);
    await lab.remove(wrong.id);
    await lab.runAlerts();
    expect(await fixes()).toEqual([]);
    expect(await lab.list('/tests/M/breakages')).toMatchObject([{ firstFailedBuild: '2' }]);
  });

  it('corrects series and coverage, and takes back their notices', async () => {
    const lab = await open();
    const post = (build, level, counts) =>
      lab.postReport(
        report({ build, points: [point({ values: [jittered(level, build)] })], files: [file('a.c', counts)] }),
      );
    for (const build of range(1, 20)) await post(build, 1000, [1, 1, 1, 1]);
    await lab.pass(0);
    const before = await viewOf(lab);
    const wrong = [];
    for (const build of range(21, 28)) {
      wrong.push(await post(build, 2000, [1, 0, 0, 0]));
      await lab.runAlerts();
    }
    for (const kind of ['performance', 'coverage']) expect(await told(lab, kind)).toHaveLength(1);
    for (const { id } of wrong) await lab.remove(id);
    await lab.runAlerts();
    expect(await viewOf(lab)).toEqual(before);
    expect(await lab.list('/notifications')).toEqual([]);
    expect(await lab.list('/measured-tests')).toMatchObject([{ coverage: { covered: 4 } }]);
  });

  it('keeps a run, and its plan run, that another upload carried too', async () => {
    const lab = await open();
    const [first, second] = [await lab.upload(result(1, BAD)), await lab.upload(gzipSync(result(1, BAD)))];
    await lab.runAlerts();
    const before = await viewOf(lab);
    for (const [gone, again] of [
      [second, gzipSync(result(1, BAD))],
      [first, result(1, BAD)],
    ]) {
      await lab.remove(gone.id);
      await lab.runAlerts();
      expect(await viewOf(lab)).toEqual(before);
      await lab.upload(again);
    }
    for (const { id } of [first, second]) await lab.remove(id);
    await lab.pass(0.01);
    expect(await viewOf(lab)).toEqual({ tests: [], plans: [], builds: [] });
  });

  it('counts a shared run that names no build once, under the upload that is left', async () => {
    const [lab, other] = [await open(), await open()];
    const first = await lab.upload(junit('<failure/>'), { module: 'M' });
    for (const each of [lab, other]) await each.upload(gzipSync(junit('<failure/>')), { module: 'M' });
    await lab.runAlerts();
    await lab.remove(first.id);
    for (const each of [lab, other]) {
      await each.runAlerts();
      await each.upload(junit('').replace('01T', '02T'), { module: 'M' });
      await each.runAlerts();
    }
    expect(await viewOf(lab)).toEqual(await viewOf(other));
  });

  it('takes the same file again afterwards, and tells of it again', async () => {
    const lab = await open();
    const { id } = await lab.upload(result(1, BAD));
    await lab.runAlerts();
    const [before, notices] = [await viewOf(lab), await lab.list('/notifications')];
    await lab.remove(id);
    await lab.runAlerts();
    expect(await lab.upload(result(1, BAD))).toMatchObject({ id, status: 'ingested' });
    expect(await lab.list('/tests')).toHaveLength(1);
    await lab.runAlerts();
    expect(await lab.list('/notifications')).toHaveLength(notices.length);
    await lab.pass(0.01);
    expect(await viewOf(lab)).toEqual(before);
  });

  const uploads = [
    ['a result file', (lab) => lab.send(result(1, GOOD, ['M', 'N']))],
    ['a shard of a plan', (lab) => lab.send(junit(''), { module: 'M', plan: 'unit', build: '7' })],
    [
      'a report with many children',
      async ({ url }) => {
        const body = report({ files: manyFiles(60), points: [point({ values: [1] })] });
        return (await (await fetch(`${url}/api/datastore`, { method: 'POST', body })).json()).id;
      },
    ],
  ];

  it.each(uploads)('is finished by the job, at whichever call the server died: %s', async (_, send) => {
    const lab = await open();
    for (let fatal = 2, hasDied = true; hasDied; fatal += CALLS_APART) {
      const id = await send(lab);
      await lab.drain();
      let calls = 0;
      lab.hooks.before = () => ++calls >= fatal && Promise.reject(new Error('dead'));
      hasDied = await lab.remove(id).then(
        () => false,
        () => true,
      );
      lab.hooks.before = undefined;
      await lab.pass(0.01);
      expect({ fatal, left: await leftovers(lab), files: await filesOf(lab.raw) }).toEqual({
        fatal,
        left: [],
        files: [],
      });
      expect(await lab.list('/tests')).toEqual([]);
    }
  });

  it.each(uploads)('leaves nothing of an ingest, before whichever of its calls it comes: %s', async (_, send) => {
    const lab = await open();
    for (let moment = 1, calls = Infinity; calls >= moment; moment += CALLS_APART) {
      const id = await send(lab);
      calls = 0;
      lab.hooks.before = async () => {
        if (++calls !== moment) return;
        lab.hooks.before = undefined;
        await lab.remove(id);
        await lab.pass(0.01);
      };
      // It fails if its raw file goes first, and is then delivered again.
      await lab.drain().catch(() => lab.ingest.deliver({ uploadId: id }));
      lab.hooks.before = undefined;
      if (calls < moment) await lab.remove(id);
      else calls = Infinity;
      await lab.ingest.deliver({ uploadId: id });
      await lab.pass(2);
      expect({ moment, left: await leftovers(lab) }).toEqual({ moment, left: [] });
      expect(await lab.list('/tests')).toEqual([]);
    }
  });

  it('removes the runs that an upload no longer yields when it is ingested again', async () => {
    const [lab, other] = [await open(), await open()];
    const { id } = await lab.upload(result(1, BAD, ['M', 'Misread']));
    await lab.runAlerts();
    // Other bytes stand in for a release that reads the same ones differently.
    async function ingestAs(text, object) {
      await lab.raw.objects.put(object, Buffer.from(text));
      await changeUpload(lab.services, id, (upload) => ({ ...upload, object, bytes: Buffer.byteLength(text) }));
      await lab.call('POST', `/uploads/${id}/ingest`);
      await lab.drain();
      await lab.runAlerts();
    }
    await ingestAs(result(1, BAD), 'uploads/1');
    await other.upload(result(1, BAD));
    await other.runAlerts();
    expect(await viewOf(lab)).toEqual(await viewOf(other));
    await ingestAs('<Result', 'uploads/2');
    expect(await viewOf(lab)).toEqual({ tests: [], plans: [], builds: [] });
    expect(await lab.get(`/uploads/${id}`)).not.toHaveProperty('runs');
  });
});

it("takes at most 8 calls and 10 writes for a repeat run's upload and ingest", async () => {
  const { services, datastore } = await openCloud();
  // As deployed.
  const lab = await labOver(withFormatCheck(services));
  const senders = [
    (build) => lab.send(result(build, { a: ['fail', `at ${build}`], b: build > 1 ? 'fail' : 'pass' })),
    (build) => lab.send(junit(`<failure message="${build}"/>`), { module: 'J', build }),
    (build) => fetch(`${lab.url}/api/datastore`, { method: 'POST', body: report({ build }) }),
  ];
  for (const send of senders) {
    for (const build of [1, 2]) {
      datastore.takeUsage();
      await send(build);
      await lab.drain();
    }
    const { calls, writes } = datastore.takeUsage();
    expect(calls).toBeLessThanOrEqual(8);
    expect(writes).toBeLessThanOrEqual(10);
  }
});

it('deletes a run of 600 children within the limits of a legacy database', async () => {
  const lab = await labOver((await openCloud({}, true)).services);
  await lab.remove((await lab.postReport(report({ files: manyFiles(600) }))).id);
  await lab.pass(0.01);
  expect(await leftovers(lab)).toEqual([]);
});

it('deletes from the command line', async () => {
  const server = await serve();
  const { id } = await server.upload(result(1, BAD));
  expect(await runCli(['delete', id, '--url', server.url])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(id),
  });
  await server.runAlerts();
  expect(await server.list('/tests')).toEqual([]);
  expect(await runCli(['delete', 'abc', '--url', server.url])).toMatchObject({
    code: 1,
    stderr: 'vts-dashboard: There is no upload "abc".\n',
  });
});

it('lets the favourite of a module that has gone be muted', async () => {
  const lab = await labs[0].open();
  const { id } = await lab.upload(result(1, { a: 'pass' }));
  await lab.call('PUT', '/favorites/M');
  await lab.remove(id);
  await lab.pass(1);
  await expect(lab.get('/tests/M')).rejects.toThrow(/404/);
  await lab.call('PUT', '/favorites/M', { muted: true });
  expect(await lab.list('/favorites')).toEqual([{ module: 'M', muted: true }]);
});
