import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { modulePath } from '../../testing/client';
import { serve } from '../support/cli';

const FOLDER = 'test/fixtures/vts-host';
const SAMPLES = readdirSync(FOLDER).filter((name) => /^0[1-7].*\.b64$/.test(name));
const reportOf = (number) => {
  const name = SAMPLES.find((sample) => sample.startsWith(number)).replace('.b64', '.json');
  return JSON.parse(readFileSync(join(FOLDER, name), 'utf8')).test_report[0];
};

/** `post(url, path)` sends the file at `path` to the server at `url` as a host would, and returns the answer's text. */
export function checkHostSamples(post) {
  let first, server;
  const ids = [];
  const runOf = async (number) => {
    const { runs } = await server.outcome(ids[Number(number) - 1]);
    return server.get(`${modulePath(runs[0].module)}/runs/${runs[0].id}`);
  };

  beforeAll(async () => {
    first = await serve();
    for (const sample of SAMPLES) {
      ids.push(JSON.parse(await post(first.url, join(FOLDER, sample))).id);
    }
    await first.outcome(ids[0]);
    await first.stop('SIGKILL');
    server = await serve({ data: first.data });
  });

  it.each([
    ['01', { type: 'postsubmit', passCount: 2, failCount: 4, skipCount: 1 }],
    ['02', { type: 'postsubmit', passCount: 2, failCount: 0 }],
    ['03', { profilingPointCount: 3 }],
    ['04', { coverage: { lines: 9, covered: 6 }, apiCoverage: { apis: 2, covered: 1 } }],
    ['06', { type: 'presubmit', passCount: 1, failCount: 1 }],
    ['07', { type: 'local', passCount: 3, failCount: 2 }],
  ])('give sample %s its outcome, across a kill and a restart', async (number, outcome) => {
    expect(await runOf(number)).toMatchObject(outcome);
  });

  it('keep every device and link', async () => {
    const builds = reportOf('02').device_info.map((device) => ({ build: device.build_id, branch: device.build_alias }));
    expect((await runOf('02')).devices).toMatchObject(builds);
    expect((await runOf('01')).links).toHaveLength(2);
  });

  it('move the counts once the alert job has run', async () => {
    await Promise.all(ids.map(server.outcome));
    await server.runAlerts();
    // Sample 04 adds two passing cases to the module of sample 01.
    expect(await server.get(modulePath(reportOf('01').test))).toMatchObject({ passCount: 4, failCount: 4 });
  });

  it('leave their access token in no file and no log', async () => {
    const files = readdirSync(server.data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const texts = files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1'));
    const raw = Buffer.from(await (await server.request(`/uploads/${ids[0]}/raw`)).arrayBuffer());
    expect(texts.some((text) => text.includes(raw.toString('latin1', 0, 100)))).toBe(true);
    expect([...texts, first.output.stdout, server.output.stdout].join()).not.toContain('example-access-token');
  });
}
