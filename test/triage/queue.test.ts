import { bearer, tokenFor } from '../access/calls';
import { many } from '../breakages/story';
import { clientOf } from '../../testing/client';
import { PUBLIC_URL, startMailLab, startReceiver } from '../notifications/support';
import { serveApi, startLab } from '../support/lab';
import { ABIS, draftFor, report, rowOf } from './support';

const [NO_FRAME, SILENT, DARK] = ['No frame', 'No sound', 'Too dark'].map((message) => ['fail', message]);
const RULES = [
  { module: 'C*', owner: 'Imaging' },
  { module: 'Camera', case: '*#audio*', owner: 'Audio' },
];
const FAILURES = { Camera: { a: NO_FRAME, b: NO_FRAME, audio: SILENT }, Codec: { c: NO_FRAME }, Light: { d: DARK } };

it('is a queue of clusters, by owner, state, product, size and age', async () => {
  const lab = await startLab();
  await report(lab, 1, { Light: FAILURES.Light }, { product: 'egret' });
  await report(lab, 2, { Camera: FAILURES.Camera, Codec: FAILURES.Codec }, { abis: ABIS });
  await lab.call('PUT', '/owners', { rules: RULES });
  const reasons = async (query, client = lab) => (await client.list('/triage', query)).map(({ reason }) => reason);

  expect((await lab.list('/triage'))[0]).toMatchObject({
    reason: 'No frame',
    cases: 3,
    count: 6,
    owners: ['Imaging'],
    modules: [{ module: 'Camera', cases: 2 }, { module: 'Codec' }],
  });
  const owners = (await lab.list('/tests/Camera/breakages', { abi: ABIS[0] })).map(({ owner }) => owner);
  expect(owners).toEqual(['Imaging', 'Audio', 'Imaging']);
  expect(await reasons({ owner: 'Audio' })).toEqual(['No sound']);
  expect(await reasons({ whose: 'unowned' })).toEqual(['Too dark']);
  expect(await reasons({ product: 'egret' })).toEqual(['Too dark']);
  expect(await reasons({ minCases: 2 })).toEqual(['No frame']);
  expect(await reasons({ order: 'oldest' })).toEqual(['Too dark', 'No frame', 'No sound']);
  const days = (Date.now() - Date.parse((await rowOf(lab, 'C#d')).since)) / 86_400_000;
  expect(await reasons({ minDays: days - 0.5 })).toEqual(['Too dark']);

  await lab.call('POST', '/known-issues', {
    ...(await draftFor(lab, 'C#d')),
    waiver: true,
    link: 'https://bugs.example/1',
  });
  expect(await reasons({ state: 'waived' })).toEqual(['Too dark']);

  await lab.call('PUT', '/owners/Audio/addresses', { addresses: ['Lead@example.com'] });
  const lead = clientOf(
    (await serveApi(lab.services, true)).url,
    bearer((await tokenFor(lab, 'triager', { email: 'lead@example.com' })).token),
  );
  const clusters = [(await rowOf(lab, 'C#a')).id];
  await lead.call('POST', '/assignments', { clusters, owner: 'lead@example.com' });
  await lead.call('PUT', '/owners', await lead.get('/owners'));
  expect(await reasons({ whose: 'mine' }, lead)).toEqual(['No frame', 'No sound']);
  await lead.call('POST', '/assignments', { clusters, owner: null });
  expect(await reasons({ whose: 'mine' }, lead)).toEqual(['No sound']);
});

it('has every failure of a module with too many for a brief', async () => {
  const lab = await startLab();
  await report(lab, 1, { Camera: { ...many(250, NO_FRAME), zaudio: NO_FRAME } }, { abis: ABIS });
  expect(await lab.list('/triage')).toMatchObject([{ cases: 251, count: 502, unownedCases: 251 }]);
  await lab.call('PUT', '/owners', { rules: [{ module: '*', case: '*audio', owner: 'Audio' }] });
  expect(await lab.list('/triage', { owner: 'Audio' })).toMatchObject([{ cases: 1, example: { case: 'C#zaudio' } }]);
});

it('tells each owner of its own cases alone, once for both ABIs', async () => {
  const [lab, receiver] = await Promise.all([startMailLab(), startReceiver()]);
  await lab.call('PUT', '/owners', { rules: RULES });
  await lab.call('PUT', '/owners/Imaging/addresses', { addresses: ['imaging@example.com', 'left@example.com'] });
  await lab.call('DELETE', `/tokens/${(await tokenFor(lab, 'viewer', { email: 'left@example.com' })).id}`);
  await lab.call('POST', '/webhooks', { type: 'slack', name: 'Audio', url: receiver.url, owner: 'Audio' });
  await report(lab, 1, FAILURES, { abis: ABIS });

  const [{ subject, text }] = lab.smtp.to('imaging@example.com');
  expect(subject).toBe('2 modules: 3 cases broken (build 1)');
  expect(text.match(/Broken: .*/g)).toEqual(['Broken: C#a', 'Broken: C#b', 'Broken: C#c']);
  expect(text).toContain(ABIS.join(', '));
  expect(text).toContain(`${PUBLIC_URL}/triage?state=new&owner=Imaging`);
  expect(lab.smtp.to('left@example.com')).toEqual([]);
  expect(receiver.requests.map(({ body }) => [...new Set(body.match(/C#\w+/g))])).toEqual([['C#audio']]);
});
