import { importLab } from '../../cli/transfer/cloud';
import { createAlertJob } from '../../functions/alert';
import { rebuild } from '../../shared/features/uploads';
import { withFormatCheck } from '../../shared/storage/format';
import { createServices } from '../../shared/storage/services';
import { modulePath } from '../../testing/client';
import { file, jittered, point, range, report } from '../measurements/reports';
import { runCli } from '../support/cli';
import { embeddedServices } from '../support/lab';
import { entitiesOf, labOver, labs, openCloud, result, viewOf } from '../upkeep/support';
import { copyOfFixture } from './story';
import { dyingAtRandom, untilItSurvives } from './support';

const BAD = { a: ['fail', 'it broke'], b: 'pass' };
const rebuildOver = (ports) => rebuild(createServices(ports), () => {});

/** With what people entered, what they were told, and every run's cases. */
async function everythingOf(lab) {
  const view = await viewOf(lab);
  for (const list of ['notifications', 'known-issues', 'favorites']) view[list] = await lab.list(`/${list}`);
  for (const { name } of view.tests) {
    for (const { id } of view[`${name} runs`]) view[id + name] = await lab.list(`${modulePath(name)}/runs/${id}/cases`);
  }
  view.uploads = (await lab.list('/uploads')).map(({ finishedAt, ...upload }) => upload);
  return view;
}

async function fill(lab) {
  await lab.call('POST', '/known-issues', { module: 'N', case: 'C#a', note: 'Antenna' });
  await lab.upload(result(1, { a: 'pass', b: 'pass' }, ['M', 'N']));
  await lab.call('PUT', '/favorites/M', {});
  for (const build of [2, 3]) await lab.upload(result(build, BAD, ['M', 'N']));
  await lab.upload('<testsuite');
  await lab.runAlerts();
  const view = await everythingOf(lab);
  expect(view.notifications.length).toBeGreaterThan(0);
  return view;
}

describe.each(labs)('a rebuild on $name', ({ open }) => {
  it('mends what was derived, keeps what was entered, and tells nothing again, however often it is killed', async () => {
    const lab = await open();
    const before = await fill(lab);
    const { entities } = lab.raw;
    const blocks = await entitiesOf(lab.raw, 'TestCaseRun');
    await entities.put(blocks.map((block) => ({ ...block, bytes: Buffer.from('damaged') })));
    for (const kind of ['PlanPart', 'Build', 'DeviceInfo'])
      await entities.delete(await entities.queryKeys({ kind, limit: 99 }));

    const start = dyingAtRandom(lab.services, 1, 30);
    expect(await untilItSurvives(lab.raw, () => rebuildOver(start()))).toBeGreaterThan(1);
    const fresh = await labOver(lab.raw);
    expect(await fresh.runAlerts()).toMatchObject({ updateModules: 2 });
    expect(await everythingOf(fresh)).toEqual(before);
    expect(await entitiesOf(lab.raw, 'Rebuild')).toEqual([]);
  });
});

describe('a rebuild', () => {
  it('keeps the state that expired runs left', async () => {
    const lab = await labOver(embeddedServices({ VTS_KEEP_POSTSUBMIT_DAYS: '10' }));
    await fill(lab);
    await lab.pass(8);
    await lab.upload(result(4, BAD, ['M', 'N']));
    await lab.pass(4);
    const before = await everythingOf(lab);
    expect(before['M runs']).toHaveLength(1);
    expect(before['M breakages']).toMatchObject([{ lastPassedBuild: '1', firstFailedBuild: '2' }]);
    await rebuildOver(lab.services);
    await lab.runAlerts();
    expect(await everythingOf(lab)).toEqual(before);
  });

  it('neither tells again nor takes back a regression or a fall in coverage', async () => {
    const lab = await labOver(embeddedServices());
    for (const build of range(1, 23)) {
      const points = [point({ values: [jittered(build > 20 ? 2000 : 1000, build)] })];
      await lab.postReport(report({ build, points, files: [file('a.c', [1, build < 23 ? 1 : 0])] }));
    }
    await lab.runAlerts();
    const before = await everythingOf(lab);
    expect(before.notifications.map(({ kind }) => kind).sort()).toEqual(['coverage', 'performance']);
    await rebuildOver(lab.services);
    await lab.runAlerts();
    expect(await everythingOf(lab)).toEqual(before);
  });

  it('goes on where it broke off', async () => {
    const lab = await labOver(embeddedServices());
    for (let build = 1; build <= 40; build++) await lab.upload(result(build, BAD));
    let reads = 0;
    const objects = Object.create(lab.raw.objects, {
      stat: { value: (name) => (++reads === 36 ? Promise.reject(new Error('killed')) : lab.raw.objects.stat(name)) },
    });
    // Time enough passes in each batch for its progress to be saved.
    const ports = { ...lab.services, objects, now: () => Date.now() + reads * 1000 };
    expect(await untilItSurvives(lab.raw, () => rebuildOver(ports))).toBe(1);
    expect(reads).toBeLessThanOrEqual(48);
  });

  it('leaves an upload as it was if its file is gone or is now refused, and says so', async () => {
    const lab = await labOver(embeddedServices());
    const before = await fill(lab);
    const [gone, refused] = (await entitiesOf(lab.raw, 'Upload'))
      .map(({ document }) => document)
      .filter(({ runs }) => runs);
    for (const { object } of [gone, refused]) await lab.raw.objects.delete(object);
    await lab.raw.objects.put(refused.object, Buffer.alloc(refused.bytes, 'x'));
    expect(await rebuildOver(lab.services)).toEqual({
      [gone.id]: 'Its raw file is missing.',
      [refused.id]: expect.any(String),
    });
    await lab.runAlerts();
    expect(await everythingOf(lab)).toEqual(before);
  });

  it('is a command for Google Cloud too, once the deployment has migrated its data', async () => {
    const { services, environment } = await openCloud();
    await importLab(copyOfFixture(1), services);
    const run = () => runCli(['rebuild', '--project', environment.GOOGLE_CLOUD_PROJECT], environment);
    expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('has an older format') });
    await createAlertJob(withFormatCheck(services))();
    expect(await run()).toMatchObject({ code: 0, stderr: expect.stringContaining('The runs are rebuilt') });
  });

  it('is a command, which migrates an old folder first and shows its progress', async () => {
    const { code, stderr } = await runCli(['rebuild', '--data', copyOfFixture(1)]);
    expect(stderr).toMatch(
      /^Migrating .*Rebuilding: step 1 of 2, read the uploads again: \d+ done.*The runs are rebuilt/s,
    );
    expect(code).toBe(0);
  });
});
