import { startCloud } from '../../testing/stand-ins';
import { afterTests } from '../support/scratch';
import { startLab } from '../support/lab';
import { resultXml } from './support';

it('finds a suspect device, and what changed, on Datastore', async () => {
  const cloud = await startCloud();
  afterTests(() => cloud.stop());
  const lab = await startLab({ adapt: (services) => ({ ...services, entities: cloud.services.entities }) });
  for (let build = 0; build < 10; build++) {
    const [serial, failing] = build % 2 ? ['BAD', ['testScan']] : ['ONE', []];
    await lab.upload(resultXml({ serial, build, failing }), { commit: String(build).repeat(40) });
  }
  await lab.runAlerts();
  expect(await lab.list('/devices')).toMatchObject([{ serial: 'BAD', suspect: true }, { suspect: false }]);
  const [{ module, runId: run, case: name }] = await lab.list('/device-faults');
  const range = { base: 'build:1008', head: 'build:1009', module, run, name };
  expect(await lab.list('/changes', range)).toMatchObject([{ path: '.', to: '9'.repeat(40) }]);
  expect(await lab.get('/changes/range', range)).toMatchObject({ withoutSources: [], untried: [] });
});
