import { startCloud } from '../../testing/stand-ins';
import { startLab } from '../support/lab';
import { afterTests } from '../support/scratch';
import { result } from './support';

it('judges, lists and tells on a legacy Datastore, with no further index', async () => {
  const cloud = await startCloud({ legacy: true });
  afterTests(() => cloud.stop());
  const lab = await startLab({ adapt: (services) => ({ ...services, entities: cloud.services.entities }) });
  await lab.call('PUT', '/requirements', { rules: [{ product: '*', plans: [{ plan: 'cts' }] }] });
  await lab.upload(result(1, { M: { a: 'fail' } }));
  expect(await lab.list('/readiness/failures', { product: 'heron', build: 7 })).toMatchObject([{ case: 'C#a' }]);
  await lab.call('POST', '/known-issues', { module: 'M', waiver: true, link: 'https://bugs.example/1' });
  expect(await lab.list('/readiness/builds')).toMatchObject([{ build: '7', ready: true }]);
  await lab.runAlerts();
  expect(await lab.list('/notifications', { kind: 'readiness' })).toMatchObject([{ verdict: { ready: true } }]);
});
