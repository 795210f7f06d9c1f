// A LooseRun stands for children that have no run: those written ahead of their run's commit, and those of a run that
// has been removed. Whoever writes or deletes such children does so under the token that the LooseRun then holds.
import { randomUUID } from 'node:crypto';
import type { Run } from '../../../model/run';
import type { Entity, Key } from '../../../platform/entities';
import { testKey } from '../../runs';

export const LOOSE_RUN = 'LooseRun';

export interface LooseRun {
  module: string;
  id: string;
  token: string;
  /** Milliseconds since the epoch. */
  since: number;
  /** The children are on their way in, and not out. */
  isStaged: boolean;
  /** The run that was removed, while plan runs may still count it. */
  removed?: Run;
}

type RunRef = Pick<Run, 'module' | 'id'>;

export function looseRunKey({ module, id }: RunRef): Key {
  return [...testKey(module), LOOSE_RUN, id];
}

export function looseRunEntity(loose: LooseRun): Entity<LooseRun> {
  return { key: looseRunKey(loose), indexed: { uploadIds: loose.removed?.uploadIds ?? [] }, document: loose };
}

/** Two ingests of one run write the same children, so they share a token. */
export function staged({ module, id }: RunRef, known: LooseRun | undefined, since: number): LooseRun {
  return { ...known, module, id, since, isStaged: true, token: known?.isStaged ? known.token : randomUUID() };
}

export function discarded({ module, id }: RunRef, removed: Run | undefined, since: number): LooseRun {
  return { module, id, since, isStaged: false, token: randomUUID(), removed };
}
