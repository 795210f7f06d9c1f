import type { GridRow } from '../../model/api/history';
import { groupBy } from '../../model/lists';
import type { Services } from '../../storage/services';
import { judgeFailures } from '../breakages';
import { messagesAt, positionsOf } from '../cases';
import { issuesByModule, listActiveIssues } from '../issues';
import type { StoredRun } from '../runs';

const FAILED_CELL = /[fetu]/;

/** Gives each row the known issue or waiver that covers its newest failure. `runs` are the columns. */
export async function withIssues({ entities, now }: Services, runs: readonly StoredRun[], rows: GridRow[]) {
  const failed = rows.filter(({ cells }) => FAILED_CELL.test(cells));
  const { module } = runs[0]!;
  const issues = failed.length > 0 ? issuesByModule(await listActiveIssues(entities, now()))(module) : [];
  if (issues.length === 0) return rows;
  const notes = new Map<GridRow, GridRow['knownIssue']>();
  for (const [run, ofRun] of groupBy(failed, ({ cells }) => runs[cells.search(FAILED_CELL)]!)) {
    const names = ofRun.map(({ name }) => name);
    const positions = await positionsOf(entities, run.cases.names, names);
    const messages = await messagesAt(
      entities,
      Array.from(positions, (position) => ({ run: run.cases, position })),
    );
    const failures = names.map((name, at) => ({ name, message: messages[at] }));
    const standings = await judgeFailures(entities, { module, variant: run, issues }, failures);
    ofRun.forEach((row, at) => notes.set(row, standings[at]!.knownIssue));
  }
  return rows.map((row) => ({ ...row, knownIssue: notes.get(row) }));
}
