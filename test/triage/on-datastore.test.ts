import { startCloud } from '../../testing/stand-ins';
import { startLab } from '../support/lab';
import { afterTests } from '../support/scratch';
import { draftFor, report } from './support';

it('assigns and marks a cluster on Datastore, with no further index', async () => {
  const cloud = await startCloud();
  afterTests(() => cloud.stop());
  const lab = await startLab({ adapt: (services) => ({ ...services, entities: cloud.services.entities }) });
  await report(lab, 1, { Camera: { a: 'fail' } });
  const draft = await draftFor(lab, 'C#a');
  await lab.call('POST', '/assignments', { clusters: [draft.cluster], owner: 'Imaging' });
  const { id } = await lab.call('POST', '/known-issues', draft);
  expect(await lab.call('POST', '/known-issues', draft)).toMatchObject({ id });
  expect(await lab.list('/triage')).toMatchObject([{ state: 'known', owners: ['Imaging'] }]);
});
