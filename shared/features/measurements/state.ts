import type { NotificationDraft } from '../../model/notification';
import type { BlockWriter } from '../../storage/blocks';
import type { Services } from '../../storage/services';
import { swapVersion } from '../../storage/versioned';
import { addWholeList, putNotifications, withdrawUnsent } from '../notifications';
import { getMeasuredTest, measuredTestEntity, withTracks, type MeasuredState } from './store/measured-test';

interface StateChange extends Partial<Omit<MeasuredState, 'version'>> {
  notifications?: NotificationDraft[];
  /** The IDs of notifications to take back. */
  withdrawn?: string[];
}

/** Stores what `change` answers as the module's next version, with its notifications. See `swapVersion`. */
export function changeMeasuredState(
  services: Services,
  module: string,
  change: (state: MeasuredState, blocks: BlockWriter) => Promise<StateChange | undefined>,
): Promise<void> {
  return swapVersion(
    services,
    (reader) => getMeasuredTest(reader, module),
    async (stored, blocks) => {
      const state = await withTracks(services.entities, stored);
      const changed = await change(state, blocks);
      if (!changed) return undefined;
      const { withdrawn = [] } = changed;
      const notifications = (changed.notifications ?? []).map((draft) =>
        'changes' in draft ? { ...draft, whole: { changes: addWholeList(blocks, draft.changes) } } : draft,
      );
      const entity = measuredTestEntity(module, { ...state, ...changed, version: state.version + 1 }, blocks);
      return async (transaction) => {
        await withdrawUnsent(
          transaction,
          module,
          withdrawn.map((id) => ({ id, part: 'all' })),
        );
        await putNotifications(services, transaction, notifications);
        transaction.put([entity]);
      };
    },
  );
}
