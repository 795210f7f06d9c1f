import { InvalidUpload } from '../../../model/errors';

/** What one run may hold. Each takes a few hundred MB at its limit. */
const RUN_LIMITS = {
  'profiling values': 20_000_000,
  'lines of coverage': 20_000_000,
  'profiling points and covered files': 500_000,
  'characters in the names of its points and files': 100_000_000,
};

/** Counts a run's measurements against its limits. A negative count gives room back. */
export class Holdings {
  private readonly held = new Map<string, number>();

  holdEntry(names: string, count: 1 | -1 = 1): void {
    this.hold('profiling points and covered files', count);
    this.hold('characters in the names of its points and files', count * names.length);
  }

  hold(what: keyof typeof RUN_LIMITS, count: number): void {
    const held = (this.held.get(what) ?? 0) + count;
    this.held.set(what, held);
    if (count > 0 && held > RUN_LIMITS[what])
      throw new InvalidUpload(`A run has more than the limit of ${RUN_LIMITS[what].toLocaleString('en')} ${what}.`);
  }
}

/** Spreading a million arguments would overflow the stack. */
export function append<Item>(list: Item[], more: readonly Item[]): void {
  for (const item of more) list.push(item);
}
