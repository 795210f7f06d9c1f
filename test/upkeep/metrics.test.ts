import { startReceiver } from '../notifications/support';
import { createIngest } from '../../shared/features/uploads/ingest';
import { Contention } from '../../shared/platform/faults';
import { serve } from '../support/cli';
import { labOver, labs, result } from './support';

async function metricsOf(lab) {
  const response = await lab.request('/metrics');
  expect(response.headers.get('content-type')).toMatch(/^text\/plain;.*version=0\.0\.4/);
  const text = await response.text();
  expect(text).toMatch(/^(# HELP (\w+) .+\n# TYPE \2 (gauge|counter)\n\2 [\d.]+\n)+$/);
  return Object.fromEntries([...text.matchAll(/^vts_(\w+) (.+)$/gm)].map(([, name, value]) => [name, Number(value)]));
}

describe.each(labs)('metrics on $name', ({ open }) => {
  it('follow an upload from the queue to its notification', async () => {
    const lab = await open();
    expect(new Set(Object.values(await metricsOf(lab)))).toEqual(new Set([0]));
    // The receiver is down, so the message stays pending.
    const receiver = await startReceiver();
    receiver.answer = (response) => response.writeHead(503).end();
    await lab.call('POST', '/webhooks', { name: 'chat', type: 'slack', url: receiver.url });
    const afterAnHour = () => ((lab.clock.offset += 3600_000), metricsOf(lab));
    const anHour = expect.closeTo(3600, -3);
    for (const build of [1, 2]) await lab.send(result(build, { a: build === 1 ? 'pass' : 'fail' }));
    expect(await afterAnHour()).toMatchObject({ queued_uploads: 2, queue_age_seconds: anHour, pending_runs: 0 });
    await lab.drain();
    expect(await afterAnHour()).toMatchObject({ queued_uploads: 0, pending_runs: 2, alert_lag_seconds: anHour });
    await lab.runAlerts();
    expect(await afterAnHour()).toMatchObject({
      alert_lag_seconds: 0,
      waiting_notifications: 1,
      undelivered_age_seconds: anHour,
    });
    await lab.runAlerts();
    expect(await metricsOf(lab)).toMatchObject({ waiting_notifications: 0, undelivered_messages: 1 });
  });

  it('count what happened in another instance, once', async () => {
    const lab = await open();
    const other = await labOver(lab.raw);
    let attempts = 0;
    other.hooks.before = (method) => method === 'transact' && ++attempts <= 2 && Promise.reject(new Contention('busy'));
    const [bad, stuck] = [await lab.send('<Result'), await lab.send(result(1, { a: 'pass' }))];
    const ingest = createIngest(other.services);
    await Promise.all([ingest.deliver({ uploadId: bad }), ingest.deliver({ uploadId: bad })]);
    await ingest.deadLetter({ uploadId: stuck });
    other.clock.offset += 1000;
    await ingest.deadLetter({ uploadId: stuck });
    const metrics = await metricsOf(lab);
    expect(metrics).toMatchObject({ uploads_rejected_total: 1, uploads_set_aside_total: 1 });
    expect(metrics.contention_retries_total).toBeGreaterThanOrEqual(2);
  });
});

it("counts a worker's rejections, across a restart", async () => {
  const server = await serve();
  await server.upload('<Result');
  while ((await metricsOf(server)).uploads_rejected_total === 0);
  await server.stop();
  expect(await metricsOf(await serve({ data: server.data }))).toMatchObject({ uploads_rejected_total: 1 });
});
