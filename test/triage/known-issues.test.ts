import { MINUTE, startMailLab } from '../notifications/support';
import { startLab } from '../support/lab';
import { startOfBuild } from '../breakages/story';
import { ABIS, brokenCases, draftFor, report, rowOf } from './support';

const NO_FRAME = ['fail', 'No frame after 20 ms'];
const statusOf = async (lab, { id }) => (await lab.get(`/known-issues/${id}`)).status;

it('shows at once, counts what it covers, ignores stray spaces, and is not made twice', async () => {
  const lab = await startLab();
  await report(lab, 1, { Camera: { a: NO_FRAME, b: NO_FRAME, c: ['fail', 'Too dark'] } }, { abis: ABIS });
  const draft = { module: ' Camera ', reason: 'No  frame after * ms \n' };
  expect(await lab.call('POST', '/known-issues/preview', draft)).toMatchObject({ count: 4, cases: 2 });
  expect(await lab.call('POST', '/known-issues/preview', { module: 'Camer' })).toMatchObject({ count: 0, items: [] });
  const { id } = await lab.call('POST', '/known-issues', draft);
  await lab.call('POST', '/known-issues', draft);
  expect(await lab.list('/known-issues')).toMatchObject([{ id }]);
  const before = await lab.list('/triage');
  expect(before).toMatchObject([{ state: 'known', cases: 2, knownIssues: [{ id }] }, { state: 'new' }]);
  await lab.runAlerts();
  expect(await lab.list('/triage')).toEqual(before);
  expect(await lab.list('/known-issue-counts')).toEqual([{ id, count: 4, cases: 2 }]);
});

it('keeps a failure out of a mail that has not gone, until the issue is deleted', async () => {
  const lab = await startMailLab({ VTS_NOTIFY_QUIET_MINUTES: '10' });
  async function mailed() {
    await lab.runAlerts();
    lab.clock.offset += 11 * MINUTE;
    await lab.runAlerts();
    return lab.smtp.mails.splice(0).flatMap(({ text }) => text.match(/Broken: .*/g) ?? []);
  }
  await report(lab, 1, { Camera: { a: NO_FRAME, b: ['fail', 'Too dark'] } });
  const { id } = await lab.call('POST', '/known-issues', await draftFor(lab, 'C#a'));
  expect(await mailed()).toEqual(['Broken: C#b']);
  await lab.call('DELETE', `/known-issues/${id}`);
  expect(await mailed()).toEqual(['Broken: C#a']);
});

it('changes only what is edited, and keeps who changed what', async () => {
  const lab = await startLab();
  const expiresAt = new Date(Date.now() + MINUTE).toISOString();
  const { id } = await lab.call('POST', '/known-issues', { module: 'A', case: 'b', note: 'old', expiresAt });
  const edit = (fields) => lab.call('PATCH', `/known-issues/${id}`, fields);
  lab.clock.offset += 2 * MINUTE;
  expect(await edit({ note: 'new' })).toMatchObject({ status: 'expired', expiresAt, module: 'A', case: 'b' });
  expect(await edit({ case: null })).toMatchObject({
    note: 'new',
    history: [
      { by: 'Local administrator', action: 'edited', fields: [{ field: 'note', from: 'old', to: 'new' }] },
      { fields: [{ field: 'case', from: 'b' }] },
    ],
  });
  await expect(edit({ module: null })).rejects.toThrow('would silence every failure');
  await expect(edit({ waiver: true })).rejects.toThrow('address of the bug');
});

it.each([
  ['before', 0],
  ['after', 1],
])('is fixed by a clean pass that follows a pass on retry, if recorded %s the failure', async (_, failedBuilds) => {
  const lab = await startLab();
  await report(lab, 1, { Camera: { a: failedBuilds ? NO_FRAME : 'pass' } });
  const issue = await lab.call('POST', '/known-issues', { module: 'Camera' });
  await report(lab, 2, { Camera: { a: NO_FRAME } });
  await report(lab, 3, { Camera: { a: NO_FRAME } });
  await report(lab, 3, { Camera: { a: 'pass' } }, { start: startOfBuild(3) + MINUTE });
  expect(await statusOf(lab, issue)).toBe('active');
  await report(lab, 4, { Camera: { a: 'pass' } });
  expect(await statusOf(lab, issue)).toBe('fixed');
});

it('covers a failure that has come back once it is reopened, and ends again with its fix', async () => {
  const lab = await startLab();
  await report(lab, 1, { Camera: { a: NO_FRAME } });
  const issue = await lab.call('POST', '/known-issues', await draftFor(lab, 'C#a'));
  await report(lab, 2, { Camera: { a: 'pass' } });
  await report(lab, 3, { Camera: { a: NO_FRAME } });
  expect(await brokenCases(lab, '3')).toEqual(['C#a']);
  const { history } = await lab.call('POST', `/known-issues/${issue.id}/reopen`);
  expect(history).toMatchObject([{ action: 'fixed' }, { action: 'reopened' }]);
  expect(await rowOf(lab, 'C#a')).toMatchObject({ state: 'known' });
  await report(lab, 4, { Camera: { a: NO_FRAME } });
  expect(await rowOf(lab, 'C#a')).toMatchObject({ state: 'known' });
  await report(lab, 5, { Camera: { a: 'pass' } });
  expect(await statusOf(lab, issue)).toBe('fixed');
});
