import { verdictOfCode } from '../../model/case-code';
import { inBatches } from '../../model/lists';
import type { EntityStore } from '../../storage/entity-store';
import { allCodes } from '../cases';
import type { StoredRun } from '../runs';

/** A case's code is one byte. */
const CASES_PER_READ = 8_000_000;

/** Each run with its codes, which are read for many runs at once. */
export async function* withCodes(entities: EntityStore, runs: readonly StoredRun[]) {
  for (const batch of inBatches(runs, CASES_PER_READ, ({ cases }) => cases.count)) {
    const codes = await allCodes(
      entities,
      batch.map(({ cases }) => cases),
    );
    for (const [at, run] of batch.entries()) yield { run, codes: codes[at]! };
  }
}

/** The positions of the first failures. */
export function failuresIn(codes: Uint8Array, limit: number): number[] {
  const positions: number[] = [];
  for (let at = 0; at < codes.length && positions.length < limit; at++) {
    if (verdictOfCode(codes[at]!) === 'failed') positions.push(at);
  }
  return positions;
}
