import type { EntityStore } from '../../../storage/entity-store';
import { addRun, type Attempt } from '../rules/build-evidence';
import type { Alignment } from './alignment';
import type { CaseColumns } from './columns';
import { RunCases } from './run-cases';

/** What `runs`, in order of start, say together of each row. See `build-evidence.ts`. */
export async function evidenceOf(
  entities: EntityStore,
  alignment: Alignment,
  runs: readonly (Attempt & { cases: CaseColumns })[],
): Promise<Uint32Array> {
  const evidence = new Uint32Array(alignment.rowCount);
  for (const [index, { cases }] of runs.entries()) {
    const codes = await new RunCases(entities, cases).codes();
    await entities.pace();
    addRun(evidence, { runs, index, codes, places: alignment.rowsOf(cases) });
  }
  return evidence;
}
