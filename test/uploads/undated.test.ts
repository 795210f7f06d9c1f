import { startLab } from '../support/lab';

const junit = (body, time = '') => `<testsuite name="S" ${time}><testcase name="a">${body}</testcase></testsuite>`;
const [FAILS, PASSES] = [junit('<failure message="no"/>'), junit('')];

it('takes a file without times or a build for new if another came between, and never twice in a row', async () => {
  const lab = await startLab();
  const [ids, failCounts] = [[], []];
  for (const file of [FAILS, FAILS, PASSES, FAILS, FAILS, PASSES, PASSES, FAILS]) {
    ids.push((await lab.upload(file, { module: 'M' })).id);
    await lab.upload(junit(`<system-out>${ids.length}</system-out>`), { module: 'Other' });
    await lab.runAlerts();
    failCounts.push((await lab.get('/tests/M')).failCount);
  }
  expect(failCounts).toEqual([1, 1, 0, 1, 1, 0, 0, 1]);
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 3, 3, 5, 5, 7]);
  expect(await lab.list('/tests/M/runs')).toHaveLength(5);
});

it.each([
  ['a build', FAILS, { build: '7' }],
  ['a time', junit('', 'timestamp="2026-01-01T00:00:00Z"'), {}],
])('knows a file with %s again, whatever came between', async (_, file, query) => {
  const lab = await startLab();
  const { id } = await lab.upload(file, { module: 'M', ...query });
  await lab.upload(PASSES, { module: 'M' });
  expect(await lab.send(file, { module: 'M', ...query })).toBe(id);
});

it.each([
  ['without times', '', [0, 0, 2, 3, 3]],
  ['with a time', 'timestamp="2026-01-01T00:00:00Z"', [0, 0, 2, 0, 0]],
])('tells the same of a file %s while its first copy is queued', async (_, time, expected) => {
  const lab = await startLab({ adapt: (services) => ({ ...services, topic: { publish: async () => {} } }) });
  const [fails, passes] = [junit('<failure message="no"/>', time), junit('', time)];
  const ids = [];
  for (const file of [fails, fails, passes, fails, fails]) {
    lab.clock.offset += 1000;
    ids.push(await lab.send(file, { module: 'M' }));
  }
  expect(ids.map((id) => ids.indexOf(id))).toEqual(expected);
});
