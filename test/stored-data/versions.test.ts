import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { runCli, serve } from '../support/cli';
import { viewOf } from '../upkeep/support';
import { buildXml, copyOfFixture, FIXTURES } from './story';

const VERSIONS = readdirSync(FIXTURES);
/** Format 1 clustered `expected 1, got 2` by its words alone. It now goes by where it was thrown. */
const GENERIC_CLUSTER = { before: '7b6526a338f4dce2', now: '5fbd8bbdd30f8367' };

describe.each(VERSIONS)('a data folder of format version %s', (version) => {
  const open = () => serve({ data: copyOfFixture(version) });

  async function expectOldAnswers(server) {
    const text = readFileSync(join(FIXTURES, version, 'answers.json'), 'utf8');
    const answers = Object.entries(JSON.parse(text.replaceAll(GENERIC_CLUSTER.before, GENERIC_CLUSTER.now)));
    expect(answers.length).toBeGreaterThan(50);
    for (const [path, answer] of answers) expect([path, await server.call('GET', path)]).toMatchObject([path, answer]);
  }

  it('gives the answers that it gave when it was written', async () => {
    await expectOldAnswers(await open());
  });

  it('finds its failures by their text', async () => {
    const hits = await (await open()).list('/search', { q: 'no signal' });
    expect(hits).toMatchObject([{ kind: 'failure', module: 'Story', name: 'C#known' }]);
  });

  it('knows its uploads and runs again, and still has their raw files', async () => {
    const server = await open();
    const before = await server.list('/uploads');
    const [runs, planRuns] = [await server.list('/tests/Story/runs'), await server.list('/plan-runs')];
    const { id } = await server.upload(buildXml(1));
    expect(await (await server.request(`/uploads/${id}/raw`)).text()).toBe(buildXml(1));
    await server.call('POST', `/uploads/${id}/ingest`);
    expect(await server.outcome(id)).toMatchObject({ status: 'ingested' });
    expect(await server.list('/uploads')).toHaveLength(before.length);
    expect(await server.list('/tests/Story/runs')).toHaveLength(3);
    await server.upload(gzipSync(buildXml(2)));
    expect([await server.list('/tests/Story/runs'), await server.list('/plan-runs')]).toEqual([runs, planRuns]);
  });

  it('keeps every ID through a rebuild beside its server, and tells nothing again', async () => {
    const server = await open();
    // Time has passed, so the first job may find modules gone quiet.
    await server.runAlerts();
    const everything = async () => ({ ...(await viewOf(server)), told: await server.list('/notifications') });
    const before = await everything();
    expect(await runCli(['rebuild', '--data', server.data])).toMatchObject({ code: 0 });
    await server.runAlerts();
    expect(await everything()).toEqual(before);
  });

  it('carries its breakages on through later builds', async () => {
    const server = await open();
    await server.upload(buildXml(4));
    await server.runAlerts();
    expect(await server.list('/tests/Story/breakages')).toMatchObject([
      { case: 'C#known', lastPassedBuild: '2', firstFailedBuild: '3' },
      { case: 'C#regressed', lastPassedBuild: '1', firstFailedBuild: '2' },
    ]);
    await server.upload(buildXml(5, { mended: true }));
    await server.runAlerts();
    expect(await server.get('/tests/Story')).toMatchObject({ passCount: 203, failCount: 0 });
  });
});
