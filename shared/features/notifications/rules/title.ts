import { notificationsAcrossAbis } from '../../../model/abis';
import { totalOf, shortened, type Notification } from '../../../model/notification';
import { counted } from '../../../model/wording';
import { incidentKey } from './incident';

const MAX_NAME_LENGTH = 80;

/** One line, such as `VtsHalLight: 2 cases broken, 1 case fixed (build 1234)`. */
export function titleOf(all: readonly Notification[]): string {
  const notifications = notificationsAcrossAbis(all);
  const ofKind = (kind: Notification['kind']) => notifications.filter((each) => each.kind === kind);
  const sum = (some: readonly Notification[], count = totalOf) => some.reduce((total, each) => total + count(each), 0);
  const distinct = (some: readonly Notification[], keyOf: (each: Notification) => string | undefined) =>
    [...new Set(some.map(keyOf))].filter((key): key is string => Boolean(key));
  const part = (count: number, noun: string, after = '') => count > 0 && `${counted(count, noun)} ${after}`.trim();
  const verdicts = notifications.flatMap((each) => (each.kind === 'readiness' ? each.verdict : []));
  const parts = [
    ...[true, false].map((isReady) => {
      const builds = verdicts.filter(({ ready }) => ready === isReady).map(({ build }) => onOneLine(build));
      const state = isReady ? 'ready' : 'no longer ready';
      return builds.length === 1 ? `build ${builds[0]} ${state}` : part(builds.length, 'build', state);
    }),
    part(
      sum(notifications, (each) => each.brokenTotal),
      'case',
      'broken',
    ),
    part(
      sum(notifications, (each) => each.fixedTotal),
      'case',
      'fixed',
    ),
    part(sum(ofKind('failure-rate')), 'case', 'failing more often'),
    part(distinct(ofKind('lab-fault'), incidentKey).length, 'lab fault'),
    part(distinct(ofKind('quiet'), (each) => each.module).length, 'module', 'gone quiet'),
    part(sum(ofKind('performance')), 'performance regression'),
    part(ofKind('coverage').length, 'coverage fall'),
    part(sum(ofKind('performance-digest')), 'change', 'in the daily performance digest'),
  ];
  const ofModules = notifications.filter(({ kind }) => kind !== 'readiness');
  const [named, noun] = ofModules.length > 0 ? [ofModules, 'module'] : [notifications, 'product'];
  const modules = distinct(named, (each) => each.module);
  const builds = distinct(notifications, (each) => each.build?.name);
  const where = modules.length === 1 ? onOneLine(modules[0]!) : counted(modules.length, noun);
  const when = builds.length === 1 ? `build ${onOneLine(builds[0]!)}` : counted(builds.length, 'build');
  return `${where}: ${parts.filter(Boolean).join(', ')}${builds.length > 0 ? ` (${when})` : ''}`;
}

export function onOneLine(text: string, maxLength = MAX_NAME_LENGTH): string {
  return shortened(text, maxLength).replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ');
}
