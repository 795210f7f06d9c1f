import type { EntityStore } from '../../../storage/entity-store';
import { readByStretch } from '../../../storage/read-once';
import { type CaseDetails, MESSAGES, RunCases } from '../../cases';
import type { StoredRun } from '../../runs';

/** `positions` are in rising order. */
export function readMessages(entities: EntityStore, { cases }: StoredRun, positions: number[]): Promise<CaseDetails[]> {
  return readByStretch(entities, positions, (own, stretch) => new RunCases(own, cases).detailsAt(stretch, [MESSAGES]));
}
