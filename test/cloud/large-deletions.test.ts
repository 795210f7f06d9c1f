// What a commit deletes counts towards its 10 MiB. A batch that is refused once would be refused by every later job.
import { randomBytes } from 'node:crypto';
import { runKey } from '../../shared/features/runs';
import { file, report } from '../measurements/reports';
import { range } from '../platform/platforms';
import { census, labOver, openCloud } from '../upkeep/support';

const bytes = Buffer.alloc(900_000);

it('deletes a run whose children are larger together than a commit', async () => {
  const lab = await labOver((await openCloud()).services);
  const { id, runs } = await lab.postReport(report({ cases: [{ name: 'a', files: [file('a.c', [1, 0])] }] }));
  const run = runKey(runs[0].module, runs[0].id);
  await lab.raw.entities.put(range(15).map((at) => ({ key: [...run, 'Coverage', `large${at}`], bytes })));
  await lab.remove(id);
  expect(await census(lab.raw)).not.toHaveProperty('Coverage');
});

it('collects unused blocks of the largest size', async () => {
  const lab = await labOver((await openCloud()).services);
  const blockOf = () => ({ key: ['Block', randomBytes(16).toString('hex')], document: { writtenAt: 0 }, bytes });
  await lab.raw.entities.put(range(15).map(blockOf));
  await lab.pass(0);
  await lab.pass(9);
  expect(await census(lab.raw)).not.toHaveProperty('Block');
});
