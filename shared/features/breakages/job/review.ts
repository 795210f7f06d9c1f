// Reviews a variant whose history or known issues have changed: counts, lists, and what to tell.
import { blameIn } from '../../../model/error-identifiers';
import { notifiedBuild } from '../../../model/notification';
import { variantKey } from '../../../model/run';
import { digestOf } from '../../../storage/keys';
import {
  appliesTo,
  fixesToCheck,
  getIssue,
  type Issue,
  issueFinder,
  memoryAfterReview,
  memoryBeforeReview,
  statusOf,
} from '../../issues';
import { notificationId } from '../../notifications';
import { type CaseTable, countWhere, EMPTY_TABLE } from '../rules/case-table';
import { newestBuild, type VariantReview, type VariantState } from '../rules/module-state';
import { readRecords, readTable } from '../store/module-state';
import { reviewBreakages } from './review-breakages';
import { listFlakiest, tellRises } from './review-flakiness';
import type { ModuleWork, VariantUnderReview, VariantUpdate } from './work';

const NOTHING_LISTED = {
  failCount: 0,
  knownCount: 0,
  newCount: 0,
  flakyCount: 0,
  pages: [],
  unconfirmed: [],
  clusters: [],
  flakiest: [],
  coveringIssues: [],
};

export async function reviewVariant(
  work: ModuleWork,
  update: VariantUpdate,
  siblings: readonly VariantUpdate[],
  activeIssues: readonly Issue[],
): Promise<VariantState> {
  const { entities } = work.services;
  const { before, history, changes, retired } = update;
  const { variant } = history;
  const subject = { ...variant, suiteVersion: newestBuild(history).suiteVersion };
  const active = activeIssues.filter((issue) => appliesTo(issue, work.module, subject));
  const issuesDigest = digestOf(active);
  if (before?.issuesDigest === issuesDigest && before.variant.qualifier === variant.qualifier && !update.newest) {
    // The lists by product are made again only for variants that are other objects than before.
    const isSame = before.retired === retired && before.builds === history.builds;
    return isSame && before.checkpoint === history.checkpoint ? before : { ...before, ...history, retired };
  }

  const newest = newestBuild(history);
  const previous = before && newestBuild(before);
  const reopenable = await readReopenable(work, update, active);
  const issues = [...active, ...reopenable];
  const memory = memoryBeforeReview(before, issues, changes);
  const table = update.newest?.table ?? (await readTable(entities, newest.table));
  const passCount = countWhere(table, ({ streak, lastPassed }) => !streak && lastPassed !== undefined);
  if (isAllWell(update, table)) {
    const remembered = memoryAfterReview(before, memory, {}, changes);
    return { ...NOTHING_LISTED, ...history, ...remembered, passCount, issuesDigest, retired };
  }

  // Work on failures belongs from here on, which most variants of a run never reach.
  const review: VariantUnderReview = {
    variant,
    order: changes.order,
    changedBuilds: changes.changedBuilds,
    retired,
    findIssues: issueFinder(issues, memory, changes.order),
    identity: [work.version, variantKey(variant)],
    build: { ...notifiedBuild({ ...newest, uploadIds: [] }), key: newest.key },
    table,
    names: newest.names,
    old: { ...(previous ? await readRecords(entities, previous.table) : EMPTY_TABLE), pages: before?.pages ?? [] },
    unconfirmed: before?.unconfirmed ?? [],
    siblings,
    hasNewIssues: active.length > 0 && before?.issuesDigest !== issuesDigest,
  };
  const { fixes, ...listed } = await reviewBreakages(work, review);
  for (const { id } of reopenable) if (listed.coveringIssues.includes(id)) work.effects.reopenedIssues.add(id);
  if (!retired) await tellRises(work, review, previous);
  return {
    ...history,
    ...listed,
    ...(await listFlakiest(work, review)),
    passCount,
    failCount: newest.failCount,
    issuesDigest,
    ...memoryAfterReview(before, memory, fixes, changes),
    toldFault: reviewFault(work, update, review),
    retired,
  };
}

/** Nothing is failing or flaky, and the last review left nothing to tell the end of. */
function isAllWell({ before, history, flakyCount }: VariantUpdate, { records }: CaseTable): boolean {
  const wasWell = !before || (before.pages.length + before.unconfirmed.length === 0 && !before.toldFault);
  const isWell = flakyCount === 0 && !newestBuild(history).fault;
  return wasWell && isWell && !records.some((record) => record?.streak ?? record?.rise);
}

/** The issues whose fix may have been undone. They take part in the review, and reopen if they cover a breakage. */
async function readReopenable(
  { services, module }: ModuleWork,
  { before, history, changes }: VariantUpdate,
  active: readonly Issue[],
): Promise<Issue[]> {
  const ids = fixesToCheck(before, changes).filter((id) => !active.some((issue) => issue.id === id));
  const issues = await Promise.all(ids.map((id) => getIssue(services.entities, id)));
  const wouldBeActive = (issue: Issue) => statusOf({ ...issue, fixedAt: undefined }, services.now()) === 'active';
  return issues.flatMap((issue) =>
    issue && appliesTo(issue, module, history.variant) && wouldBeActive(issue) ? issue : [],
  );
}

/** A lab fault is told once, however many builds it lasts. One that a retry makes good is taken back. */
function reviewFault(
  { module, effects }: ModuleWork,
  { before, history }: VariantUpdate,
  { variant, identity, build, retired }: VariantUnderReview,
): VariantReview['toldFault'] {
  const { fault, failCount } = newestBuild(history);
  const told = before?.toldFault;
  if (!fault) {
    if (told && !history.builds.some(({ key, fault }) => fault && key === told.buildKey)) effects.withdraw(told.id);
    return undefined;
  }
  // A crash of the product is told through the cases that it failed. Without any, nothing else would tell of it.
  if (told || retired || (failCount > 0 && blameIn(fault.reason) === 'product')) return told;
  const draft = { kind: 'lab-fault', module, identity, build, variant, ...fault } as const;
  effects.notifications.push(draft);
  return { id: notificationId(draft), buildKey: build.key };
}
