// Decides, case by case, what is told of a variant's breakages. Each entry of the list remembers its notification.
import { MAX_LISTED, type NotificationOf, type NotifiedBuild } from '../../../model/notification';
import { variantKey, type Variant } from '../../../model/run';
import { linesOfCause, positionsOf } from '../../cases';
import type { Issue, IssueFinder } from '../../issues';
import { notificationId } from '../../notifications';
import { isLater, type BuildOrder, type BuildPlace } from '../../runs';
import type { CaseRecord } from '../rules/case-record';
import type { CaseTable, Records } from '../rules/case-table';
import { flakinessOf } from '../rules/flakiness';
import type { BreakageEntry, ToldBreakage, VariantReview } from '../rules/module-state';
import { endOf, isSameBreakage, isWorthTelling, lastFix, spanOf } from '../rules/telling';
import { addPage } from '../store/module-state';
import { compareLists, type Current, type Ended } from './breakage-list';
import { ClusterCounter } from './clusters';
import { withdrawCase, type News } from './news';
import type { VariantUpdate } from './review';
import { findFlakingElsewhere } from './siblings';
import type { ModuleWork } from './work';

/** A variant as it is now, and as it was at its last review. */
export interface Subject {
  variant: Variant;
  order: BuildOrder;
  build: NotifiedBuild;
  table: CaseTable;
  names: string;
  old: Records & Pick<VariantReview, 'pages'>;
  unconfirmed: readonly ToldBreakage[];
  changedBuilds: VariantUpdate['changedBuilds'];
  siblings: readonly VariantUpdate[];
  findIssues: IssueFinder;
  /** The fixes of the ended issues that `findIssues` knows. Such an issue covers no breakage that began after its fix. */
  doubtedFixes: ReadonlyMap<string, BuildPlace>;
  /** Nothing is told of a variant that has gone. */
  retired: boolean;
}

type Told = Pick<NotificationOf<'cases'>, 'broken' | 'brokenTotal' | 'fixed' | 'fixedTotal'>;
type Listed = Pick<
  VariantReview,
  'pages' | 'unconfirmed' | 'clusters' | 'knownCount' | 'newCount' | 'coveringIssues' | 'issueFixes'
>;

export class BreakageReview {
  private readonly told: Told = { broken: [], brokenTotal: 0, fixed: [], fixedTotal: 0 };
  private readonly counts = { knownCount: 0, newCount: 0 };
  private readonly coveringIssues = new Set<string>();
  private readonly issueFixes: Record<string, BuildPlace> = {};
  /** Those of the last review that are not breakages again, by name; and those of this one. */
  private readonly wereUnconfirmed: Map<string, ToldBreakage>;
  private readonly unconfirmed: ToldBreakage[] = [];
  private readonly clusters: ClusterCounter;
  private readonly heading;
  private readonly noticeId: string;
  /** Hundreds of thousands of cases can share one record. */
  private readonly judged = new Map<CaseRecord, { isWorthTelling: boolean; fixedIn: ReturnType<typeof lastFix> }>();

  constructor(
    private readonly work: ModuleWork,
    private readonly subject: Subject,
    private readonly news: News,
  ) {
    const { module, version } = work;
    this.clusters = new ClusterCounter(module);
    this.wereUnconfirmed = new Map(subject.unconfirmed.map((told) => [told.name, told]));
    this.heading = { kind: 'cases', module, identity: [version, variantKey(subject.variant)] } as const;
    this.noticeId = notificationId(this.heading);
  }

  async run(): Promise<Listed> {
    const { work, subject, told } = this;
    const pages: Listed['pages'] = [];
    for await (const { current, ended } of compareLists(work, subject, subject.old)) {
      for (const each of ended) this.end(each);
      const suspects = current.filter(({ record }) => this.judge(record).isWorthTelling);
      const flaking = await findFlakingElsewhere(work, subject, suspects);
      const entries = current.map((each) => this.list(each, flaking.has(each)));
      if (entries.length > 0) pages.push({ id: addPage(work.blocks, entries), first: entries[0]!.name });
      await work.blocks.drain();
    }
    await this.confirmFixes();
    if (told.brokenTotal + told.fixedTotal > 0)
      this.news.drafts.push({ ...this.heading, build: subject.build, ...told });
    return {
      pages,
      unconfirmed: this.unconfirmed,
      clusters: this.clusters.largest(),
      ...this.counts,
      coveringIssues: [...this.coveringIssues].sort(),
      issueFixes: this.issueFixes,
    };
  }

  private judge(record: CaseRecord) {
    if (!this.judged.has(record)) {
      const fixedIn = lastFix({ record, builds: this.subject.table.builds });
      this.judged.set(record, { isWorthTelling: isWorthTelling(record), fixedIn });
    }
    return this.judged.get(record)!;
  }

  private list(current: Current, isFlaking: boolean): BreakageEntry {
    const { name, message, record, position, old } = current;
    const { order, table, findIssues, doubtedFixes, retired } = this.subject;
    const after = { record, builds: table.builds };
    const judged = this.judge(record);

    const issues = findIssues({ name, message, fixedIn: judged.fixedIn }).filter(({ id }) => {
      const fix = doubtedFixes.get(id);
      return !fix || !isLater(order, spanOf(after).first, fix);
    });
    for (const { id } of issues) this.coveringIssues.add(id);
    if (issues.length > 0) this.counts.knownCount++;
    else if (record.streak!.first === table.newest) this.counts.newCount++;

    const told = (old && this.toldOf(old)) ?? this.wereUnconfirmed.get(name);
    const isRegression = old !== undefined && this.endIssuesByLateFix(old, record);
    let notice = told && !isRegression && isSameBreakage(order, told, spanOf(after)) ? told.notice : undefined;
    const isSilent = !judged.isWorthTelling || isFlaking || issues.length > 0 || retired;
    if (!notice && !isSilent) notice = this.announce(current);
    if (notice) this.wereUnconfirmed.delete(name);
    if (old && !isSameBreakage(order, this.spanOf(old), spanOf(after))) this.end({ old, record }, notice !== undefined);
    const cluster = this.clusters.add(current, issues.length > 0);
    return {
      name,
      record: table.cases[position]!,
      message,
      cluster,
      notice,
      flakesElsewhere: (isFlaking && !notice) || undefined,
    };
  }

  private announce({ name, message, record: { streak, lastPassed } }: Current): string {
    const { variant, table } = this.subject;
    if (this.told.brokenTotal++ < MAX_LISTED) {
      this.told.broken.push({
        case: name,
        ...variant,
        firstFailedBuild: table.builds[streak!.first]!.build,
        lastPassedBuild: lastPassed === undefined ? null : table.builds[lastPassed]!.build,
        reason: message && linesOfCause(message).join(' '),
        runId: streak!.runId,
      });
    }
    return this.noticeId;
  }

  /** A case that has just been told as broken anew is not called fixed beside that. */
  private end({ old, record }: Ended, isToldAnew = false): void {
    const { order, table, findIssues, changedBuilds } = this.subject;
    const span = this.spanOf(old);
    const end = endOf(order, span, record && { record, builds: table.builds });
    // The notice of a case that was removed from the module was true, and stands.
    if (end === 'undone' && changedBuilds.has(span.first.key)) withdrawCase(this.news, old);
    if (typeof end === 'object') this.noteFix(findIssues(old), record!, end);
    const told = this.toldOf(old);
    if (told && !isToldAnew) this.tellEnd(told, end);
  }

  /** A pass that arrives late can cut a known breakage in two. Answers whether its later part has lost an issue so. */
  private endIssuesByLateFix(old: BreakageEntry, record: CaseRecord): boolean {
    const { order, findIssues, old: before } = this.subject;
    const { fixedIn } = this.judge(record);
    const { first, last } = this.spanOf(old);
    if (!fixedIn || !isLater(order, fixedIn, first) || !isLater(order, last, fixedIn)) return false;
    const earlierFix = lastFix({ record: before.records[old.record]!, builds: before.builds });
    const remaining = findIssues({ ...old, fixedIn });
    const spent = findIssues({ ...old, fixedIn: earlierFix }).filter((issue) => !remaining.includes(issue));
    this.noteFix(spent, record, fixedIn);
    return spent.length > 0;
  }

  private noteFix(issues: readonly Issue[], { outcomes }: CaseRecord, build: BuildPlace): void {
    if (issues.length === 0 || flakinessOf(outcomes).flaky) return;
    for (const { id } of issues) {
      this.news.fixedIssues.add(id);
      this.issueFixes[id] = build;
    }
  }

  private async confirmFixes(): Promise<void> {
    const { order, table, names } = this.subject;
    const positions = await positionsOf(this.work.services.entities, names, [...this.wereUnconfirmed.keys()]);
    for (const [at, told] of [...this.wereUnconfirmed.values()].entries()) {
      const record = table.records[table.cases[positions[at]!] ?? 0];
      if (record) this.tellEnd(told, endOf(order, told, { record, builds: table.builds }));
    }
  }

  private tellEnd(told: ToldBreakage, end: ReturnType<typeof endOf>): void {
    const { variant, retired } = this.subject;
    if (end === 'unconfirmed' && this.unconfirmed.length < MAX_LISTED) this.unconfirmed.push(told);
    if (typeof end === 'object' && !retired && this.told.fixedTotal++ < MAX_LISTED) {
      this.told.fixed.push({ case: told.name, ...variant, fixedBuild: end.build });
    }
  }

  private toldOf(old: BreakageEntry): ToldBreakage | undefined {
    return old.notice ? { name: old.name, notice: old.notice, ...this.spanOf(old) } : undefined;
  }

  private spanOf({ record }: BreakageEntry) {
    const { records, builds } = this.subject.old;
    return spanOf({ record: records[record]!, builds });
  }
}
