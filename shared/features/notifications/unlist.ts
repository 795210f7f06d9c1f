import { buildKey, variantOf, type Run } from '../../model/run';
import type { Entities } from '../../platform/entities';
import { getRuns } from '../runs';
import { withoutDeleted } from './rules/withdrawal';
import { getNotifications, listedPartOf, notificationEntity, scanNotifications } from './store/notification';

/**
 * Takes what notifications say of one module's deleted runs off the lists, whether or not they have gone out. `isEmptied`
 * says whether a run's build has no run left on its variant. Safe to repeat.
 */
export async function unlistDeleted(
  entities: Entities,
  runs: readonly Run[],
  isEmptied: (run: Run) => Promise<boolean>,
) {
  for await (const stored of scanNotifications(entities, runs[0]!.module)) {
    const listed = listedPartOf(stored);
    if (!listed) continue;
    const linked = new Set([...listed.broken, ...('runId' in listed ? [listed] : [])].map(({ runId }) => runId));
    const named = runs.filter(({ id }) => linked.has(id));
    // A run that has only moved to another build can still be linked to.
    const present = await getRuns(entities, named);
    const runIds = named.filter((_, at) => !present[at]).map(({ id }) => id);
    const ofBuild = runs.filter((run) => buildKey(run) === listed.build?.key);
    const emptied = await Promise.all(ofBuild.map(isEmptied));
    const variants = ofBuild.filter((_, at) => emptied[at]).map(variantOf);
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
