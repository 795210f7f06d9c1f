// Marks the failures of a run that are put down to a suspect device, and has the alert job count the run again.
import type { Services } from '../../../storage/services';
import { renewRunTask } from './pending-run';
import { getRuns, runKey, type RunRef, type StoredRun } from './test-run';

type Change = 'add' | 'remove';

function changed({ deviceFaults = [] }: StoredRun, positions: readonly number[], change: Change): number[] | undefined {
  const marks = new Set(deviceFaults);
  for (const position of positions) marks[change === 'add' ? 'add' : 'delete'](position);
  return marks.size === deviceFaults.length ? undefined : [...marks];
}

/** Safe to repeat. Runs that are gone are left out. */
export async function markDeviceFaults(
  { entities, now }: Services,
  faults: readonly (RunRef & { positions: number[] })[],
  change: Change,
): Promise<void> {
  const runs = await getRuns(entities, faults);
  for (const [at, { module, id, positions }] of faults.entries()) {
    if (!runs[at] || !changed(runs[at], positions, change)) continue;
    await entities.transact(async (transaction) => {
      const [stored] = await transaction.get<StoredRun>([runKey(module, id)]);
      const deviceFaults = stored && changed(stored.document!, positions, change);
      if (!deviceFaults) return;
      await renewRunTask(transaction, module, id, now());
      transaction.put([{ ...stored, document: { ...stored.document, deviceFaults } }]);
    });
  }
}
