// What a file is good for, by its path alone.
import { posix } from 'node:path';

/**
 * `logcat` covers a device's whole session, and `excerpt` some of it. `harness` is Mobly's own log, and `host`
 * Tradefed's.
 */
export type LogRole = 'logcat' | 'excerpt' | 'harness' | 'host';

const ROLES: [RegExp, LogRole?][] = [
  [/^(?:\._|device_logcat_(?:setup|teardown)_|end_host_log|host_log_before_sharding)/],
  [/^(?:device_logcat|logcat(?:\.\w+)*$)/, 'logcat'],
  [/^(?:host_log|xts_tf_output)/, 'host'],
  [/^test_log\.DEBUG$|^test_log\.INFO$/, 'harness'],
  [/logcat[^/.]*$|logcat.*\.(?:txt|log|gz|zip)$/i, 'excerpt'],
];

export function roleOf(path: string): LogRole | undefined {
  const name = posix.basename(path);
  return ROLES.find(([pattern]) => pattern.test(name))?.[1];
}

/** The name that an xTS invocation's folders of results and of logs share. */
export function stampOf(path: string): string | undefined {
  return /(?:^|\/)logs\/(\d{4}\.\d\d\.\d\d_[^/]+)\//.exec(path)?.[1];
}

/** Serials can hold any separator, so only known ones are looked for. */
export function serialIn(path: string, serials: readonly string[]): string | undefined {
  const name = posix.basename(path);
  const found = serials.filter((serial) => name.includes(serial) || name.includes(serial.replaceAll(':', '_')));
  return found.sort((left, right) => right.length - left.length)[0];
}

/** A case's name as files have it. */
export function fileKeyOf(name: string): string {
  return name.replaceAll('/', '_');
}

/** The keys of the cases that a file may be named after. */
export function ownersOf(path: string): string[] {
  const folders = path.split('/');
  const name = folders.pop()!;
  if (name.startsWith('._') || /bugreport/i.test(name)) return [];
  // Tradefed: `CLASS#METHOD-…`, and for an interactive test `CLASS#METHOD__…`. A method can hold either.
  if (name.includes('#')) return [...name.matchAll(/-|__/g)].map(({ index }) => name.slice(0, index));
  // Android Gradle: `logcat-CLASS-METHOD.txt`.
  const [, className, method] = /^logcat-([^-]+)-(.+)\.txt$/.exec(name) ?? [];
  if (className) return [`${className}#${method}`];
  // Mobly: `CLASS/METHOD-TIME/…`.
  return folders.slice(1).map((folder, at) => `${folders[at]}#${folder.replace(/-\d+$/, '')}`);
}

/** Any two folders can spell a class and a method, but Mobly's methods begin with `test`. */
export function mayBeEvidence(path: string): boolean {
  return roleOf(path) !== undefined || ownersOf(path).some((key) => path.includes('#') || key.includes('#test_'));
}

/** The logcats of whole sessions or, without any, the excerpts that are not named after one case. */
export function sharedLogsAmong<File extends { path: string; role?: LogRole }>(files: readonly File[]): File[] {
  const logcats = files.filter(({ role }) => role === 'logcat');
  const isOfOneCase = (path: string) => /#|(^|\/)logcat-|(^|\/)test_[^/]*\/[^/]*$/.test(path);
  return logcats.length > 0 ? logcats : files.filter(({ role, path }) => role === 'excerpt' && !isOfOneCase(path));
}

/** The CLI sends these. A bug report is too large, and cannot be masked. */
export function isWorthSending(path: string, hasFailures: boolean): boolean {
  const role = roleOf(path);
  if (!hasFailures) return role === 'host';
  return role !== undefined || (posix.basename(path).includes('#') && ownersOf(path).length > 0);
}

/** A report gives a path on the test host. The file is the one that shares most of its end, if only one does. */
export function findByEnd<File extends { path: string }>(namesakes: readonly File[], path: string): File | undefined {
  const wanted = path.split(/[\\/]/).reverse();
  const shared = (file: File) => {
    const parts = file.path.split('/').reverse();
    const differsAt = parts.findIndex((part, at) => part !== wanted[at]);
    return differsAt < 0 ? parts.length : differsAt;
  };
  const [best, rival] = bestOf(namesakes, shared);
  return rival ? undefined : best;
}

export function bestOf<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item[] {
  const scores = items.map(scoreOf);
  const best = scores.reduce((most, score) => Math.max(most, score), -Infinity);
  return items.filter((_, at) => scores[at] === best);
}

const MEDIA: [type: string, start: RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['video/mp4', /^.{4}ftyp/s],
];

/** By content, never by name: none of these can run a script, as an SVG could. */
export function mediaTypeOf(head: Buffer): string | undefined {
  const start = head.toString('latin1', 0, 12);
  return MEDIA.find(([, pattern]) => pattern.test(start))?.[0];
}
