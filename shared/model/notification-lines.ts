// The words of a notification, for mail, chat and the dashboard alike.
import type { BrokenCase, LevelChange, Notification, NotificationOf } from './notification';
import { pagePaths, withQuery } from './pages';
import { timeScaleOf } from './point-unit';
import { shownParts, variantKey, type Variant } from './run';
import { counted } from './wording';

/** One thing that happened. `name`, `detail` and `reason` hold users' text. */
export interface Line {
  label: string;
  tone: 'bad' | 'good' | 'warn';
  name: string;
  detail: string;
  reason?: string;
  /** Of the page that shows it. */
  path: string;
}

const inUtc = (iso: string) => `${iso.slice(0, 16).replace('T', ' ')} UTC`;

export function linesOf(notification: Notification, formatTime = inUtc): Line[] {
  const { module } = notification;
  const aboutCase = (item: Variant & { case: string; runId?: string }, ...facts: (string | undefined)[]) => ({
    name: item.case,
    detail: joined(...facts, variantName(item)),
    path: item.runId ? pagePaths.run(module, item.runId, item.case) : pagePaths.case(module, item.case),
  });
  switch (notification.kind) {
    case 'cases':
      return [
        ...notification.broken.map((item): Line => ({
          label: 'Broken',
          tone: 'bad',
          reason: item.reason,
          ...aboutCase(item, range(item)),
        })),
        ...notification.fixed.map((item): Line => ({
          label: 'Fixed',
          tone: 'good',
          ...aboutCase(item, item.fixedBuild && `passes in ${item.fixedBuild}`),
        })),
      ];
    case 'failure-rate':
      return notification.rises.map((item) => ({
        label: 'Fails more often',
        tone: 'warn',
        ...aboutCase(
          item,
          `${percent(item.before * 100)} → ${percent(item.after * 100)} of builds`,
          item.sinceBuild && `since ${item.sinceBuild}`,
        ),
      }));
    case 'performance':
    case 'performance-digest':
      return notification.changes.map((change) => changeLine(module, change));
    case 'coverage':
      return [coverageLine(notification)];
    case 'lab-fault':
      return [faultLine(notification)];
    case 'quiet':
      return [quietLine(notification, formatTime)];
    case 'readiness':
      return [readinessLine(notification)];
  }
}

/** Of the page of a notification's module, or of its product's builds. */
export function subjectPathOf(notification: Notification): string {
  if (notification.kind !== 'readiness') return pagePaths.module(notification.module);
  return pagePaths.builds(notification.verdict);
}

function readinessLine({ verdict }: NotificationOf<'readiness'>): Line {
  return {
    ...(verdict.ready ? { label: 'Ready', tone: 'good' } : { label: 'No longer ready', tone: 'bad' }),
    name: `Build ${verdict.build}`,
    detail: verdict.summary,
    path: pagePaths.build(verdict),
  };
}

function range({ firstFailedBuild, lastPassedBuild }: BrokenCase): string {
  return joined(
    lastPassedBuild && `last passed in ${lastPassedBuild}`,
    firstFailedBuild && `first failed in ${firstFailedBuild}`,
  );
}

export function changeLine(module: string, change: LevelChange): Line {
  const { before, after, unit = '' } = change;
  const { factor = 1, symbol = unit } = timeScaleOf(unit, after ?? 0) ?? {};
  const levels =
    before !== undefined &&
    after !== undefined &&
    `${amount(before * factor)} → ${amount(after * factor)} ${symbol}`.trim();
  const size = `${change.percent > 0 ? '+' : ''}${percent(change.percent)}`;
  return {
    ...(change.direction === 'regression' ? { label: 'Regressed', tone: 'bad' } : { label: 'Improved', tone: 'good' }),
    name: joined(change.point, change.series),
    detail: joined(size, levels, change.build && `since ${change.build}`, variantName(change)),
    path: withQuery(pagePaths.performance(module), { q: change.point, variant: variantKey(change) }),
  };
}

function coverageLine({ module, variant, before, after, sinceBuild, runId }: NotificationOf<'coverage'>): Line {
  return {
    label: 'Coverage fell',
    tone: 'warn',
    name: `${percent(before)} → ${percent(after)} of lines`,
    detail: joined(sinceBuild && `since ${sinceBuild}`, variantName(variant)),
    path: withQuery(pagePaths.coverage(module), {
      run: runId,
      variant: variantKey(variant),
      view: 'changes',
      since: sinceBuild,
    }),
  };
}

function faultLine({ module, variant, build, host, reason, runId }: NotificationOf<'lab-fault'>): Line {
  return {
    label: 'Lab fault',
    tone: 'warn',
    name: reason,
    detail: joined(build?.name && `in ${build.name}`, host && `on ${host}`, variantName(variant)),
    path: runId ? pagePaths.run(module, runId) : pagePaths.module(module),
  };
}

function quietLine(
  { module, variant, lastRunAt, usualGapMs }: NotificationOf<'quiet'>,
  formatTime: typeof inUtc,
): Line {
  return {
    label: 'Gone quiet',
    tone: 'warn',
    name: `No run since ${formatTime(lastRunAt)}`,
    detail: joined(`usually every ${duration(usualGapMs)}`, variantName(variant)),
    path: pagePaths.runs(module),
  };
}

export function variantName(variant?: Variant): string {
  return shownParts(variant ?? {}).join(' / ');
}

function joined(...facts: (string | false | null | undefined)[]): string {
  return facts.filter(Boolean).join(' · ');
}

function amount(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 4 });
}

function percent(value: number): string {
  return `${value.toLocaleString('en-US', { maximumFractionDigits: 1 })}%`;
}

function duration(milliseconds: number): string {
  const minutes = Math.max(Math.round(milliseconds / 60_000), 1);
  if (minutes < 120) return counted(minutes, 'minute');
  return minutes < 48 * 60 ? counted(Math.round(minutes / 60), 'hour') : counted(Math.round(minutes / 1440), 'day');
}
