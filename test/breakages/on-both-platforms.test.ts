import { startCloud } from '../../testing/stand-ins';
import { MINUTE, startSmtp } from '../notifications/support';
import { startLab } from '../support/lab';
import { afterTests } from '../support/scratch';
import { many, startOfBuild, storyOf } from './story';

async function onLegacyDatastore(services) {
  const cloud = await startCloud({ legacy: true });
  afterTests(() => cloud.stop());
  return { ...services, entities: cloud.services.entities };
}

it.each([
  ['one machine', undefined],
  ['a legacy Datastore', onLegacyDatastore],
])('tells, withdraws, silences and mails alike on %s', async (_, adapt) => {
  const smtp = await startSmtp();
  const lab = await startLab({ adapt, environment: { VTS_SMTP_URL: smtp.url, VTS_MAIL_TO: 'lab@example.com' } });
  const story = storyOf(lab, 'Light');
  async function subjectsAfterWaiting() {
    for (const minutes of [1, 11]) {
      lab.clock.offset += minutes * MINUTE;
      await lab.runAlerts();
    }
    return smtp.mails.splice(0).map(({ subject }) => subject);
  }
  const rest = (outcome) => many(600, outcome);

  await story.upload(1, { a: 'pass', known: 'pass', ...rest('pass') });
  const issue = await lab.call('POST', '/known-issues', { case: 'C#known' });
  await story.run(4, { a: 'fail', known: 'fail', ...rest('fail') });
  expect(await story.notifications()).toMatchObject([{ brokenTotal: 601 }]);

  await story.upload(4, { a: 'fail', known: 'fail', ...rest('pass') }, { hour: 1, history: [startOfBuild(4)] });
  await story.upload(2, { a: 'pass', known: 'fail' });
  await Promise.all([lab.runAlerts(), lab.runAlerts()]);
  expect(await story.notifications()).toMatchObject([{ broken: [{ case: 'C#a' }], brokenTotal: 1 }]);
  expect(await story.ranges()).toEqual(['a 2..4', 'known 1..2']);
  expect(await lab.list('/tests')).toMatchObject([{ passCount: 600, failCount: 2, knownCount: 1 }]);
  expect(await lab.list('/clusters')).toMatchObject([{ count: 2 }]);
  expect(await subjectsAfterWaiting()).toEqual(['Light: 1 case broken (build 4)']);

  expect(await story.run(5, { a: 'pass', known: 'pass' }, { done: false })).toEqual(['fixed a', 'lab-fault']);
  expect(await lab.get(`/known-issues/${issue.id}`)).toMatchObject({ status: 'fixed' });
  expect(await subjectsAfterWaiting()).toEqual([expect.stringMatching(/fixed.*lab fault|lab fault.*fixed/)]);

  lab.clock.offset += 10 * 24 * 60 * MINUTE;
  expect(await story.news()).toEqual(['quiet']);
  expect(await subjectsAfterWaiting()).toEqual([expect.stringContaining('quiet')]);
});
