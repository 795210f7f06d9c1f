// Decides what belongs to a failure. Markers and files name neither the module, the ABI nor the attempt.
import { bestOf, type LogRole } from './files';
import type { HostResult } from './host-log';
import type { Part } from './markers';

export interface Failure {
  /** As its run has it, perhaps with a qualifier such as ` [Pixel 8]`. */
  name: string;
  /** `ABI NAME` */
  module: string;
  /** Of its trace or its message. */
  firstLine: string;
  /** Its place among the upload's failures of this name, and their number. */
  namesakes: { at: number; count: number };
}

/** Where something lies, with slashes, and on which device. */
export interface Placed {
  path: string;
  serial?: string;
}

export interface FoundPart<File> extends Part {
  file: File;
}

export function withoutQualifier(name: string): string {
  return name.replace(/ \[.*\]$/s, '');
}

/** Mobly's log has no class. */
export function namesInLogs({ name }: Failure): string[] {
  return [...new Set([name, withoutQualifier(name), withoutQualifier(name).replace(/^.*#/, '')])];
}

/** Leaves out what is another device's, and what lies further from the failure's own folder than the rest. */
export function nearest<Item>(
  items: readonly Item[],
  placeOf: (item: Item) => Placed,
  { name, module }: Failure,
  serial?: string,
): Item[] {
  const hints = `${name.slice(withoutQualifier(name).length)} ${module}`;
  const possible = items.filter((item) => !serial || (placeOf(item).serial ?? serial) === serial);
  const hinted = (item: Item) =>
    placeOf(item)
      .path.split('/')
      .filter((part) => part && hints.includes(part));
  return bestOf(possible, (item) => hinted(item).length);
}

/** The device on which the host logs say that it failed, if there is just one. */
export function serialOfFailure({ module }: Failure, results: readonly HostResult[]): string | undefined {
  const failed = results.filter((result) => result.hasFailed && (result.module ?? module) === module);
  return onlyOne(failed.map(({ serial }) => serial));
}

export function onlyOne(serials: readonly (string | undefined)[]): string | undefined {
  const [serial, another] = new Set(serials.filter(Boolean));
  return another ? undefined : serial;
}

/** A session's logcat goes on past the failure, and so has the crash that an excerpt can lack. */
const PREFERENCE: (LogRole | undefined)[] = ['harness', 'excerpt', 'logcat'];

/** `parts` are all the times that a test of this name ran, in order. */
export function choosePart<File extends Placed & { role?: LogRole }>(
  failure: Failure,
  parts: readonly FoundPart<File>[],
  results: readonly HostResult[],
  serial: string | undefined,
): FoundPart<File> | undefined {
  const near = nearest(parts, ({ file }) => file, failure, serial);
  const failed = bestOf(
    near.filter(({ isClean }) => !isClean),
    ({ file }) => PREFERENCE.indexOf(file.role),
  );
  if (failed.length <= 1) return failed[0];

  // A full logcat loses its oldest lines, so the two lists are paired from their ends.
  const onDevice = results.filter((result) => !serial || (result.serial ?? serial) === serial);
  const own = onDevice.findLastIndex(({ hasFailed, module }) => hasFailed && module === failure.module);
  const paired = near.filter(({ file }) => file.role === failed[0]!.file.role).at(own - onDevice.length);
  if (own >= 0 && paired && !paired.isClean) return paired;

  const alike = bestOf(failed, ({ exception }) => Number(exception === failure.firstLine));
  return alike.length === failure.namesakes.count ? alike[failure.namesakes.at] : alike.at(-1);
}
