// Whether a module that no whole run took to its end has been finished by filtered ones.
import type { Run } from '../../../model/run';
import { OWN_SUBPLAN } from '../../../model/subplans';

/** What the runs of one module on one ABI say together. */
export interface Progress {
  /** Cases that have a result. One that is skipped in a run that broke off may never have been reached. */
  results: number;
  /** Cases that some run lists, and that have no result. */
  unreached: string[];
  /** How many cases the module has, where a run says so. */
  total?: number;
  /** How many it had on a recent build. A module may make its cases from what the device offers. */
  usualTotal?: number;
  /** The filtered runs that ran to their end. */
  filtered: (Pick<NonNullable<Run['scope']>, 'subplan'> & {
    /** If it was told only what to leave out: those of them that have no result. */
    excluded?: string[];
    /** The name of the subplan that we write for its plan and build. */
    ownSubplan: string;
    reachedNewCases: boolean;
  })[];
}

/** Each is a list of cases without results. The module is finished if all on any one list have waivers. */
export function waysToFinish({ results, unreached, total, usualTotal, filtered }: Progress): string[][] {
  return filtered.flatMap(({ excluded, subplan, ownSubplan, reachedNewCases }) => {
    const leftOut = [...new Set([...unreached, ...(excluded ?? [])])];
    if (excluded) return [leftOut];
    const isOwn = subplan === ownSubplan;
    const size = total ?? (isOwn ? undefined : usualTotal);
    if (size !== undefined) return results + unreached.length >= size ? [leftOut] : [];
    // A result does not say what its subplan held. Ours and Google's include an unfinished module less what has passed,
    // and only such a subplan can reach cases that no attempt had listed. Ours for another build held what was left there.
    const isForeign = subplan !== undefined && !subplan.startsWith(OWN_SUBPLAN);
    return isOwn || (isForeign && reachedNewCases) ? [leftOut] : [];
  });
}
