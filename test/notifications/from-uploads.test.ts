import { range } from '../platform/platforms';
import { serve } from '../support/cli';
import { tradefedXml } from '../support/tradefed';
import { MINUTE, startMailLab, startSmtp } from './support';

const HOUR = 60 * MINUTE;
const FIRST_START = Date.now() - 24 * HOUR;

/** Build N starts N hours in. `attempt` puts a retry of it a little later. */
function result(build, outcome, { modules = ['Light'], attempt = 0 } = {}) {
  return tradefedXml({
    build: String(build),
    start: FIRST_START + build * HOUR + attempt * MINUTE,
    modules: modules.map((name) => ({ name, cases: { steady: 'pass', 'test[a/b]': outcome } })),
  });
}

async function startPatientLab() {
  const lab = await startMailLab({ VTS_NOTIFY_QUIET_MINUTES: undefined });
  async function report(...args) {
    await lab.upload(result(...args));
    await lab.runAlerts();
  }
  function wait(minutes) {
    lab.clock.offset += minutes * MINUTE;
    return lab.runAlerts();
  }
  return { ...lab, report, wait, subjects: () => lab.smtp.mails.map(({ subject }) => subject) };
}

describe('from uploads to mail', () => {
  it('tells of a breakage once, with its range and reason, and then of its fix', async () => {
    const lab = await startPatientLab();
    await lab.report(1, 'pass');
    await lab.report(2, ['fail', 'expected <1>']);
    expect([(await lab.list('/notifications')).length, lab.subjects()]).toEqual([1, []]);
    await lab.wait(11);
    await lab.report(3, 'fail');
    await lab.wait(11);
    await lab.report(4, 'pass');
    await lab.wait(11);
    expect(lab.subjects()).toEqual(['Light: 1 case broken (build 2)', 'Light: 1 case fixed (build 4)']);
    expect(lab.smtp.mails[0].text).toMatch(
      /Broken: C#test\[a\/b\]\n.*last passed in 1 · first failed in 2.*\n +expected <1>/,
    );
  });

  it('sends nothing when a retry of the same build passes in time', async () => {
    const lab = await startPatientLab();
    await lab.report(1, 'pass');
    await lab.report(2, 'fail');
    await lab.wait(5);
    await lab.report(2, 'pass', { attempt: 5 });
    for (const minutes of [11, 180]) await lab.wait(minutes);
    expect([lab.subjects(), await lab.list('/notifications')]).toEqual([[], []]);
  });

  it('sends one mail a person for a build that breaks 300 modules over several uploads and jobs', async () => {
    const lab = await startPatientLab();
    const modules = range(300).map((index) => `M${index}`);
    await lab.report(1, 'pass', { modules });
    for (const module of ['M0', 'M299']) await lab.subscribe('ann@example.com', module);
    for (const from of [0, 100, 200]) {
      await lab.report(2, 'fail', { modules: modules.slice(from, from + 100) });
      await lab.wait(6);
    }
    for (const minutes of [6, 180]) await lab.wait(minutes);
    expect(lab.subjects().sort()).toEqual([
      '2 modules: 2 cases broken (build 2)',
      '300 modules: 300 cases broken (build 2)',
    ]);
  });

  it('sends what was waiting when the server was killed', async () => {
    const smtp = await startSmtp();
    const environment = { VTS_SMTP_URL: smtp.url, VTS_MAIL_TO: 'lab@example.com' };
    const first = await serve({ environment });
    for (const file of [result(1, 'pass'), result(2, 'fail')]) await first.upload(file);
    await first.runAlerts();
    await first.stop('SIGKILL');
    const second = await serve({ data: first.data, environment: { ...environment, VTS_NOTIFY_QUIET_MINUTES: '0' } });
    await second.upload(result(2, 'fail', { modules: ['Other'] }));
    await second.runAlerts();
    expect(smtp.mails).toMatchObject([{ text: expect.stringContaining('Light\n  Broken: C#test[a/b]') }]);
  });
});
