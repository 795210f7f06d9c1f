import { startCloud } from '../../testing/stand-ins';
import { startMailLab } from '../notifications/support';
import { afterTests } from '../support/scratch';
import { send } from './support';

it('reports, records trends and mails on a legacy Datastore, with no further index', async () => {
  const cloud = await startCloud({ legacy: true });
  afterTests(() => cloud.stop());
  const adapt = (services) => ({ ...services, entities: cloud.services.entities });
  const lab = await startMailLab({ VTS_LOCAL_EMAIL: 'me@example.com' }, { adapt });
  await lab.call('PUT', '/report/subscription', {});
  await send(lab, { build: 1, start: Date.now() - 1000, abis: ['x86'], modules: { Camera: { a: 'fail' } } });
  await lab.runAlerts();
  expect(await lab.get('/report')).toMatchObject({ builds: { total: 1 }, changes: { broken: 1 }, open: { cases: 1 } });
  expect(await lab.list('/notifications', { build: '1' })).toHaveLength(1);
  lab.clock.offset = 7 * 24 * 3600_000;
  await lab.runAlerts();
  expect((await lab.get('/trends')).items).toMatchObject([{ failCount: 1 }]);
  expect(lab.smtp.to('me@example.com')).toHaveLength(1);
});
