import { buildKey, variantOf, type Run } from '../../model/run';
import type { Entities } from '../../platform/entities';
import { withoutDeleted } from './rules/withdrawal';
import { getNotifications, listedPartOf, notificationEntity, scanNotifications } from './store/notification';

/**
 * Takes what a module's notifications say of deleted runs off the lists, whether or not they have gone out. `emptied`
 * are those of the runs whose build has no run left on their variant. Safe to repeat.
 */
export async function unlistDeleted(entities: Entities, module: string, runs: readonly Run[], emptied: readonly Run[]) {
  const deletedIds = new Set(runs.map(({ id }) => id));
  for await (const stored of scanNotifications(entities, module)) {
    const listed = listedPartOf(stored);
    if (!listed) continue;
    const named = [...listed.broken, ...('runId' in listed ? [listed] : [])].map(({ runId = '' }) => runId);
    const runIds = [...new Set(named)].filter((id) => deletedIds.has(id));
    const variants = emptied.filter((run) => buildKey(run) === listed.build?.key).map(variantOf);
    if (withoutDeleted(listed, { runIds, variants }) === listed) continue;
    await entities.transact(async (transaction) => {
      const [current] = await getNotifications(transaction, [listed]);
      if (!current) return;
      const deleted = {
        runIds: [...(current.deleted?.runIds ?? []), ...runIds],
        variants: [...(current.deleted?.variants ?? []), ...variants],
      };
      transaction.put([notificationEntity({ ...current, deleted })]);
    });
  }
}
