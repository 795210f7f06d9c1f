import fc from 'fast-check';
import { deliverNotifications } from '../../shared/features/notifications/step';
import { listDue } from '../../shared/features/notifications/store/outbox';
import { webhookEntity } from '../../shared/features/notifications/store/webhook';
import { createServices } from '../../shared/storage/services';
import { TransientFault } from '../../shared/platform/faults';
import { startCloud } from '../../testing/stand-ins';
import { range } from '../platform/platforms';
import { embeddedServices } from '../support/lab';
import { afterTests } from '../support/scratch';
import { tradefedXml } from '../support/tradefed';
import { breakage, intercepted, MINUTE, outboxOf, startMailLab, startReceiver, startSmtp } from './support';

const passing = (name, build = '2') => tradefedXml({ build, modules: [{ name, cases: { a: 'pass' } }] });
const startPatientLab = () => startMailLab({ VTS_NOTIFY_QUIET_MINUTES: undefined });

describe('waiting for a quiet build', () => {
  it('starts again at any new run of the build, passing or not, and ignores other builds', async () => {
    const lab = await startPatientLab();
    await lab.tell(breakage('A'));
    expect(await lab.deliverAfter(0)).toBe(0);
    await lab.upload(passing('B'));
    expect(await lab.deliverAfter(8)).toBe(0);
    await lab.upload(passing('C', '3'));
    expect(await lab.deliverAfter(8)).toBe(0);
    expect(await lab.deliverAfter(2)).toBe(1);
  });

  it('groups the notifications that come meanwhile', async () => {
    const lab = await startPatientLab();
    for (const module of ['A', 'B', 'C']) {
      await lab.tell(breakage(module));
      await lab.deliverAfter(0);
      await lab.deliverAfter(7);
    }
    await lab.deliverAfter(3);
    expect(lab.smtp.mails).toMatchObject([{ subject: '3 modules: 3 cases broken (build 2)' }]);
  });

  it('ends after two hours', async () => {
    const lab = await startPatientLab();
    await lab.tell(breakage('A'));
    const sent = [];
    for (const index of range(15)) {
      await lab.upload(passing(`M${index}`));
      sent.push(await lab.deliverAfter(8));
    }
    expect(sent).toEqual([...Array(14).fill(0), 1]);
  });
});

describe('delivery', () => {
  it('makes one call when there is nothing to do', async () => {
    const lab = await startMailLab();
    await lab.tell(breakage('A'));
    await lab.deliverAfter();
    const calls = [];
    const entities = intercepted(lab.services.entities, (method, call) => (calls.push(method), call()));
    await deliverNotifications({ ...lab.services, entities }, Infinity);
    expect(calls).toEqual(['querySorted']);
  });

  it('leaves its work for the next job once the deadline has passed', async () => {
    const lab = await startMailLab();
    await lab.tell(breakage('A'));
    const deadline = lab.services.now() + MINUTE;
    const entities = intercepted(lab.services.entities, (_, call) => ((lab.clock.offset += 2 * MINUTE), call()));
    expect(await deliverNotifications({ ...lab.services, entities }, deadline)).toBe(0);
    expect(await lab.deliverAfter()).toBe(1);
  });

  it('outlasts a mail server that is down, backing off, while chat goes out', async () => {
    const [lab, chat] = [await startMailLab(), await startReceiver()];
    await lab.call('POST', '/webhooks', { type: 'slack', name: 'chat', url: chat.url });
    await lab.smtp.stop();
    await lab.tell(breakage('A'));
    for (const minutes of [0, 1, 1, 1, 1, 1]) await lab.deliverAfter(minutes);
    const mailDelivery = async () => (await lab.list('/deliveries')).find(({ channel }) => channel === 'mail');
    expect(await mailDelivery()).toMatchObject({
      status: 'pending',
      attempts: 3,
      error: expect.stringContaining('ECONNREFUSED'),
    });
    await lab.smtp.start();
    for (const minutes of [5, 60]) await lab.deliverAfter(minutes);
    expect([lab.smtp.mails.length, chat.requests.length]).toEqual([1, 1]);
    expect(await mailDelivery()).toMatchObject({ status: 'sent', attempts: 4 });
  });

  it('retries a refused address alone, gives up after three days, and forgets after a week', async () => {
    const lab = await startMailLab();
    for (const index of range(8)) await lab.subscribe(`p${index}@example.com`, 'A');
    lab.smtp.refused.add('lab@example.com');
    await lab.tell(breakage('A'));
    expect(await lab.deliverAfter()).toBe(8);
    expect(await lab.deliverAfter(3 * 24 * 60 + 1)).toBe(0);
    expect((await lab.list('/deliveries', { limit: 4 })).filter(({ status }) => status !== 'sent')).toMatchObject([
      {
        recipient: 'lab@example.com',
        status: 'failed',
        attempts: 2,
        error: expect.stringContaining('No such mailbox'),
      },
    ]);
    await lab.deliverAfter(7 * 24 * 60);
    expect(await lab.list('/deliveries')).toEqual([]);
  });

  it('sends the mail of a sender that died after claiming it, once its lease has expired', async () => {
    const lab = await startMailLab();
    await lab.smtp.stop();
    await lab.tell(breakage('A'));
    await lab.deliverAfter();
    await lab.smtp.start();
    lab.clock.offset += MINUTE;
    await new Promise((died) => {
      const entities = intercepted(lab.services.entities, async (method, call) => {
        const answer = await call();
        return method === 'transact' ? new Promise(() => died()) : answer;
      });
      void deliverNotifications({ ...lab.services, entities }, Infinity);
    });
    expect([await lab.deliverAfter(1), await lab.deliverAfter(1), await lab.deliverAfter(60)]).toEqual([0, 1, 0]);
    expect(lab.smtp.mails).toHaveLength(1);
  });

  it.each([
    ['one machine', async () => embeddedServices()],
    [
      'a legacy Datastore',
      async () => {
        const cloud = await startCloud({ legacy: true });
        afterTests(cloud.stop);
        return cloud.services;
      },
    ],
  ])('sends one message for 60 modules while three jobs run at once on %s', async (_, open) => {
    const [smtp, opened, clock] = [await startSmtp(), await open(), { offset: 0 }];
    const settings = { ...opened.settings, VTS_SMTP_URL: smtp.url, VTS_MAIL_TO: ['lab@example.com'] };
    const outbox = outboxOf(createServices({ ...opened, settings, now: () => Date.now() + clock.offset }), clock);
    await outbox.tell(...range(60).map((index) => breakage(`M${index}`)));
    for (const minutes of [0, 11, 11]) await Promise.all([minutes, 0, 0].map(outbox.deliverAfter));
    expect(smtp.mails).toMatchObject([{ subject: '60 modules: 60 cases broken (build 2)' }]);
  });

  it('loses nothing, and repeats only under the same message ID, wherever jobs die or calls fail', async () => {
    const mishaps = fc.array(fc.record({ at: fc.nat(28), applied: fc.boolean(), dies: fc.boolean() }), {
      maxLength: 5,
    });
    const property = fc.asyncProperty(mishaps, async (plan) => {
      const [services, receiver] = [embeddedServices({ VTS_NOTIFY_QUIET_MINUTES: '0' }), await startReceiver()];
      const webhook = {
        id: 'w',
        type: 'json',
        name: 'w',
        url: receiver.url,
        modules: [],
        enabled: true,
        createdAt: '',
      };
      await services.entities.put([webhookEntity(webhook)]);
      const outbox = outboxOf(services, services.clock);
      const modules = range(30).map((index) => `M${index}`);
      await outbox.tell(...modules.map((module, index) => breakage(module, ['C#a'], String(index % 2))));
      for (const { at, applied, dies } of plan) {
        let calls = 0;
        const entities = intercepted(services.entities, async (_, call) => {
          const index = calls++;
          if (index < at || (index > at && !dies)) return call();
          if (applied && index === at) await call();
          throw dies ? new Error('dead') : new TransientFault('away');
        });
        await deliverNotifications({ ...services, entities }, Infinity).catch(() => {});
        services.clock.offset += 6 * MINUTE;
      }
      for (const minutes of [30, 30]) await outbox.deliverAfter(minutes);
      const byId = new Map(receiver.requests.map(({ headers, json }) => [headers['webhook-id'], json.notifications]));
      expect(
        [...byId.values()]
          .flat()
          .map(({ module }) => module)
          .sort(),
      ).toEqual(modules.sort());
      expect(await listDue(services.entities, services.now() + 180 * MINUTE)).toEqual([]);
    });
    await fc.assert(property, { seed: 5, numRuns: 80 });
  });
});
