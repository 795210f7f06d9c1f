import { statfsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { migrateFolder } from '../../cli/migrate';
import { exportLab, importLab } from '../../cli/transfer/cloud';
import { createAlertJob } from '../../functions/alert';
import { MIGRATIONS } from '../../functions/migrations';
import { onlyWhenReady } from '../../shared/features/uploads';
import { FORMAT_VERSION } from '../../shared/platform/format-version';
import { getFormat, withFormatCheck } from '../../shared/storage/format';
import { forEachBatch, rewriteEach } from '../../shared/storage/migration';
import { embeddedServices } from '../support/lab';
import { scratchFolder } from '../support/scratch';
import { sized } from '../support/size';
import { labOver, openCloud } from '../upkeep/support';
import { buildXml, copyOfFixture } from './story';
import { contentsOf, dyingAtRandom, untilItSurvives } from './support';

const NOW = Date.UTC(2030, 0);
const quietly = { say: () => {} };

/** The real steps, and then two of which the first would undo the second if it were repeated after it. */
const WITH_TRIAL_STEPS = {
  ...MIGRATIONS,
  2: [
    ...MIGRATIONS[2],
    rewriteEach('copy runs', { name: 'TestRun' }, ({ document }) => [
      { key: ['Trial', document.id + document.module], document: { stage: 1 } },
    ]),
    forEachBatch(
      'finish copies',
      { name: 'Trial' },
      (batch, { entities }) => entities.put(batch.map(({ key }) => ({ key, document: { stage: 2 } }))),
      2,
    ),
  ],
};

const oldFolder = () => embeddedServices({}, copyOfFixture(1));

async function oldCloud() {
  const { services } = await openCloud();
  await importLab(copyOfFixture(1), services);
  return services;
}

describe.each([
  {
    name: 'one machine',
    seeds: sized(4, 12),
    open: oldFolder,
    migrate: (ports) => migrateFolder(ports, ports.folder, { ...quietly, migrations: WITH_TRIAL_STEPS }),
  },
  {
    name: 'Google Cloud',
    seeds: sized(1, 2),
    open: oldCloud,
    // With its time already up, a job does one batch. The last would go on to the job's own steps.
    async migrate(ports) {
      do await createAlertJob(withFormatCheck(ports), WITH_TRIAL_STEPS)(0);
      while ((await getFormat(ports.entities)).migration);
    },
  },
])('on $name', ({ seeds, open, migrate }) => {
  it('a migration that is killed at random points ends as one that was not', async () => {
    const whole = await open();
    await migrate({ ...whole, now: () => NOW });
    const expected = await contentsOf(whole);
    expect(expected.Trial.length).toBeGreaterThan(5);
    expect(await getFormat(whole.entities)).toEqual({ version: FORMAT_VERSION });

    let kills = 0;
    for (let seed = 1; seed <= seeds; seed++) {
      const ports = await open();
      const start = dyingAtRandom(ports, seed, 8);
      kills += await untilItSurvives(ports, () => migrate({ ...start(), now: () => NOW }));
      expect(await contentsOf(ports)).toEqual(expected);
    }
    expect(kills).toBeGreaterThanOrEqual(seeds);
  });
});

describe('a data folder', () => {
  it('keeps older releases out from before the first step, and shows progress', async () => {
    const [ports, lines, seen] = [oldFolder(), [], []];
    const step = forEachBatch('look', { name: 'Upload' }, async () => seen.push(ports.header.version()));
    await migrateFolder(ports, ports.folder, { migrations: { 2: [step] }, say: (line) => lines.push(line) });
    expect(seen).toEqual([FORMAT_VERSION]);
    expect(lines).toEqual([
      expect.stringContaining('to format version'),
      expect.stringMatching(/1 of 1, look: \d+ done/),
    ]);
  });

  it('is left as it is when its disk lacks the room', async () => {
    const ports = oldFolder();
    const { bavail, bsize } = statfsSync(ports.folder);
    // A hole takes no room, and SQLite never reads past its last page.
    truncateSync(join(ports.folder, 'vts.sqlite'), 2 * bavail * bsize);
    await expect(migrateFolder(ports, ports.folder, quietly)).rejects.toThrow(/needs [\d,]+ MB of free space/);
    expect([ports.header.version(), await getFormat(ports.entities)]).toEqual([1, undefined]);
  });

  it('is refused when no migration starts from its version', async () => {
    const ports = oldFolder();
    await expect(migrateFolder(ports, ports.folder, { migrations: {} })).rejects.toThrow(
      'cannot migrate format version 1',
    );
    expect(ports.header.version()).toBe(1);
  });
});

describe('Google Cloud', () => {
  it('gets the version of an imported folder, and gives it to an export', async () => {
    const [cloud, folder] = [await oldCloud(), join(scratchFolder(), 'copy')];
    expect(await getFormat(cloud.entities)).toEqual({ version: 1 });
    await exportLab(cloud, folder);
    expect(embeddedServices({}, folder).header.version()).toBe(1);
  });

  it('migrates an old folder that is imported while its functions are warm', async () => {
    const { services } = await openCloud();
    const clock = { offset: 0 };
    const lab = await labOver(withFormatCheck({ ...services, now: () => Date.now() + clock.offset }));
    await lab.runAlerts();
    await importLab(copyOfFixture(1), services);
    clock.offset = 60_000;
    await lab.runAlerts();
    await lab.upload(gzipSync(buildXml(1)));
    expect(await lab.list('/tests/Story/runs')).toHaveLength(3);
  });

  it('accepts uploads during a migration, says why it answers nothing else, and reads them afterwards', async () => {
    const cloud = await oldCloud();
    const lab = await labOver(withFormatCheck(cloud));
    const id = await lab.send(buildXml(4));
    expect((await fetch(`${lab.url}/api/datastore`, { method: 'POST', body: 'EgNaAU0=' })).ok).toBe(true);
    expect(await getFormat(cloud.entities)).toMatchObject({ version: FORMAT_VERSION, migration: { from: 1 } });
    for (const message of lab.published.splice(0)) await onlyWhenReady(lab.services, lab.ingest).deliver(message);
    expect(await lab.get(`/uploads/${id}`)).toMatchObject({ status: 'queued' });
    await expect(lab.list('/tests')).rejects.toThrow('503 The stored data is being migrated');
    await expect(exportLab(cloud, join(scratchFolder(), 'copy'))).rejects.toThrow('is being migrated');

    await lab.runAlerts();
    await lab.drain();
    expect(await lab.get(`/uploads/${id}`)).toMatchObject({ status: 'ingested' });
    expect(await lab.list('/tests/Story/runs')).toHaveLength(4);
  });
});
