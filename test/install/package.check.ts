// Installs from the registry and may compile SQLite, so it takes minutes: npm run test:install
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../../testing/chromium';
import { clientOf } from '../../testing/client';
import { startCloud } from '../../testing/stand-ins';
import { afterTests, scratchFolder } from '../support/scratch';
import { tradefedXml } from '../support/tradefed';

const TIMEOUT_MS = 30 * 60_000;
/** Without the variables through which `npm run` would lend the checkout's own project and programs. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local)/.test(name)),
  ),
  PATH: process.env.PATH.replace(/[^:]*node_modules\/\.bin:/g, ''),
};

async function run(cwd, program, ...args) {
  return (await promisify(execFile)(program, args, { cwd, env })).stdout;
}

async function tarball() {
  const folder = scratchFolder(tmpdir());
  await run('.', 'npm', 'pack', '--pack-destination', folder);
  return join(folder, readdirSync(folder)[0]);
}

async function serveWithNpx(cwd) {
  const child = spawn('npx', ['--no', 'vts-dashboard', 'serve', '--port', '0'], { cwd, env, detached: true });
  const closed = once(child, 'close');
  afterTests(async () => {
    process.kill(-child.pid, 'SIGTERM');
    await closed;
  });
  let said = '';
  for await (const text of child.stderr.iterator({ destroyOnReturn: false })) {
    const address = /is at (\S+),/.exec((said += text));
    if (address) return clientOf(address[1]);
  }
  throw new Error(said);
}

/** Google's clients are bundled, so this shows that they find all that they need in the package. */
async function expectToCopyThroughCloud(cwd) {
  const cloud = await startCloud();
  afterTests(cloud.stop);
  const cli = (...args) =>
    promisify(execFile)('npx', ['--no', 'vts-dashboard', ...args], { cwd, env: { ...env, ...cloud.environment } });
  await cli('backup', 'backup');
  await cli('import', 'backup');
  expect((await cli('export', 'exported')).stderr).toContain('with 1 upload');
}

it.each([
  ['the tarball', tarball],
  ['a git URL', () => `git+${pathToFileURL('.')}`],
])(
  'takes an upload and serves the dashboard when installed from %s',
  async (_source, locate) => {
    const folder = scratchFolder(tmpdir());
    await run(folder, 'npm', 'install', '--engine-strict', '--no-audit', '--prefix', '.', await locate());
    const server = await serveWithNpx(folder);

    writeFileSync(
      join(folder, 'result.xml'),
      tradefedXml({ modules: [{ name: 'M', cases: { a: 'pass', b: 'fail' } }] }),
    );
    const printed = await run(folder, 'npx', '--no', 'vts-dashboard', 'upload', 'result.xml', '--url', server.url);
    expect(printed).toContain('1 run, 2 results');
    await server.runAlerts();
    expect(await server.list('/tests')).toMatchObject([{ name: 'M', passCount: 1, failCount: 1 }]);

    expect(readdirSync(join(folder, 'node_modules')).filter((name) => /google|grpc/.test(name))).toEqual([]);
    await expectToCopyThroughCloud(folder);

    const browser = await launchChromium();
    afterTests(() => browser.close());
    const page = await browser.newPage();
    await page.goto(`${server.url}/tests/M`);
    await page.getByRole('rowheader').getByText('C#b').waitFor();
  },
  TIMEOUT_MS,
);
