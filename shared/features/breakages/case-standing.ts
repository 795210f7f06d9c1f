// Reads the state of given cases on one variant.
import type { IssueNote } from '../../model/api/known-issues';
import { shortKey, variantKey, type Variant } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import { positionsOf } from '../cases';
import { appliesTo, issueFinder, noteOf, type Issue, type IssueFinder } from '../issues';
import { buildOrder, countPendingRuns, getTest } from '../runs';
import type { CaseRecord } from './rules/case-record';
import type { CaseTable } from './rules/case-table';
import { describeFlakiness } from './rules/flakiness';
import { newestBuild, type BuildState, type VariantState } from './rules/module-state';
import { excuseForFailure, lastFix, siblingsToAsk } from './rules/telling';
import { readHistories, readRecords, readState, readTable } from './store/module-state';

/** The record of each of `cases` in a table, whose index of names is `names`. */
export async function readRecordsOf(
  entities: EntityStore,
  { table, names }: { table: CaseTable; names: string },
  cases: readonly string[],
): Promise<(CaseRecord | undefined)[]> {
  return Array.from(
    await positionsOf(entities, names, cases),
    (at) => table.records[table.cases[at] ?? 0] ?? undefined,
  );
}

/** The record of each case after a build, and the builds that they name. */
export async function readCaseRecords(entities: EntityStore, build: BuildState, cases: readonly string[]) {
  const table = await readTable(entities, build.table);
  return { records: await readRecordsOf(entities, { table, names: build.names }, cases), builds: table.builds };
}

/** `issues` are the active ones, which need not have been through the alert job yet. */
export function finderFor(
  issues: readonly Issue[],
  module: string,
  variant: Variant,
  state?: VariantState,
): IssueFinder {
  const suiteVersion = state && newestBuild(state).suiteVersion;
  const applying = issues.filter((issue) => appliesTo(issue, module, { suiteVersion, ...variant }));
  return issueFinder(applying, state, buildOrder(state?.ordering ?? { by: 'start' }));
}

export interface FailureStanding {
  knownIssue?: IssueNote;
  /** The alert job would put this failure down to flakiness, and at this rate. */
  flaky: boolean;
  flakeRate: number;
  /** Set if the case is a breakage already: its first failing build. */
  brokenSince?: string;
}

/**
 * What is known of cases that failed in some run, from the variant's postsubmit history as of the last alert job.
 * `issues` come from `listActiveIssues`. There is one answer for each failure, in order.
 */
export async function judgeFailures(
  entities: EntityStore,
  { module, variant, issues }: { module: string; variant: Variant; issues: readonly Issue[] },
  failures: readonly { name: string; message?: string; cluster?: string }[],
): Promise<FailureStanding[]> {
  const { variants } = await readState(entities, await getTest(entities, module));
  const state =
    variants.find((each) => variantKey(each.variant) === variantKey(variant)) ??
    variants.find((each) => each.awaitsMarks && shortKey(each.variant) === shortKey(variant));
  const names = failures.map(({ name }) => name);
  const known = state && (await readCaseRecords(entities, newestBuild(state), names));
  const siblings = await Promise.all(
    siblingsToAsk(variants.filter((other) => other !== state)).map((other) =>
      readCaseRecords(entities, newestBuild(other), names),
    ),
  );
  const findIssues = finderFor(issues, module, variant, state);
  return failures.map((failure, at) => {
    const record = known?.records[at];
    const [issue] = findIssues({ ...failure, fixedIn: record && lastFix({ record, builds: known.builds }) });
    const excuse = excuseForFailure(
      record,
      siblings.flatMap(({ records }) => records[at] ?? []),
    );
    return {
      knownIssue: issue && noteOf(issue),
      flaky: excuse !== undefined,
      flakeRate: describeFlakiness(excuse ?? record ?? { outcomes: '' }).flakeRate,
      brokenSince: record?.streak && known!.builds[record.streak.first]!.build,
    };
  });
}

/** The breakages of a variant, as the alert job has them. */
export interface Standing {
  /** Given again, it finds the same standing while its build is among those that the job keeps. */
  id: string;
  /** The runs in which they last failed. */
  runIds: string[];
  areBroken(names: readonly string[]): Promise<boolean[]>;
}

/** Without `id` it is that after the newest build, and undefined while the module has runs that are not counted. */
export async function readStanding(
  entities: EntityStore,
  { module, variant, id }: { module: string; variant: Variant; id?: string },
): Promise<Standing | undefined> {
  if (id === undefined && (await countPendingRuns(entities, 3, module)) > 0) return undefined;
  const histories = await readHistories(entities, await getTest(entities, module));
  const builds = histories.find((each) => variantKey(each.variant) === variantKey(variant))?.builds;
  const idOf = ({ table, names }: BuildState) => digestOf(table, names);
  const build = builds?.findLast((each) => id === undefined || idOf(each) === id);
  if (!build) return undefined;
  const records = build.failCount > 0 ? (await readRecords(entities, build.table)).records : [];
  return {
    id: idOf(build),
    runIds: [...new Set(records.flatMap((record) => record?.streak?.runId ?? []))],
    async areBroken(names) {
      if (build.failCount === 0) return names.map(() => false);
      return (await readCaseRecords(entities, build, names)).records.map((record) => record?.streak !== undefined);
    },
  };
}
