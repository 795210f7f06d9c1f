import type { NotificationDraft } from '../../../model/notification';
import type { BlockWriter } from '../../../storage/blocks';
import type { Services } from '../../../storage/services';
import type { StoredRun } from '../../runs';
import type { MeasuredState, Track } from '../store/measured-test';

/** What happened to one variant. The track may have some of `added` already, and lack some of `removed`. */
export interface TrackUpdate {
  services: Services;
  blocks: BlockWriter;
  module: string;
  state: MeasuredState;
  added: readonly StoredRun[];
  /** The IDs of runs. */
  removed: ReadonlySet<string>;
  /** Some of `removed` have not come back as they were. */
  hasLostRuns: boolean;
}

export interface UpdatedTrack {
  /** The same object if nothing changed. */
  track: Track;
  notification?: NotificationDraft;
  /** The IDs of unsent notifications that no longer hold. */
  withdrawn?: string[];
}
