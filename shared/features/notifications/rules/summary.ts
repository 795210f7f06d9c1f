import { notificationsAcrossAbis } from '../../../model/abis';
import { groupBy } from '../../../model/lists';
import { totalOf, type Notification } from '../../../model/notification';
import { linesOf, subjectPathOf, type Line } from '../../../model/notification-lines';
import { pagePaths } from '../../../model/pages';
import type { Settings } from '../../../model/settings';
import { counted } from '../../../model/wording';
import { incidentKey } from './incident';
import { titleOf } from './title';

/** What a person reads, before a channel gives it a form. Nothing in it is escaped. */
export interface Summary {
  title: string;
  sections: Section[];
  /** Says how many sections were left out. */
  more?: string;
  hasBroken?: boolean;
  /** Of the list of notifications. */
  path: string;
}

export interface Section {
  heading: string;
  path: string;
  /** When it is about only one. */
  module?: string;
  lines: Line[];
  /** Says how many lines were left out. */
  more?: string;
}

/** Fewer say too little about a module, so whole modules are left out instead. */
const MIN_LINES_A_SECTION = 3;
const NAMED_IN_INCIDENT = 3;
/** Longer ones are refused or cut on the way. */
const MAX_LINK_LENGTH = 1000;

/** Renders a summary of at most `maxLines`, and of fewer while the result is over `maxBytes`. */
export function renderWithin<Payload>(
  notifications: readonly Notification[],
  { maxLines, maxBytes }: { maxLines: number; maxBytes: number },
  render: (summary: Summary) => Payload,
): Payload {
  for (let lines = maxLines; ; lines = Math.ceil(lines / 2)) {
    const payload = render(summarize(notifications, lines));
    if (lines === 1 || jsonBytes(payload) <= maxBytes) return payload;
  }
}

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** Undefined when the dashboard's address is not known, or the link would be too long to work. */
export function linkTo({ VTS_PUBLIC_URL }: Settings, path: string): string | undefined {
  const link = VTS_PUBLIC_URL && VTS_PUBLIC_URL.replace(/\/+$/, '') + path;
  return link && link.length <= MAX_LINK_LENGTH ? link : undefined;
}

/** Trouble in the lab comes first, then builds' verdicts, then the modules with the most breakages. */
function summarize(notifications: readonly Notification[], maxLines: number): Summary {
  const incidents = notifications.filter(incidentKey);
  const results = notificationsAcrossAbis(notifications.filter((each) => !incidentKey(each)));
  const broken = (some: Notification[]) => some.reduce((sum, each) => sum + each.brokenTotal, 0);
  const isVerdict = (some: Notification[]) => Number(some[0]!.kind === 'readiness');
  const modules = [...groupBy(results, ({ module }) => module).values()].sort(
    (a, b) =>
      isVerdict(b) - isVerdict(a) ||
      broken(b) - broken(a) ||
      a[0]!.module.localeCompare(b[0]!.module, 'en', { numeric: true }),
  );
  const shown = modules.slice(0, Math.ceil(maxLines / MIN_LINES_A_SECTION));
  const linesEach = Math.ceil(maxLines / (shown.length + Math.min(incidents.length, 1)));
  const left = modules.length - shown.length;
  return {
    title: titleOf(notifications),
    sections: [
      ...(incidents.length > 0 ? [labSection(incidents, linesEach)] : []),
      ...shown.map((ofModule) => moduleSection(ofModule, linesEach)),
    ],
    more: left > 0 ? `and ${counted(left, 'more module')}` : undefined,
    hasBroken: broken(results) > 0,
    path: pagePaths.notifications(),
  };
}

function moduleSection(notifications: Notification[], maxLines: number): Section {
  const { module } = notifications[0]!;
  const rank = ({ tone }: Line) => ['bad', 'warn', 'good'].indexOf(tone);
  const lines = notifications.flatMap((each) => linesOf(each)).sort((a, b) => rank(a) - rank(b));
  const total = notifications.reduce((sum, each) => sum + totalOf(each), 0);
  return { heading: module, module, path: subjectPathOf(notifications[0]!), ...capped(lines, total, maxLines) };
}

function labSection(notifications: Notification[], maxLines: number): Section {
  const modulesOf = (some: Notification[]) => [...new Set(some.map(({ module }) => module))].sort();
  const lines = [...groupBy(notifications, (each) => incidentKey(each)!).values()].map((incident) => {
    const line = linesOf(incident[0]!)[0]!;
    const modules = modulesOf(incident);
    const named = modules.slice(0, NAMED_IN_INCIDENT).join(', ');
    const others = modules.length - NAMED_IN_INCIDENT;
    return {
      ...line,
      name: others > 0 ? `${named} and ${counted(others, 'more module')}` : named,
      reason: line.name,
      path: modules.length === 1 ? line.path : pagePaths.notifications(),
    };
  });
  const [module, another] = modulesOf(notifications);
  const about =
    another === undefined
      ? { heading: module!, module, path: pagePaths.module(module!) }
      : { heading: 'The lab', path: pagePaths.notifications() };
  return { ...about, ...capped(lines, lines.length, maxLines) };
}

function capped(all: Line[], total: number, maxLines: number): Pick<Section, 'lines' | 'more'> {
  const lines = all.slice(0, maxLines);
  const left = total - lines.length;
  return { lines, more: left > 0 ? `and ${left.toLocaleString('en-US')} more` : undefined };
}
