import { existsSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { jest } from '@jest/globals';
import { exportLab, importLab } from '../../cli/transfer/cloud';
import { copyDataFolder } from '../../cli/transfer/folders';
import { createIngest } from '../../shared/features/uploads/ingest';
import { FileObjects } from '../../shared/platform/embedded/objects';
import { FORMAT_VERSION } from '../../shared/platform/format-version';
import { FORMAT_KEY, getFormat, withFormatCheck } from '../../shared/storage/format';
import { file, point, range, report } from '../measurements/reports';
import { runCli, serve } from '../support/cli';
import { embeddedServices } from '../support/lab';
import { scratchFolder } from '../support/scratch';
import { entitiesOf, filesOf, labOver, openCloud, result, viewOf } from '../upkeep/support';

const newFolder = () => join(scratchFolder(), 'copy');
const BAD = { a: ['fail', 'it broke'], b: 'pass' };

async function contentsOf(services) {
  const contents = {};
  for (const kind of await services.entities.kinds()) {
    if (kind === 'Format') continue;
    contents[kind] = (await entitiesOf(services, kind)).map(({ key, indexed, document, bytes }) =>
      JSON.stringify([key, Object.entries(indexed ?? {}).sort(), document, bytes?.toString('hex')]),
    );
  }
  for (const name of await filesOf(services))
    contents[name] = (await buffer(services.objects.read(name))).toString('hex');
  return contents;
}

async function filledLab() {
  const lab = await labOver(embeddedServices());
  await lab.upload(result(1, BAD, ['M', '__init__', 'ü/𝒳']));
  await lab.postReport(
    report({ points: [point({ values: [1] })], files: range(1, 250).map((at) => file(`${at}.c`, [1])) }),
  );
  await lab.call('PUT', '/favorites/M', {});
  await lab.call('POST', '/known-issues', { module: 'M', case: 'C#a', note: 'Known' });
  await lab.call('POST', '/tokens', { name: 'host' });
  await lab.raw.entities.put([{ key: ['Novelty', 'a'], indexed: { none: [], n: 1 }, bytes: Buffer.from([0, 255]) }]);
  await lab.runAlerts();
  return { lab, folder: lab.raw.folder, queued: await lab.send(result(2, BAD)) };
}

describe('backup and restore', () => {
  it('bring back every upload that was accepted before a backup made under load', async () => {
    const server = await serve({ args: ['--alert-every', '0.2'] });
    const accepted = [];
    for (const build of range(1, 5)) accepted.push(await server.send(result(build, BAD)));
    const [backup, data] = [newFolder(), newFolder()];
    let outcome;
    const copying = runCli(['backup', backup, '--data', server.data]).then((ended) => (outcome = ended));
    for (let build = 6; !outcome && build < 60; build++) {
      const id = await server.send(result(build, BAD));
      if (build % 3 === 0) await server.call('DELETE', `/uploads/${id}`);
    }
    expect(await copying).toMatchObject({ code: 0, stderr: expect.stringContaining('Copied the lab') });
    await server.stop();
    expect(readdirSync(backup).sort()).toEqual(['objects', 'vts.sqlite']);
    expect(statSync(backup).mode & 0o077).toBe(0);

    expect(await runCli(['restore', backup, '--data', data])).toMatchObject({ code: 0 });
    const restored = await serve({ data });
    const uploads = await restored.list('/uploads');
    expect(uploads.map(({ id }) => id)).toEqual(expect.arrayContaining(accepted));
    for (const { id } of uploads) {
      expect(await restored.outcome(id)).toMatchObject({ status: 'ingested' });
      expect(await (await restored.request(`/uploads/${id}/raw`)).text()).toContain('<Result');
    }
    await restored.runAlerts();
    expect(await restored.list('/tests/M/breakages')).toMatchObject([{ firstFailedBuild: '1' }]);
  });

  it('succeed however often an upload is deleted between the snapshot and the copy of its file', async () => {
    const lab = await labOver(embeddedServices());
    const kept = await lab.send(result(1, BAD));
    const { list } = FileObjects.prototype;
    let [fleeting, build] = [undefined, 1];
    const listing = jest.spyOn(FileObjects.prototype, 'list').mockImplementation(async function* (prefix) {
      if (!this.root.startsWith(lab.raw.folder)) return yield* list.call(this, prefix);
      if (fleeting) await lab.remove(fleeting);
      yield* list.call(this, prefix);
      fleeting = ++build < 8 && (await lab.send(result(build, BAD)));
    });
    const copied = await copyDataFolder(lab.raw.folder, newFolder()).finally(() => listing.mockRestore());
    expect(copied).toEqual({ uploadCount: 1, queued: [kept], withoutFile: [] });
    expect(build).toBeGreaterThan(7);
  });

  it("bring back hosts' reports, small and large, with their raw files", async () => {
    const lab = await labOver(embeddedServices());
    for (const count of [1, 5000])
      await lab.postReport(report({ files: range(1, count).map((at) => file(`${at}.c`, [1])) }));
    const backup = newFolder();
    expect(await runCli(['backup', backup, '--data', lab.raw.folder])).toMatchObject({ code: 0 });
    expect(readdirSync(join(backup, 'objects/uploads'))).toHaveLength(1);
    const restored = await serve({ data: backup });
    const uploads = await restored.list('/uploads');
    expect(uploads).toHaveLength(2);
    for (const { id, bytes } of uploads) {
      expect((await (await restored.request(`/uploads/${id}/raw`)).arrayBuffer()).byteLength).toBe(bytes);
    }
  });

  it('overwrite nothing, and pass off no damaged or unfinished copy as whole', async () => {
    const { folder } = await filledLab();
    const [backup, occupied] = [newFolder(), scratchFolder()];
    const refusal = (text) => ({
      code: 1,
      stderr: expect.stringMatching(new RegExp(`^vts-dashboard: .*${text}.*\n$`)),
    });
    writeFileSync(join(occupied, 'notes.txt'), '');
    expect(await runCli(['backup', occupied, '--data', folder])).toMatchObject(refusal('is not empty'));
    expect(await runCli(['backup', backup, '--data', occupied])).toMatchObject(refusal('is not a data folder'));
    expect(existsSync(backup)).toBe(false);
    await runCli(['backup', backup, '--data', folder]);

    const unfinished = newFolder();
    rmSync(join(backup, 'objects/uploads'), { recursive: true });
    expect(await runCli(['restore', backup, '--data', unfinished])).toMatchObject(refusal('lacks the raw files of 2'));
    expect(await runCli(['restore', unfinished, '--data', newFolder()])).toMatchObject(refusal('unfinished copy'));
    await expect(serve({ data: unfinished })).rejects.toThrow('unfinished copy');
    truncateSync(join(backup, 'vts.sqlite'), 20_480);
    expect(await runCli(['restore', backup, '--data', newFolder()])).toMatchObject(refusal('malformed'));
  });
});

describe('import and export', () => {
  it('move a whole lab to Google Cloud and back, where its queued upload is ingested', async () => {
    const { lab, folder, queued } = await filledLab();
    const cloud = await openCloud();
    const [original, back] = [await contentsOf(lab.raw), newFolder()];
    expect(Object.keys(original)).toEqual(expect.arrayContaining(['UserFavorite', 'KnownIssue', 'ApiToken']));
    const deliveries = [];
    await cloud.subscribe({ deliver: async (message) => void deliveries.push(message) });
    expect(await runCli(['import', folder], cloud.environment)).toMatchObject({ code: 0 });
    expect(await contentsOf(cloud.services)).toEqual(original);
    expect(await viewOf(await labOver(cloud.services))).toEqual(await viewOf(lab));
    await cloud.pubsub.drained();
    expect(deliveries).toEqual([{ uploadId: queued }]);
    await expect(importLab(folder, cloud.services)).rejects.toThrow('already holds results');

    expect(await runCli(['export', back], cloud.environment)).toMatchObject({ code: 0 });
    expect(await contentsOf(embeddedServices({}, back))).toEqual(original);
    expect(await (await serve({ data: back })).outcome(queued)).toMatchObject({ status: 'ingested' });
  });

  it('serve nothing of an import that broke off, and finish it when it is run again', async () => {
    const { lab, folder } = await filledLab();
    const { services } = await openCloud();
    const dying = await labOver(services);
    dying.hooks.before = (method, list) =>
      method === 'put' && list[0].key[0] === 'Upload' && Promise.reject(new Error('died'));
    await expect(importLab(folder, dying.services)).rejects.toThrow('died');
    const deployed = await labOver(withFormatCheck(services));
    await expect(deployed.list('/tests')).rejects.toThrow('503 An import into the database has not ended');
    await expect(exportLab(services, newFolder())).rejects.toThrow('has not ended');
    await importLab(folder, services);
    expect(await viewOf(deployed)).toEqual(await viewOf(lab));
  });

  it('export what changed meanwhile too, and refuse a lab that never stands still', async () => {
    const { folder, queued } = await filledLab();
    const { services } = await openCloud();
    await importLab(folder, services);
    const [busy, writer] = [await labOver(services), await labOver(services)];
    busy.hooks.before = async (_, query) => {
      if (query?.kind !== 'PendingRun' && query?.kind !== 'Upload') return;
      busy.hooks.before = undefined;
      await createIngest(services).deliver({ uploadId: queued });
      await writer.call('DELETE', '/favorites/M');
      await writer.upload(result(3, BAD));
      await writer.runAlerts();
    };
    const copy = newFolder();
    await exportLab(busy.services, copy);
    expect(await contentsOf(embeddedServices({}, copy))).toEqual(await contentsOf(services));

    let build = 4;
    busy.hooks.before = (method) => method === 'kinds' && writer.send(result(build++, BAD));
    const unfinished = newFolder();
    await expect(exportLab(busy.services, unfinished)).rejects.toThrow('kept changing');
    expect(() => embeddedServices({}, unfinished)).toThrow('unfinished copy');
  });

  it('leave a served folder alone', async () => {
    const [server, { services }] = [await serve(), await openCloud()];
    await expect(importLab(server.data, services)).rejects.toThrow('is serving');
  });
});

it('records the format version on Google Cloud, and refuses data of a later one', async () => {
  const { services } = await openCloud();
  await (await labOver(withFormatCheck(services))).list('/tests');
  expect(await getFormat(services.entities)).toEqual({ version: FORMAT_VERSION, isOriginal: true });
  await services.entities.put([{ key: FORMAT_KEY, document: { version: 99 } }]);
  await expect((await labOver(withFormatCheck(services))).list('/tests')).rejects.toThrow('has format version 99');
});
