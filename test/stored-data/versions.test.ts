import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { buildXml, FIXTURES } from './story';

const VERSIONS = readdirSync(FIXTURES);

describe.each(VERSIONS)('a data folder of format version %s', (version) => {
  async function open() {
    const data = scratchFolder();
    cpSync(join(FIXTURES, version, 'data'), data, { recursive: true });
    return serve({ data });
  }

  it('gives the answers that it gave when it was written', async () => {
    const server = await open();
    const answers = Object.entries(JSON.parse(readFileSync(join(FIXTURES, version, 'answers.json'), 'utf8')));
    expect(answers.length).toBeGreaterThan(50);
    for (const [path, answer] of answers) expect([path, await server.call('GET', path)]).toMatchObject([path, answer]);
  });

  it('knows its uploads and runs again, and still has their raw files', async () => {
    const server = await open();
    const before = await server.list('/uploads');
    const { id } = await server.upload(buildXml(1));
    expect(await (await server.request(`/uploads/${id}/raw`)).text()).toBe(buildXml(1));
    await server.call('POST', `/uploads/${id}/ingest`);
    expect(await server.outcome(id)).toMatchObject({ status: 'ingested' });
    expect(await server.list('/uploads')).toHaveLength(before.length);
    expect(await server.list('/tests/Story/runs')).toHaveLength(3);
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
