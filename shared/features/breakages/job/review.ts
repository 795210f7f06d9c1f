// Reviews a variant whose history or known issues have changed: counts, lists, and what to tell.
import { notifiedBuild } from '../../../model/notification';
import { variantKey } from '../../../model/run';
import { digestOf } from '../../../storage/keys';
import { appliesTo, getIssue, type Issue, issueFinder, statusOf } from '../../issues';
import { notificationId } from '../../notifications';
import { buildOrder, isLater, type BuildPlace } from '../../runs';
import { countWhere, EMPTY_TABLE } from '../rules/case-table';
import { newestBuild, type VariantHistory, type VariantReview, type VariantState } from '../rules/module-state';
import { readRecords, readTable } from '../store/module-state';
import type { NamedTable } from './apply-build';
import type { News } from './news';
import { BreakageReview, type Subject } from './review-breakages';
import { listFlakiest, tellRises } from './review-flakiness';
import type { ModuleWork } from './work';

export interface VariantUpdate {
  before?: VariantState;
  history: VariantHistory;
  newest?: NamedTable;
  retired: boolean;
  flakyCount: number;
  /** The keys of the builds that gained or lost a run. */
  changedBuilds: ReadonlySet<string>;
  hasLostRuns: boolean;
  /** The build of each run that was added, and when the run arrived, in milliseconds. */
  arrivals: { build: BuildPlace; since: number }[];
}

export async function reviewVariant(
  work: ModuleWork,
  update: VariantUpdate,
  siblings: readonly VariantUpdate[],
  activeIssues: readonly Issue[],
  news: News,
): Promise<VariantState> {
  const { entities } = work.services;
  const { before, history, retired } = update;
  const { variant } = history;
  const issues = activeIssues.filter((issue) => appliesTo(issue, work.module, variant));
  const issuesDigest = digestOf(issues);
  if (before?.issuesDigest === issuesDigest && !update.newest) return { ...before, ...history, retired };

  const newest = newestBuild(history);
  const previous = before && newestBuild(before);
  const order = buildOrder(history.numbered);
  const doubted = await issuesInDoubt(work, update, issues);
  const anchors = Object.fromEntries([...issues, ...doubted].map((issue) => [issue.id, anchorOf(issue, update)]));
  const table = update.newest?.table ?? (await readTable(entities, newest.table));
  const subject: Subject = {
    variant,
    order,
    build: { ...notifiedBuild({ ...newest, uploadIds: [] }), key: newest.key },
    table,
    names: newest.names,
    old: { ...(previous ? await readRecords(entities, previous.table) : EMPTY_TABLE), pages: before?.pages ?? [] },
    unconfirmed: before?.unconfirmed ?? [],
    changedBuilds: update.changedBuilds,
    siblings,
    findIssues: issueFinder([...issues, ...doubted], anchors, order),
    doubtedFixes: new Map(doubted.map(({ id }) => [id, before!.issueFixes![id]!])),
    retired,
  };
  const listed = await new BreakageReview(work, subject, news).run();
  for (const { id } of doubted) if (listed.coveringIssues.includes(id)) news.reopenedIssues.add(id);
  const fixes = Object.entries({ ...before?.issueFixes, ...listed.issueFixes }).filter(
    ([, build]) => !isLater(order, history.builds[0]!, build),
  );
  for (const [id] of fixes) if (!(id in anchors)) anchors[id] = before!.anchors[id] ?? null;
  if (!retired) await tellRises(work, subject, previous, news);
  return {
    ...history,
    ...listed,
    ...(await listFlakiest(work, subject)),
    passCount: countWhere(table, ({ streak, lastPassed }) => !streak && lastPassed !== undefined),
    failCount: newest.failCount,
    issuesDigest,
    anchors,
    issueFixes: fixes.length > 0 ? Object.fromEntries(fixes) : undefined,
    faultNotice: reviewFault(work, update, subject, news),
    retired,
  };
}

/** The issues that ended by a fix which a deletion, or a further run of the fixing build, may now have undone. */
async function issuesInDoubt(
  { services, module }: ModuleWork,
  { before, history, changedBuilds, hasLostRuns }: VariantUpdate,
  active: readonly Issue[],
): Promise<Issue[]> {
  const doubted: Issue[] = [];
  for (const [id, { key }] of Object.entries(before?.issueFixes ?? {})) {
    if (!(hasLostRuns || changedBuilds.has(key)) || active.some((issue) => issue.id === id)) continue;
    const issue = await getIssue(services.entities, id);
    if (!issue || !appliesTo(issue, module, history.variant)) continue;
    if (statusOf({ ...issue, fixedAt: undefined }, services.now()) === 'active') doubted.push(issue);
  }
  return doubted;
}

/** The variant's newest build at the time the issue was recorded. */
function anchorOf({ id, createdAt }: Issue, { before, history, arrivals }: VariantUpdate): BuildPlace | null {
  const anchored = before?.anchors[id];
  // Had the anchor stayed on a deleted build, no fix before that build would end the issue for its case.
  if (anchored && isLater(buildOrder(history.numbered), anchored, newestBuild(history)))
    return placeOf(newestBuild(history));
  if (anchored !== undefined) return anchored;
  const builds = arrivals.filter(({ since }) => since <= Date.parse(createdAt)).map(({ build }) => build);
  if (before) builds.push(newestBuild(before));
  const newest = builds.sort(buildOrder(history.numbered)).at(-1);
  return newest ? placeOf(newest) : null;
}

function placeOf({ key, build, startedAt }: BuildPlace): BuildPlace {
  return { key, build, startedAt };
}

/** A lab fault is told once, however many builds it lasts. One that a retry makes good is taken back. */
function reviewFault(
  { module, version }: ModuleWork,
  { before, history }: VariantUpdate,
  { variant, build, retired }: Subject,
  news: News,
): VariantReview['faultNotice'] {
  const { fault } = newestBuild(history);
  const told = before?.faultNotice;
  if (!fault) {
    if (told && !history.builds.some(({ key, fault }) => fault && key === told.buildKey))
      news.withdrawnNotices.push(told.id);
    return undefined;
  }
  if (told || retired) return told;
  const identity = [version, variantKey(variant)];
  const draft = { kind: 'lab-fault', module, identity, build, variant, ...fault } as const;
  news.drafts.push(draft);
  return { id: notificationId(draft), buildKey: build.key };
}
