import type { PlanModule, PlanState } from '../../../model/api/plans';
import { compareText } from '../../../model/lists';
import { cellsAmong, variantKey, variantOf, type Variant } from '../../../model/run';
import { bySuiteAndStart, sumCounts, unfinishedRun, withoutSuperseded } from '../../cases/rules';
import type { Invocation, PlanContents, PlanMember, VerdictCounts } from './plan-run';

/** One module on one variant. */
interface PlanMatrixCell {
  /** Changes whenever `attempts` does. */
  key: string;
  module: string;
  variant: Variant;
  /** In the order in which they fold. */
  attempts: PlanMember[];
  /** The attempts that no retry has superseded. */
  members: PlanMember[];
  incomplete?: string;
}

type CountedCell = PlanMatrixCell & VerdictCounts;

/** A module that a retry does not list keeps its earlier result, so that dropping it cannot turn the plan green. */
export function cellsOf(invocations: readonly Invocation[]): PlanMatrixCell[] {
  const all = invocations.flatMap(({ members, retryOf, suiteVersion }) =>
    members.map((member) => ({ ...member, retryOf, suiteVersion })),
  );
  return cellsAmong(all).map((listed) => {
    const attempts = [...new Map(listed.map((member) => [member.id, member])).values()].sort(bySuiteAndStart);
    const { module } = attempts[0]!;
    return {
      key: `${attempts.map(({ id }) => id).join()}/${module}`,
      module,
      variant: variantOf(attempts[0]!),
      attempts,
      members: withoutSuperseded(attempts),
      incomplete: unfinishedRun(attempts)?.incomplete,
    };
  });
}

/** Whether only its cases can give its counts. A retry repeats what passed, so mostly its own counts are the answer. */
export function needsFolding({ attempts, members }: PlanMatrixCell): boolean {
  const last = members.at(-1)!;
  const addsToLast = (each: PlanMember) => each.failCount + each.flakyCount > 0 || each.passCount > last.passCount;
  return members.length > 1 || attempts.some((each) => each !== last && addsToLast(each));
}

export function countedCellsOf({ invocations, folded }: PlanContents): CountedCell[] {
  const foldedCounts = new Map(folded);
  return cellsOf(invocations).map((cell) => ({ ...cell, ...(foldedCounts.get(cell.key) ?? sumCounts(cell.members)) }));
}

export function stateOf({ failCount, incomplete }: { failCount: number; incomplete?: string }): PlanState {
  if (failCount > 0) return 'failed';
  return incomplete === undefined ? 'passed' : 'incomplete';
}

export function variantsOf({ invocations }: PlanContents): Variant[] {
  const members = invocations.flatMap((invocation) => invocation.members);
  return [...new Map(members.map((member) => [variantKey(member), member]))]
    .sort(([left], [right]) => compareText(left, right))
    .map(([, member]) => variantOf(member));
}

const WORST_FIRST: PlanState[] = ['failed', 'incomplete', 'passed'];

/** Worst first, and then by name. */
export function matrixOf(contents: PlanContents): PlanModule[] {
  const columns = new Map(variantsOf(contents).map((variant, at) => [variantKey(variant), at]));
  const awaited = contents.invocations.flatMap((invocation) => invocation.awaited ?? []);
  const rows = new Map<string, PlanModule>(
    awaited.map(({ module }) => [module, { module, state: 'incomplete', cells: [] }]),
  );
  const rank = ({ state }: { state: PlanState }) => WORST_FIRST.indexOf(state);
  for (const { key, module, variant, attempts, members, ...outcome } of countedCellsOf(contents)) {
    const runIds = members.map(({ id }) => id).reverse();
    const cell = { variant: columns.get(variantKey(variant))!, state: stateOf(outcome), ...outcome, runIds };
    if (!rows.has(module)) rows.set(module, { module, state: 'passed', cells: [] });
    const row = rows.get(module)!;
    row.cells.push(cell);
    if (rank(cell) < rank(row)) row.state = cell.state;
  }
  for (const { cells } of rows.values()) cells.sort((left, right) => left.variant - right.variant);
  return [...rows.values()].sort((left, right) => rank(left) - rank(right) || compareText(left.module, right.module));
}

/** A module that has a failure and did not finish is both `failed` and `incomplete`. */
export function isInState({ state, cells }: PlanModule, wanted: PlanState): boolean {
  return state === wanted || (wanted === 'incomplete' && cells.some(({ incomplete }) => incomplete !== undefined));
}
