import { once } from 'node:events';
import { createServer } from 'node:http';
import { MODULE, nameOf, resultXml } from '../devices/support';
import { startLab } from '../support/lab';
import { afterTests } from '../support/scratch';

const [OLD, NEW] = ['a', 'b'].map((digit) => digit.repeat(40));
const RANGE = { base: 'build:1001', head: 'build:1005' };

const manifest = (revision, more = '') => `<?xml version="1.0" encoding="UTF-8"?>
<manifest><remote name="aosp" fetch=".."/><remote name="hub" fetch="https://github.com/example/"/><default remote="aosp" revision="main"/>
<project name="platform/art" path="art" revision="${revision}"/>
<project name="platform/bionic" path="bionic" revision="${OLD}"/>
<project name="wifi" remote="hub" revision="${OLD}"><project name="hal" remote="hub" revision="${revision}"/></project>${more}
</manifest>`;

async function labWithRange(environment) {
  const lab = await startLab({ environment });
  const base = await lab.upload(manifest(OLD, `<project name="gone" revision="${OLD}"/>`), { build: 1001 });
  await lab.upload(manifest(NEW), { build: 1005 });
  return { lab, base };
}

it('lists the changed projects, first those that a failure names, and the build to try next', async () => {
  const { lab, base } = await labWithRange();
  expect(base).toMatchObject({ status: 'ingested', projectCount: 5, runCount: 0 });
  expect(await lab.list('/changes', RANGE)).toMatchObject([
    { path: 'art', from: OLD, to: NEW },
    { path: 'gone', from: OLD, to: null },
    { path: 'wifi/hal', logUrl: `https://github.com/example/wifi/hal/compare/${OLD}...${NEW}` },
  ]);

  for (const build of [1002, 1003, 1004, 1006, 'X1003']) await lab.upload(manifest(OLD), { build });
  await lab.upload(resultXml({ serial: 'A', build: 1 }));
  const message = 'com.android.art failed in wifi/hal/scan.cpp';
  const { runs } = await lab.upload(resultXml({ serial: 'A', build: 5, failing: ['testScan'], message }));
  const query = { ...RANGE, module: MODULE, run: runs[0].id, name: nameOf('testScan') };
  expect(await lab.list('/changes', query)).toMatchObject([
    { path: 'wifi/hal', mentioned: true },
    { mentioned: false },
    {},
  ]);
  expect(await lab.get('/changes/range', query)).toMatchObject({
    untried: ['1002', '1003', '1004'],
    middle: '1003',
    command: `cts-tradefed run commandAndExit cts --abi arm64-v8a -m ${MODULE} -t '${query.name}'`,
  });
  await lab.upload(resultXml({ serial: 'A', build: 2 }));
  expect((await lab.get('/changes/range', query)).untried).toEqual(['1003', '1004']);

  await lab.call('DELETE', `/uploads/${base.id}`);
  await expect(lab.get('/changes', RANGE)).rejects.toThrow('404 The build "1001" has no manifest');
});

it('refuses a manifest that is not pinned or has no build, and takes a commit from results', async () => {
  const lab = await startLab();
  expect((await lab.upload(manifest('main'), { build: 1 })).error).toContain('"art" is not pinned');
  expect((await lab.upload(manifest(OLD))).error).toContain('parameter "build"');
  await lab.upload(resultXml({ serial: 'A', build: 1 }), { commit: OLD });
  await lab.upload(resultXml({ serial: 'A', build: 5 }), { commit: NEW });
  expect(await lab.list('/changes', RANGE)).toMatchObject([{ path: '.', from: OLD, to: NEW }]);
});

const described = { message: 'Scan less\n\nTo save power.', author: { name: 'Build bot' } };
it.each([
  [
    'gitiles',
    '',
    `/platform/art/+log/${OLD}..${NEW}?format=JSON&n=100`,
    `)]}'\n${JSON.stringify({ log: [{ commit: NEW, ...described }] })}`,
  ],
  [
    'github',
    '/repos',
    `/repos/platform/art/compare/${OLD}...${NEW}?per_page=100`,
    JSON.stringify({ total_commits: 1, commits: [{ sha: NEW, commit: described }] }),
  ],
])('lists the commits from %s', async (type, root, url, answer) => {
  const host = createServer((request, response) => response.writeHead(request.url === url ? 200 : 404).end(answer));
  await once(host.listen(0, '127.0.0.1'), 'listening');
  afterTests(() => host.close().closeAllConnections());
  const { lab } = await labWithRange({ VTS_SOURCE: `${type}:http://127.0.0.1:${host.address().port}${root}` });
  expect(await lab.get('/changes/commits', { ...RANGE, path: 'art' })).toEqual({
    commits: [{ id: NEW, subject: 'Scan less', author: 'Build bot' }],
    hasMore: false,
  });
  expect((await lab.get('/changes/commits', { ...RANGE, path: 'wifi/hal' })).unavailable).toContain('404');
});
