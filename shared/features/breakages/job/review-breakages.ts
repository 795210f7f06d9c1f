// Lists a variant's breakages anew, puts each case to `rules/policy.ts`, and gathers the events that it answers.
import { type BrokenCase, type FixedCase, MAX_LISTED } from '../../../model/notification';
import { clusterIdOf, linesOfCause } from '../../cases';
import { findOutgoing, notificationId, WholeList } from '../../notifications';
import type { BuildPlace } from '../../runs';
import { readRecordsOf } from '../case-standing';
import type { CaseRecord } from '../rules/case-record';
import type { BreakageEntry, BriefBreakage, VariantReview } from '../rules/module-state';
import { briefOf, MAX_BRIEF_BREAKAGES, MAX_BRIEF_BYTES } from '../rules/open-breakages';
import { type BreakageEvent, decideBroken, decideEnded, decideTold, type OldCase } from '../rules/policy';
import { breakagesOf } from '../rules/telling';
import { addPage } from '../store/module-state';
import { compareLists } from './breakage-list';
import { ClusterCounter } from './clusters';
import { findFlakingElsewhere } from './siblings';
import type { ModuleWork, VariantUnderReview } from './work';

type Listed = Pick<
  VariantReview,
  'pages' | 'unconfirmed' | 'clusters' | 'brief' | 'knownCount' | 'newCount' | 'coveringIssues'
>;

/** `fixes` has, for each known issue under which a case was fixed, the build that fixed it. */
export async function reviewBreakages(
  work: ModuleWork,
  review: VariantUnderReview,
): Promise<Listed & { fixes: Record<string, BuildPlace> }> {
  const { table, identity, build } = review;
  const heading = { kind: 'cases', module: work.module, identity } as const;
  const context = { ...review, notificationId: notificationId(heading), unsent: new Set<string>() };
  const [breakageAt, oldBreakageAt] = [breakagesOf(table), breakagesOf(review.old)];
  const oldCaseOf = (entry: BreakageEntry): OldCase => ({ ...entry, breakage: oldBreakageAt(entry.record) });
  const placed = (record?: CaseRecord) => record && { record, builds: table.builds };

  const tally = new EventTally(work, review);
  const clusters = new ClusterCounter(work.module);
  const unconfirmed = new Map(review.unconfirmed.map((told) => [told.name, told]));
  const coveringIssues = new Set<string>();
  const pages: Listed['pages'] = [];
  const counts = { knownCount: 0, newCount: 0 };
  const brief: BriefBreakage[] = [];

  for await (const { current, ended } of compareLists(work, review, review.old)) {
    for (const { old, record } of ended) tally.add(decideEnded(context, oldCaseOf(old), placed(record)));
    const suspects = current.filter(({ position }) => breakageAt(table.cases[position]!).isWorthTelling);
    const flaking = await findFlakingElsewhere(work, review, suspects);
    if (review.hasNewIssues) {
      const told = current.flatMap(({ old }) => old?.notificationId ?? []);
      for (const id of await findOutgoing(work.services.entities, work.module, told)) context.unsent.add(id);
    }
    const entries = current.map((each): BreakageEntry => {
      const { name, message, site } = each;
      const cluster = clusterIdOf(work.module, each);
      const record = table.cases[each.position]!;
      const { issues, notificationId, events } = decideBroken(context, {
        name,
        message,
        cluster,
        breakage: breakageAt(record),
        flakesElsewhere: flaking.has(each),
        old: each.old && oldCaseOf(each.old),
        unconfirmed: unconfirmed.get(name),
      });
      tally.add(events);
      if (notificationId) unconfirmed.delete(name);
      for (const { id } of issues) coveringIssues.add(id);
      if (issues.length > 0) counts.knownCount++;
      else if (each.record.streak!.first === table.newest) counts.newCount++;
      clusters.add(each, cluster, issues.length > 0);
      const flakesElsewhere = (flaking.has(each) && !notificationId) || undefined;
      const entry = { name, record, message, cluster, site, notificationId, flakesElsewhere };
      const issueIds = issues.map(({ id }) => id);
      if (brief.length <= MAX_BRIEF_BREAKAGES) brief.push(briefOf(entry, table, issueIds));
      return entry;
    });
    if (entries.length > 0) pages.push({ id: addPage(work.blocks, entries), first: entries[0]!.name });
    await work.blocks.drain();
  }

  const records = await readRecordsOf(work.services.entities, review, [...unconfirmed.keys()]);
  for (const [at, told] of [...unconfirmed.values()].entries())
    tally.add(decideTold(context, told, placed(records[at])));
  const told = tally.finish();
  if (told.brokenTotal + told.fixedTotal > 0) work.effects.notifications.push({ ...heading, build, ...told });
  const isBrief = brief.length <= MAX_BRIEF_BREAKAGES && Buffer.byteLength(JSON.stringify(brief)) <= MAX_BRIEF_BYTES;
  return {
    pages,
    brief: isBrief && brief.length > 0 ? brief : undefined,
    unconfirmed: tally.unconfirmed,
    clusters: clusters.largest(),
    ...counts,
    coveringIssues: [...coveringIssues].sort(),
    fixes: tally.fixes,
  };
}

/** A review can have a million events, so only the first of each kind stay in memory. */
class EventTally {
  private readonly broken: WholeList<BrokenCase>;
  private readonly fixed: WholeList<FixedCase>;
  readonly unconfirmed: Listed['unconfirmed'] = [];
  readonly fixes: Record<string, BuildPlace> = {};
  private readonly unconfirmedCounts = { told: 0, known: 0 };

  constructor(
    private readonly work: ModuleWork,
    private readonly review: VariantUnderReview,
  ) {
    this.broken = new WholeList(work.blocks);
    this.fixed = new WholeList(work.blocks);
  }

  finish() {
    const { broken, fixed } = this;
    const whole = { broken: broken.finish(), fixed: fixed.finish() };
    return { broken: broken.listed, brokenTotal: broken.total, fixed: fixed.listed, fixedTotal: fixed.total, whole };
  }

  add(events: readonly BreakageEvent[]): void {
    const { unconfirmed, review, work } = this;
    for (const event of events) {
      switch (event.type) {
        case 'broken': {
          const { name, message, cluster, breakage } = event.broken;
          const { lastPassed, streak } = breakage.record;
          this.broken.add({
            case: name,
            ...review.variant,
            firstFailedBuild: breakage.first.build,
            lastPassedBuild: lastPassed === undefined ? null : breakage.builds[lastPassed]!.build,
            reason: message && linesOfCause(message).join(' '),
            runId: streak!.runId,
            cluster,
          });
          break;
        }
        case 'fixed':
          this.fixed.add({
            case: event.name,
            ...review.variant,
            fixedBuild: event.build.build,
            cluster: event.cluster,
          });
          break;
        case 'unconfirmed':
          if (this.unconfirmedCounts[event.told.notificationId ? 'told' : 'known']++ < MAX_LISTED)
            unconfirmed.push(event.told);
          break;
        case 'withdrawn':
          work.effects.withdrawCase(event.notificationId, event.name);
          break;
        case 'fixed-under-issue':
          work.effects.fixedIssues.add(event.issueId);
          this.fixes[event.issueId] = event.build;
      }
    }
  }
}
