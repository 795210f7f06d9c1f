import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clientOf } from '../../testing/client';
import { runCli, serve } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { bearer, listTests, postReport, signIn } from './calls';
import { startGoogle } from './google';

const SIGN_IN = { VTS_REQUIRE_SIGN_IN: 'true' };

async function createToken(...args) {
  const { code, stdout } = await runCli(['token', 'create', ...args]);
  expect(code).toBe(0);
  return stdout.trim();
}

it('takes the first token from the data folder, and further ones from the server', async () => {
  const server = await serve({ environment: SIGN_IN });
  const first = await createToken('Lab', '--role', 'administrator', '--data', server.data);
  expect(server.output.stderr).toContain('vts-dashboard token create');
  const remote = ['--url', server.url, '--token', first];
  const second = await createToken('host-07', '--expires-in-days', '30', ...remote);
  const { stdout } = await runCli(['token', 'list', ...remote]);
  expect(stdout).toMatch(/^ID .*\n\w+ +administrator .* never +Lab\n\w+ +uploader .*host-07\n$/);

  expect((await listTests(server, bearer(second))).status).toBe(200);
  expect(await runCli(['token', 'revoke', second, '--data', server.data])).toMatchObject({ code: 0 });
  expect((await listTests(server, bearer(second))).status).toBe(401);
});

it('says so when a folder holds no data, instead of listing no tokens', async () => {
  const answer = await runCli(['token', 'list', '--data', scratchFolder()]);
  expect(answer).toMatchObject({ code: 1, stderr: expect.stringContaining('is not a data folder') });
});

it('requires sign-in on loopback when its public address shows that a proxy is in front', async () => {
  const server = await serve({ environment: { VTS_PUBLIC_URL: 'https://vts.example.com' } });
  expect((await listTests(server)).status).toBe(401);
});

it('requires sign-in beyond loopback, and warns of plain HTTP', async () => {
  const server = await serve({ args: ['--host', '0.0.0.0'] });
  expect((await listTests({ url: server.url.replace('0.0.0.0', '127.0.0.1') })).status).toBe(401);
  await server.stop();
  expect(server.output.stderr).toContain('plain HTTP');
});

it('lets no credential, accepted or refused, reach the log or the data folder', async () => {
  const google = await startGoogle();
  const environment = { ...google.environment, VTS_IAP_AUDIENCE: '', VTS_LOG_LEVEL: 'debug' };
  const server = await serve({ environment });
  const first = await createToken('Lab', '--role', 'administrator', '--data', server.data);
  const admin = clientOf(server.url, bearer(first));
  const { token: second } = await admin.call('POST', '/tokens', { name: 'host-07' });
  const accepted = [second, google.accessToken(), await google.idToken({ email: 'admin@example.com' })];
  const refused = [
    `${first.slice(0, -64)}${'ab'.repeat(32)}`,
    google.accessToken('99'),
    'ya29.never-issued-by-anyone',
    'ya29.with\na-line-break-in-the-middle',
    await google.idToken({ email: 'admin@example.com', aud: 'other' }),
  ];
  for (const [seed, token] of accepted.entries()) {
    google.outage.push(...(seed > 0 ? [503] : []));
    expect(await admin.outcome((await postReport(server, token, seed)).json.id)).toMatchObject({ status: 'ingested' });
  }
  for (const token of refused) expect([401, 403]).toContain((await postReport(server, token)).status);
  const { cookie } = await signIn(server, first);
  await signIn(server, refused[0]);
  await server.stop();

  const files = readdirSync(server.data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join();
  const kept = stored + server.output.stdout + server.output.stderr;
  expect(stored).toContain('host-07');
  expect(server.output.stdout).toContain('request refused');
  expect([first, cookie, ...accepted, ...refused].filter((secret) => kept.includes(secret.slice(-20)))).toEqual([]);
});
