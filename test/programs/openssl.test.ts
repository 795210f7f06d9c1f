import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../testing/until';
import { send, signIn } from '../access/calls';
import { runCli, serve } from '../support/cli';
import { scratchFolder } from '../support/scratch';

function writeCertificate(folder) {
  const [cert, key] = [join(folder, 'lab.crt'), join(folder, 'lab.key')];
  const request = 'req -x509 -nodes -newkey rsa:2048 -subj /CN=lab -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key], { stdio: 'ignore' });
  return { args: ['--tls-cert', cert, '--tls-key', key], ca: readFileSync(cert) };
}

it('serves HTTPS, and takes a renewed certificate on SIGHUP', async () => {
  const folder = scratchFolder();
  const { args, ca } = writeCertificate(folder);
  const server = await serve({ args, environment: { VTS_REQUIRE_SIGN_IN: 'true' } });
  const token = (await runCli(['token', 'create', 'Lab', '--data', server.data])).stdout.trim();
  expect((await signIn(server, token, { origin: server.url }, { ca })).setCookie).toContain('Secure');

  const renewed = writeCertificate(folder);
  process.kill(server.pid, 'SIGHUP');
  await until(() => server.output.stdout.includes('certificate renewed'), 'the renewal');
  expect((await send(server, 'GET', '/api/v1/health', { ca: renewed.ca })).status).toBe(200);
  await expect(serve({ args: args.slice(0, 2) })).rejects.toThrow('needs both');
  await expect(serve({ args: [...args.slice(0, 3), args[1]] })).rejects.toThrow('Cannot use the certificate');
});
