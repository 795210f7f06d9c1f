import { readBacklog } from '../../shared/features/notifications';
import { breakage, MINUTE, startMailLab, startReceiver } from './support';

async function startHookLab(environment = {}) {
  const [lab, receiver] = [await startMailLab({ VTS_SMTP_URL: undefined, ...environment }), await startReceiver()];
  const secret = 'a plain secret of some length';
  const { id } = await lab.call('POST', '/webhooks', { type: 'json', name: 'team', url: receiver.url, secret });
  const answer = (status) => (receiver.answer = (response) => response.writeHead(status).end());
  return { ...lab, receiver, answer, path: `/webhooks/${id}` };
}

it('lists test calls, and does not retry them', async () => {
  const lab = await startHookLab();
  await lab.call('POST', `${lab.path}/test`);
  lab.answer(404);
  lab.clock.offset += 1000;
  await lab.call('POST', `${lab.path}/test`);
  await lab.deliverAfter(5);
  expect(await lab.list('/deliveries')).toMatchObject([
    { subject: 'Test message', status: 'failed', error: expect.stringContaining('404') },
    { subject: 'Test message', status: 'sent', recipient: 'team' },
  ]);
  expect(lab.receiver.requests).toHaveLength(2);
});

it('lists what waits for the quiet period, with its time', async () => {
  const lab = await startHookLab({ VTS_NOTIFY_QUIET_MINUTES: '10' });
  await lab.tell(breakage('A'), breakage('B'));
  await lab.deliverAfter();
  const { items, waiting } = await lab.get('/deliveries');
  expect([items, waiting]).toMatchObject([[], [{ status: 'waiting', recipient: 'team' }]]);
  expect((Date.parse(waiting[0].dueAt) - lab.services.now()) / MINUTE).toBeCloseTo(10, 0);
  await lab.deliverAfter(11);
  expect(await lab.get('/deliveries')).toMatchObject({ items: [{ subject: waiting[0].subject }], waiting: [] });
});

it('keeps each different error after a message has gone', async () => {
  const lab = await startHookLab();
  await lab.tell(breakage('A'));
  for (const status of [503, 503, 404, 200]) {
    lab.answer(status);
    await lab.deliverAfter(30);
  }
  const failures = ['503', '404'].map((status) => ({ error: expect.stringContaining(status) }));
  expect(await lab.list('/deliveries')).toMatchObject([{ status: 'sent', attempts: 4, failures }]);
});

it('holds what was decided before a pause, however long that lasts, and nothing after', async () => {
  const lab = await startHookLab();
  lab.answer(503);
  await lab.tell(breakage('Pending'));
  await lab.deliverAfter();
  await lab.tell(breakage('Waiting'));
  await lab.call('PATCH', lab.path, { enabled: false });
  lab.answer(200);
  lab.clock.offset += 1000;
  await lab.tell(breakage('Later'));
  for (const minutes of [2, 10 * 24 * 60]) expect(await lab.deliverAfter(minutes)).toBe(0);
  expect(await lab.list('/deliveries')).toMatchObject([0, 1].map((attempts) => ({ status: 'held', attempts })));
  expect((await readBacklog(lab.services)).unsentMs).toEqual([]);

  await lab.call('PATCH', lab.path, { enabled: true });
  expect(await lab.deliverAfter()).toBe(2);
  const modules = lab.receiver.requests.map(({ json }) => json.notifications.map(({ module }) => module));
  expect(modules).toEqual([['Pending'], ['Pending'], ['Waiting']]);
});

it('tries a pending message at once under its ID, and sends a finished one again under a new ID', async () => {
  const lab = await startHookLab();
  lab.answer(503);
  await lab.tell(breakage('A'));
  await lab.deliverAfter();
  lab.answer(200);
  const [{ id }] = await lab.list('/deliveries');
  expect(await lab.call('POST', `/deliveries/${id}/resend`)).toMatchObject({ id, status: 'sent', attempts: 2 });
  const copy = await lab.call('POST', `/deliveries/${id}/resend`);
  expect(copy).toMatchObject({ status: 'sent', attempts: 1, failures: [] });
  expect(copy.id).not.toBe(id);
  expect(lab.receiver.requests.map(({ headers }) => headers['webhook-id'])).toEqual([id, id, copy.id]);
  expect(new Set(lab.receiver.requests.map(({ body }) => body)).size).toBe(1);
  await expect(lab.call('POST', '/deliveries/none/resend')).rejects.toThrow('404');
});
