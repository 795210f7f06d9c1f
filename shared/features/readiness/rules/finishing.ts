// Whether a module that no whole run took to its end has been finished by filtered ones.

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
  filtered: {
    /** If it was told only what to leave out: those of them that have no result. */
    excluded?: string[];
    subplan?: SubplanKind;
    /** It has cases that no whole run lists, and none that one had passed. */
    wentOn: boolean;
  }[];
}

/** Ours for this build by its name, or one that may be ours under another name. */
export type SubplanKind = 'own' | 'renamed';

/** Each is a list of cases without results. The module is finished if all on any one list have waivers. */
export function waysToFinish({ results, unreached, total, usualTotal, filtered }: Progress): string[][] {
  return filtered.flatMap(({ excluded, subplan, wentOn }) => {
    const leftOut = [...new Set([...unreached, ...(excluded ?? [])])];
    if (excluded) return [leftOut];
    const size = total ?? (subplan === 'own' ? undefined : usualTotal);
    if (size !== undefined) return results + unreached.length >= size ? [leftOut] : [];
    // A result does not say what its subplan held. Ours and Google's include an unfinished module less what has passed.
    return subplan === 'own' || (subplan === 'renamed' && wentOn) ? [leftOut] : [];
  });
}
