import { MONTH, sessionXml } from '../../testing/inputs/month';
import { labOver, openCloud } from '../upkeep/support';

it('commits the runs of 24 modules at once and unread, within the limits of a legacy database', async () => {
  const lab = await labOver((await openCloud({}, true)).services);
  const file = sessionXml({ ...MONTH, modules: 72, cases: 400 }, { build: 0, product: 0, attempt: 0 });
  const id = await lab.send(Buffer.concat([...file]));
  const [runsInCommits, kindsRead] = [[], []];
  const { transact } = lab.raw.entities;
  lab.raw.entities.transact = async (work) => {
    let runs = 0;
    const answer = await transact.call(lab.raw.entities, (transaction) =>
      work({
        get: (keys) => (kindsRead.push(...keys.map((key) => key.at(-2))), transaction.get(keys)),
        put: (entities) => transaction.put(entities),
        delete: (keys) => transaction.delete(keys),
        insert(entities) {
          runs += entities.filter(({ key }) => key.at(-2) === 'TestRun').length;
          transaction.insert(entities);
        },
      }),
    );
    if (runs > 0) runsInCommits.push(runs);
    return answer;
  };
  await lab.drain();
  expect(await lab.get(`/uploads/${id}`)).toMatchObject({ status: 'ingested', runCount: 144 });
  expect(runsInCommits).toEqual([48, 48, 48]);
  expect(kindsRead).not.toContain('TestRun');
});
