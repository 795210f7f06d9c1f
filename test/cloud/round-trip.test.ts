// The built functions from end to end, through nothing but their addresses, so that Google's emulators can take the
// stand-ins' place: npm run test:emulators
import { deploy } from '../../testing/cloud/deployment';
import { EMULATORS } from '../../testing/stand-ins';
import { startIap, startRunFront } from '../../testing/stand-ins/front-end';
import { startSmtp } from '../notifications/support';
import { doctor, expectNoTrace } from '../support/doctor';
import { afterTests } from '../support/scratch';
import { tradefedXml } from '../support/tradefed';

let lab, smtp, iap, url;
beforeAll(async () => {
  smtp = await startSmtp();
  const alertEnvironment = { VTS_SMTP_URL: smtp.url, VTS_MAIL_TO: 'lab@example.com', VTS_NOTIFY_QUIET_MINUTES: '0' };
  lab = await deploy({ environment: EMULATORS, alertEnvironment });
  afterTests(lab.stop);
  iap = await startIap(lab.functions.query.url);
  afterTests(iap.stop);
  const front = await startRunFront((await lab.start('upload', { VTS_PUBLIC_URL: iap.url })).url);
  afterTests(front.stop);
  url = front.url;
});

it('passes every check of doctor, which leaves nothing behind', async () => {
  const { code, findings } = await doctor(url, '--token', lab.token, '--mail-to', 'me@example.com');
  expect(Object.values(findings).filter(({ status }) => status !== 'ok')).toEqual([]);
  expect([code, Object.keys(findings).length]).toEqual([0, 9]);
  expect(smtp.mails).toMatchObject([{ recipients: ['me@example.com'] }]);
  await expectNoTrace(lab.cloud.services, lab.api);
});

it("has doctor tell the dashboard's address from the public one", async () => {
  expect((await doctor(iap.url, '--token', lab.token)).findings).toEqual({
    Address: {
      status: 'failed',
      detail: expect.stringContaining('IAP'),
      advice: expect.stringContaining('public_url'),
    },
  });
});

it('has doctor name the permission when the bucket refuses a signed upload', async () => {
  lab.cloud.storage.faults.failNext('PUT', 403, { times: 1000 });
  const { code, findings } = await doctor(url, '--token', lab.token).finally(() => lab.cloud.storage.faults.clear());
  expect(findings['Signed upload']).toMatchObject({
    status: 'failed',
    advice: expect.stringContaining('Token Creator'),
  });
  expect(code).toBe(1);
});

it('takes uploads at once to a breakage and its mail, and a deletion takes the breakage back', async () => {
  const { api } = lab;
  const upload = (build, result) => api.upload(tradefedXml({ build, modules: [{ name: 'M', cases: { a: result } }] }));
  const [, , failing] = await Promise.all([upload('1', 'pass'), upload('2', 'pass'), upload('3', 'fail')]);
  await api.runAlerts();
  expect(await api.list('/tests/M/breakages')).toMatchObject([{ lastPassedBuild: '2', firstFailedBuild: '3' }]);
  expect(smtp.to('lab@example.com').at(-1).text).toContain('C#a');

  await api.call('DELETE', `/uploads/${failing.id}`);
  await api.runAlerts();
  expect(await api.list('/tests')).toMatchObject([{ name: 'M', passCount: 1, failCount: 0 }]);
});
