// Failures as people count them: a case that fails on several ABIs is one row.
import type { FailureQuery, OpenFailure } from '../../../model/api/readiness';
import { compareText, groupBy } from '../../../model/lists';
import { hasWords, searchWords } from '../../../model/search';
import { noteOf } from '../../issues/rules';
import type { Cover } from './cover';
import type { Cell, Findings } from './findings';

export type Row = Omit<OpenFailure, 'lastPassedBuild' | 'groupSize'> & Pick<Cell, 'subject'>;

export function rowsOf(plan: string, { cells }: Findings, cover: Cover): Row[] {
  const failures = cells.flatMap((cell) => {
    const issueOf = cover(cell);
    return cell.failures.map((failure) => ({ cell, failure, issue: issueOf(failure) }));
  });
  return [...groupBy(failures, ({ cell, failure }) => `${cell.module}\n${failure.name}`).values()].map((ofCase) => {
    // The ABI that still blocks speaks for the row.
    const { cell, failure, issue } = ofCase.find((each) => !each.issue?.waiver) ?? ofCase[0]!;
    const { name, cluster, ...facts } = failure;
    return {
      plan,
      module: cell.module,
      case: name,
      ...facts,
      abis: ofCase.map((each) => each.cell.subject.abi).sort(),
      subject: cell.subject,
      waived: issue?.waiver === true,
      knownIssue: issue && noteOf(issue),
    };
  });
}

export function countUnlisted({ cells, unnamed }: Findings): number {
  return cells.reduce((sum, { unlisted }) => sum + unlisted, unnamed);
}

/** The largest group first. */
export function arrange(all: readonly Row[], { search, state, group }: Omit<FailureQuery, 'limit'>) {
  const isMatch = hasWords(searchWords(search));
  const found = search ? all.filter((row) => isMatch(`${row.module} ${row.case} ${row.message ?? ''}`)) : all;
  const waived = found.filter((row) => row.waived).length;
  const wanted = found
    .filter((row) => state === undefined || row.waived === (state === 'waived'))
    .sort((left, right) => compareText(left.module, right.module) || compareText(left.case, right.case));
  const rows = [...groupBy(wanted, (row) => row[group]).values()]
    .sort((left, right) => right.length - left.length)
    .flatMap((ofGroup) => ofGroup.map((row) => ({ ...row, groupSize: ofGroup.length })));
  return { rows, left: found.length - waived, waived };
}
