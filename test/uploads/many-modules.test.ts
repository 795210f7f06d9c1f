import { MONTH, sessionXml } from '../../testing/inputs/month';
import { labOver, openCloud } from '../upkeep/support';

it('commits the runs of 24 modules at once, within the limits of a legacy database', async () => {
  const lab = await labOver((await openCloud({}, true)).services);
  const file = sessionXml({ ...MONTH, modules: 72, cases: 400 }, { build: 0, product: 0, attempt: 0 });
  const id = await lab.send(Buffer.concat([...file]));
  const runsInCommits = [];
  const { transact } = lab.raw.entities;
  lab.raw.entities.transact = async (work) => {
    let runs = 0;
    const answer = await transact.call(lab.raw.entities, (transaction) =>
      work({
        get: (keys) => transaction.get(keys),
        delete: (keys) => transaction.delete(keys),
        put(entities) {
          runs += entities.filter(({ key }) => key.at(-2) === 'TestRun').length;
          transaction.put(entities);
        },
      }),
    );
    if (runs > 0) runsInCommits.push(runs);
    return answer;
  };
  await lab.drain();
  expect(await lab.get(`/uploads/${id}`)).toMatchObject({ status: 'ingested', runCount: 144 });
  expect(runsInCommits).toEqual([48, 48, 48]);
});
