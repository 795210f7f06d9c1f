import { issueToken } from '../../shared/auth/api-tokens';
import { createServices } from '../../shared/storage/services';
import { passOn } from '../../testing/stand-ins/front-end';
import { serveHttp } from '../../testing/stand-ins/http-server';
import { startSmtp } from '../notifications/support';
import { runCli, serve } from '../support/cli';
import { doctor, expectNoTrace } from '../support/doctor';
import { embeddedServices, serveApi, startLab } from '../support/lab';
import { afterTests } from '../support/scratch';
import { tradefedXml } from '../support/tradefed';

const failure = (detail, advice) => ({
  status: 'failed',
  detail: expect.stringContaining(detail),
  advice: expect.stringContaining(advice),
});

it('finds a new server on one machine sound, sends no mail unasked, and leaves nothing behind', async () => {
  const smtp = await startSmtp();
  const environment = { VTS_SMTP_URL: smtp.url, VTS_MAIL_TO: 'lab@example.com', VTS_NOTIFY_QUIET_MINUTES: '0' };
  const server = await serve({ environment });
  const { code, stdout } = await runCli(['doctor', '--url', server.url]);
  expect(stdout.match(/^(?!ok).+/gm)).toEqual([expect.stringMatching(/^unused +Signed upload/)]);
  expect([code, stdout.match(/^ok/gm).length]).toEqual([0, 8]);
  await expectNoTrace(embeddedServices(environment, server.data), server);
  expect(smtp.mails).toEqual([]);
});

it('stops at an address that does not answer, and at a token that may not do its checks', async () => {
  const gone = await serveHttp(() => {});
  await gone.stop();
  expect(await doctor(gone.url)).toEqual({ code: 1, findings: { Address: failure('ECONNREFUSED', '--url') } });

  const lab = await startLab({ isExposed: true });
  const { token } = await issueToken(createServices(lab.services), { name: 'CI', role: 'uploader' }, 'tests');
  expect((await doctor(lab.url, '--token', token)).findings).toEqual({
    Address: expect.objectContaining({ status: 'ok' }),
    'Sign-in': failure('role uploader', 'administrator'),
  });
});

it('says what to change about a proxy that rewrites paths, a job that never runs and a refused mail', async () => {
  const smtp = await startSmtp();
  smtp.refused.add('me@example.com');
  const lab = await startLab({ environment: { VTS_SMTP_URL: smtp.url } });
  await lab.upload(tradefedXml({ modules: [{ name: 'M', cases: { a: 'pass' } }] }));
  lab.clock.offset = 3600_000;
  const proxy = await serveHttp((request, response) => {
    if (request.url.startsWith('//')) return void response.writeHead(301, { location: request.url.slice(1) }).end();
    passOn(lab.url, Object.assign(request, { url: request.url.replaceAll('%2F', '/') }), response);
  });
  afterTests(proxy.stop);
  expect(await doctor(proxy.url, '--mail-to', 'me@example.com')).toMatchObject({
    code: 1,
    findings: {
      "Hosts' address": failure('301', 'dashboard_api_host_url'),
      'Module names': failure('There is no route', 'proxy_pass'),
      'Upload and queue': { status: 'ok' },
      'Alert job': failure('60 minutes', '--alert-every'),
      Mail: failure('No such mailbox', 'VTS_SMTP_URL'),
    },
  });
});

it('takes its upload back from a queue that nothing reads, and finds a mail server that is down', async () => {
  const smtp = await startSmtp();
  await smtp.stop();
  const lab = await serveApi(embeddedServices({ VTS_SMTP_URL: smtp.url }));
  expect((await doctor(lab.url, '--timeout', '0.05')).findings).toMatchObject({
    'Upload and queue': failure('still queued', 'vts-ingest'),
    Mail: failure('ECONNREFUSED', 'VTS_SMTP_URL'),
  });
  expect(await lab.list('/uploads')).toEqual([]);
});
