import type { BlockWriter } from '../../../storage/blocks';
import type { Services } from '../../../storage/services';

/** What each part of one module's update is given. */
export interface ModuleWork {
  services: Services;
  module: string;
  blocks: BlockWriter;
  /** The version of the Test that the update starts from. It tells this update's notifications from all others. */
  version: number;
}

/** Failures whose names and messages are in memory together. It is also the size of a page of breakages. */
export const BATCH = 4000;
