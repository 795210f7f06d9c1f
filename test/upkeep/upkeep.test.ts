import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { createAlertJob } from '../../functions/alert';
import { newTestEntity } from '../../shared/features/runs/store/test';
import { rootsOf } from '../../shared/features/upkeep/step';
import { BlockWriter } from '../../shared/storage/blocks';
import { beginCollection, continueCollection } from '../../shared/storage/collection';
import { jsonSection } from '../../shared/storage/sections';
import { createServices } from '../../shared/storage/services';
import { file, range, report } from '../measurements/reports';
import { sample } from '../plans/inputs';
import { census, DAY_MS, entitiesOf, filesOf, labOver, labs, openCloud, result, viewOf } from './support';

const GOOD = { a: 'pass', b: 'pass' };
const BAD = { a: ['fail', 'it broke'], b: 'pass' };
const typesOfRuns = async (lab) => (await lab.list('/tests/M/runs')).map(({ type }) => type).sort();
const blocksOf = async (lab, kind = 'Block') => (await entitiesOf(lab.raw, kind)).map(({ key }) => key[1]).sort();

async function store(lab, ...sections) {
  const blocks = new BlockWriter(lab.services);
  const id = blocks.add('Block', sections);
  await blocks.flush();
  return id;
}

describe.each(labs)('retention on $name', ({ open }) => {
  it('removes nothing by default', async () => {
    const lab = await open();
    for (const build of [1, 'P2', 'eng.3']) await lab.upload(result(build, BAD));
    await lab.pass(0);
    await lab.pass(3000);
    expect(await typesOfRuns(lab)).toEqual(['local', 'postsubmit', 'presubmit']);
    expect(await filesOf(lab.raw)).toHaveLength(3);
  });

  it('keeps each type for its own time after the upload', async () => {
    const lab = await open({ VTS_KEEP_PRESUBMIT_DAYS: '10', VTS_KEEP_LOCAL_DAYS: '2' });
    for (const build of [1, 'P2', 'eng.3']) await lab.upload(result(build, BAD));
    await lab.upload(result('P4', BAD, ['OnlyPresubmit']));
    await lab.pass(1);
    expect(await typesOfRuns(lab)).toHaveLength(3);
    await lab.pass(2);
    expect(await typesOfRuns(lab)).toEqual(['postsubmit', 'presubmit']);
    await lab.pass(8);
    expect(await typesOfRuns(lab)).toEqual(['postsubmit']);
    expect(await lab.list('/tests')).toMatchObject([{ name: 'M' }]);
    expect(await census(lab.raw)).toMatchObject({ Upload: 1, TestRun: 1, DeviceInfo: 1, PlanRun: 1 });
    expect(await filesOf(lab.raw)).toHaveLength(1);
  });

  it('removes old runs with all that is theirs, and keeps the breakage that they showed', async () => {
    const lab = await open({ VTS_KEEP_POSTSUBMIT_DAYS: '30' });
    await lab.upload(result(1, GOOD));
    await lab.upload(result(2, BAD));
    await lab.upload('<Result');
    await fetch(`${lab.url}/api/test_suite`, { method: 'POST', body: sample('08-suite-result') });
    await lab.postReport(report({ files: range(1, 60).map((at) => file(`f${at}.c`, [1])) }));
    await lab.pass(0);
    await lab.pass(1);
    const breakages = await lab.list('/tests/M/breakages');
    expect(breakages).toMatchObject([{ case: 'C#a', firstFailedBuild: '2', lastPassedBuild: '1' }]);
    expect(await lab.list('/notifications')).toHaveLength(1);
    const blocksBefore = await blocksOf(lab, 'TestCaseRun');

    for (const days of [31, 30]) await lab.pass(days);
    const kinds = Object.keys(await census(lab.raw));
    for (const kind of ['TestRun', 'DeviceInfo', 'Coverage', 'Upload', 'PlanRun', 'Build', 'Notification']) {
      expect(kinds).not.toContain(kind);
    }
    expect(await filesOf(lab.raw)).toEqual([]);
    expect((await blocksOf(lab, 'TestCaseRun')).length).toBeLessThan(blocksBefore.length);
    expect(await lab.list('/tests/M/breakages')).toEqual(breakages);

    await lab.upload(result(3, BAD));
    await lab.runAlerts();
    expect(await lab.list('/tests/M/breakages')).toMatchObject([{ firstFailedBuild: '2', lastPassedBuild: '1' }]);
    expect(await lab.list('/notifications')).toEqual([]);
    await lab.upload(result(4, GOOD));
    await lab.runAlerts();
    expect(await lab.list('/notifications')).toMatchObject([{ fixed: [{ case: 'C#a' }] }]);
  });

  it('keeps a queued upload, a run that a newer upload carried, and a run that no job has taken in', async () => {
    const lab = await open({ VTS_KEEP_POSTSUBMIT_DAYS: '30' });
    await lab.upload(result(1, GOOD));
    await lab.pass(20);
    await lab.upload(gzipSync(result(1, GOOD)));
    await lab.pass(20);
    expect(await typesOfRuns(lab)).toHaveLength(1);

    await lab.upload(result(2, BAD));
    const queued = await lab.send(result(3, BAD));
    lab.clock.offset += 40 * DAY_MS;
    lab.hooks.before = (_, query) => query?.kind === 'PendingRun' && Promise.reject(new Error('broken'));
    await expect(lab.runAlerts()).rejects.toThrow();
    lab.hooks.before = undefined;
    expect(await lab.list('/tests/M/runs')).toMatchObject([{ build: '2' }]);
    await lab.pass(1);
    expect(await lab.list('/uploads')).toMatchObject([{ id: queued }]);
    expect(await lab.list('/tests/M/breakages')).toMatchObject([{ firstFailedBuild: '2' }]);
  });
});

describe.each(labs)('collection on $name', ({ open }) => {
  it('deletes old blocks and files that nothing uses, and follows references in kinds that it never heard of', async () => {
    const lab = await open();
    await lab.upload(result(1, BAD));
    await lab.pass(0);
    const [before, blocks, files] = [await viewOf(lab), await blocksOf(lab), await filesOf(lab.raw)];
    const inner = await store(lab, randomBytes(2_000_000));
    const outer = await store(lab, randomBytes(1_000_000), jsonSection({ padding: 'x'.repeat(5000), inner }));
    const inBytes = await store(lab, Buffer.from('named in raw bytes'));
    await lab.raw.entities.put([
      { key: ['Novelty', 'a'], document: { deep: [{ in: `block:${outer}` }] } },
      { key: ['Novelty', 'b'], bytes: Buffer.from(`-${inBytes}-`) },
    ]);
    await store(lab, jsonSection([await store(lab, randomBytes(2_000_000))]));
    await lab.raw.objects.put('uploads/0-never-recorded', Buffer.from('x'));
    await lab.pass(7);
    expect(await filesOf(lab.raw)).toHaveLength(2);
    const young = await store(lab, Buffer.from('just written'));
    await lab.pass(2);
    const used = [inner, `${inner}.1`, `${inner}.2`, outer, `${outer}.1`, inBytes];
    expect(await blocksOf(lab)).toEqual([...blocks, ...used, young].sort());
    expect(await filesOf(lab.raw)).toEqual(files);
    expect(await viewOf(lab)).toEqual(before);
  });

  it('spares the old blocks that an upload brings back into use, at whichever step', async () => {
    const lab = await open();
    const casesOf = (at) => ({ [`case${at}`]: ['fail', `message ${at}`] });
    const steps = range(1, 14);
    for (const at of steps) await lab.remove((await lab.upload(result(at, casesOf(at), [`M${at}`]))).id);
    await lab.pass(0.01);
    const garbage = await store(lab, Buffer.from('garbage'));
    lab.clock.offset += 9 * DAY_MS;
    const services = createServices(lab.services);
    let collection = await beginCollection(services, rootsOf(services));
    for (const at of steps) {
      collection = await continueCollection(services, rootsOf(services), collection, 0);
      await lab.upload(result(at, casesOf(at), [`M${at}`]));
    }
    await continueCollection(services, rootsOf(services), collection, Infinity);
    expect(await blocksOf(lab)).not.toContain(garbage);
    await lab.runAlerts();
    for (const at of steps) {
      expect(await lab.list(`/tests/M${at}/breakages`)).toMatchObject([
        { case: `C#case${at}`, message: `message ${at}` },
      ]);
    }
  });

  it('ends over several jobs when each has little time', async () => {
    const lab = await open();
    await lab.upload(result(1, BAD));
    await lab.pass(0);
    const [before, files] = [await viewOf(lab), await filesOf(lab.raw)];
    const garbage = await store(lab, Buffer.from('garbage'));
    lab.clock.offset += 9 * DAY_MS;
    const isSlow = (query) => ['TestRun', 'Test', 'TestCaseRun'].includes(query?.kind) && !query.orderBy;
    lab.hooks.before = (_, query) => void (isSlow(query) && (lab.clock.offset += 30_000));
    const slices = [];
    for (let count; (count = (await lab.runAlerts()).keepUp) > 0;) slices.push(count);
    // The first job outlasts a project's turn, and takes another.
    expect(slices).toEqual([2, 1, 1]);
    expect(await blocksOf(lab)).not.toContain(garbage);
    expect([await viewOf(lab), await filesOf(lab.raw)]).toEqual([before, files]);
  });

  it('spares a block that a writer has chosen to reuse, or stores again during the sweep', async () => {
    const lab = await open();
    await lab.pass(0);
    const [stale, reused] = [Buffer.from('stale'), Buffer.from('reused')];
    const ids = [await store(lab, stale)];
    lab.clock.offset += 2 * DAY_MS;
    ids.push(await store(lab, reused));
    lab.clock.offset += 7 * DAY_MS - 60_000;
    await store(lab, reused);
    lab.clock.offset += 3600_000;
    let isRewritten = false;
    const entities = Object.assign(Object.create(lab.raw.entities), {
      transact: (work) =>
        lab.raw.entities.transact(async (transaction) => {
          const answer = await work(transaction);
          // The sweep has found one old block, and has yet to commit.
          if (answer === 1 && !isRewritten) isRewritten = Boolean(await store(lab, stale));
          return answer;
        }),
    });
    await createAlertJob({ ...lab.services, entities })();
    expect(isRewritten).toBe(true);
    expect(await blocksOf(lab)).toEqual(ids.sort());
  });

  it('deletes the children of a run that was never committed, and a later ingest writes them again', async () => {
    const lab = await open();
    const body = report({ files: range(1, 60).map((at) => file(`f${at}.c`, [1])) });
    let transactions = 0;
    lab.hooks.before = (method) => method === 'transact' && ++transactions > 1 && Promise.reject(new Error('died'));
    await expect(lab.postReport(body)).rejects.toThrow('died');
    lab.hooks.before = undefined;
    await lab.runAlerts();
    expect(await census(lab.raw)).toMatchObject({ Coverage: 60 });
    await lab.pass(2);
    expect(await census(lab.raw)).not.toHaveProperty('Coverage');
    await lab.drain();
    expect(await census(lab.raw)).toMatchObject({ Coverage: 60, TestRun: 1 });
  });
});

it('makes 7 calls in an idle job at 5,000 modules, with retention on', async () => {
  const { services, datastore } = await openCloud({ VTS_KEEP_POSTSUBMIT_DAYS: '30' });
  const lab = await labOver(services);
  // Clear of 07:00 UTC, when the day's work begins.
  lab.clock.offset = DAY_MS * 1.5 - (Date.now() % DAY_MS);
  await services.entities.put(range(1, 5000).map((at) => newTestEntity(`M${at}`)));
  await lab.runAlerts();
  for (const minutes of [2, 30, 600]) {
    lab.clock.offset += minutes * 60_000;
    datastore.takeUsage();
    await lab.runAlerts();
    expect(datastore.takeUsage()).toMatchObject({ calls: 7, reads: 7, writes: 0 });
  }
});
