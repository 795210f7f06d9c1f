import type { EntityReader } from '../../../platform/entities';
import { swapVersion } from '../../../storage/versioned';
import { listActiveIssues } from '../../issues';
import { forEachModule, getTest, type StoredTest, testEntity } from '../../runs';
import { NO_STATE } from '../rules/module-state';
import { summarizeModule } from '../rules/module-summary';
import { addState, readState } from '../store/module-state';
import { updateTriage } from '../store/triage';
import { Effects } from './effects';
import { nextState } from './next-state';

/**
 * Format 1 clustered vague messages by module alone, and had no briefs. Each list is made anew, and keeps what has
 * been told.
 */
export const clusterBySite = forEachModule('cluster vague failures by where they were thrown', (services, module) => {
  const { entities, now } = services;
  const readTest = async (reader: EntityReader) => (await getTest(reader, module))!;
  return swapVersion<StoredTest>(services, readTest, async (test, blocks) => {
    const before = await readState(entities, test);
    if (before.variants.every(({ failCount }) => failCount === 0)) return undefined;
    // Its effects are never committed.
    const work = { services, module, blocks, effects: new Effects(blocks), version: test.version };
    const variants = before.variants.map((variant) => ({ ...variant, issuesDigest: '' }));
    const next = await nextState(work, { ...before, variants }, [], await listActiveIssues(entities, now()));
    const after = { ...next, silence: before.silence };
    const held = await addState(blocks, after);
    return (transaction) => {
      transaction.put([testEntity(module, { ...test, ...held, version: test.version + 1 }, summarizeModule(after))]);
      updateTriage(transaction, module, NO_STATE, after);
    };
  });
});
