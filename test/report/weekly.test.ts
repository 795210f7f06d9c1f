import { createAlertJob } from '../../functions/alert';
import { nextDigestMs } from '../../shared/model/schedule';
import { clientOf } from '../../testing/client';
import { bearer, tokenFor } from '../access/calls';
import { intercepted, PUBLIC_URL, startMailLab } from '../notifications/support';
import { serveApi, startLab } from '../support/lab';
import { at, send, toTime } from './support';

const ME = 'me@example.com';

async function subscribed() {
  const lab = await startMailLab({ VTS_LOCAL_EMAIL: ME });
  toTime(lab, at(6, 12));
  await lab.call('PUT', '/report/subscription', {});
  async function mailsAt(timeMs) {
    toTime(lab, timeMs);
    await Promise.all([1, 2, 3].map(() => createAlertJob(lab.services)()));
    return lab.smtp.to(ME);
  }
  return { ...lab, mailsAt };
}

it("mails last week's report once, at the lab's hour on Monday, however many jobs run", async () => {
  const lab = await subscribed();
  await lab.call('PUT', '/schedule', { zone: 'Asia/Taipei', hour: 6 });
  await send(lab, { build: 6, start: at(6, 10), modules: { '<b>Camera': { a: ['fail', 'No frame'] } } });
  await lab.runAlerts();
  expect(await lab.mailsAt(at(11, 21))).toHaveLength(0);
  const [mail, another] = await lab.mailsAt(at(11, 22));
  expect(another).toBeUndefined();
  expect(mail.subject).toMatch(/^Weekly report, 5\s?–\s?11 January 2026: 0 of 1 build ready, 1 case broken, 0 fixed$/);
  expect(mail.text).toContain(`${PUBLIC_URL}/report?from=2026-01-05&to=2026-01-11`);
  expect(mail.html).toContain('&lt;b&gt;Camera');
  expect(mail.html).not.toContain('<b>Camera');

  await lab.call('PUT', '/schedule', { zone: 'America/Los_Angeles', hour: 9 });
  expect(await lab.mailsAt(at(13, 0))).toHaveLength(1);
  expect(await lab.mailsAt(at(19, 17))).toHaveLength(2);
  await lab.call('DELETE', '/report/subscription');
  expect(await lab.mailsAt(at(27, 0))).toHaveLength(2);
});

it('skips no week when the hour moves to one that has passed', async () => {
  const lab = await subscribed();
  expect(await lab.mailsAt(at(12, 5))).toHaveLength(0);
  await lab.call('PUT', '/schedule', { zone: 'UTC', hour: 2 });
  expect(await lab.mailsAt(at(12, 5))).toHaveLength(1);
});

it('mails nobody who has lost access', async () => {
  const lab = await subscribed();
  const token = await tokenFor(lab, 'viewer', { email: 'gone@example.com' });
  await clientOf((await serveApi(lab.services, true)).url, bearer(token.token)).call('PUT', '/report/subscription', {});
  await lab.call('DELETE', `/tokens/${token.id}`);
  expect(await lab.mailsAt(at(12, 8))).toHaveLength(1);
  expect((await lab.list('/deliveries')).map(({ recipient, status }) => [recipient, status]).sort()).toEqual([
    ['gone@example.com', 'dropped'],
    [ME, 'sent'],
  ]);
});

it('says why it cannot mail someone', async () => {
  await expect((await startLab()).call('PUT', '/report/subscription', {})).rejects.toThrow('VTS_SMTP_URL');
  await expect((await startMailLab()).call('PUT', '/report/subscription', {})).rejects.toThrow('VTS_LOCAL_EMAIL');
});

it('costs an idle job no call', async () => {
  const lab = await startMailLab({ VTS_LOCAL_EMAIL: ME });
  toTime(lab, at(6, 12));
  let calls = 0;
  const entities = intercepted(lab.services.entities, (_, call) => (calls++, call()));
  const job = createAlertJob({ ...lab.services, entities });
  const idleCalls = async () => (await job(), (calls = 0), await job(), calls);
  const before = await idleCalls();
  await lab.call('PUT', '/report/subscription', {});
  await lab.call('PUT', '/schedule', { zone: 'Asia/Taipei', hour: 6 });
  expect(await idleCalls()).toBe(before);
});

it("writes the digest at the lab's hour", async () => {
  const lab = await startLab();
  toTime(lab, at(6, 12));
  await lab.call('PUT', '/schedule', { zone: 'Asia/Taipei', hour: 6 });
  for (let build = 1; build <= 24; build++) {
    const time = (build > 16 ? 200 : 100) + (build % 3);
    const benchmarks = [
      { name: 'BM_a', run_type: 'iteration', iterations: 9, real_time: time, cpu_time: time, time_unit: 'ns' },
    ];
    const context = { date: new Date(at(1, build)).toISOString(), num_cpus: 1 };
    await lab.upload(JSON.stringify({ context, benchmarks }), { module: 'Speed', build });
  }
  async function digestsAt(timeMs) {
    toTime(lab, timeMs);
    await lab.runAlerts();
    return (await lab.list('/notifications', { kind: 'performance-digest' })).map(({ day }) => day);
  }
  expect(await digestsAt(at(6, 12))).toEqual([]);
  expect(await digestsAt(at(6, 21))).toEqual([]);
  expect(await digestsAt(at(6, 22))).toEqual(['2026-01-07']);
  const { performance } = await lab.get('/report');
  expect(performance.items).toMatchObject([{ point: 'BM_a', direction: 'regression' }, { point: 'BM_a (cpu_time)' }]);
});

it.each([
  ['skip it', '2026-03-28T12:00Z', '2026-03-29T01:00:00.000Z'],
  ['have moved', '2026-03-29T01:00Z', '2026-03-30T00:00:00.000Z'],
])('finds two in the morning in Berlin when the clocks %s', (_, now, due) => {
  expect(new Date(nextDigestMs({ zone: 'Europe/Berlin', hour: 2 }, Date.parse(now))).toISOString()).toBe(due);
});
