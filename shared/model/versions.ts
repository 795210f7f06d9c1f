function compareLists<Item>(left: Item[], right: Item[], compare: (left: Item, right: Item) => number): number {
  for (let at = 0; at < left.length && at < right.length; at++) {
    const difference = compare(left[at]!, right[at]!);
    if (difference) return difference;
  }
  return left.length - right.length;
}

/** By their numbers, so that 02.00.04.1 lies before 02.00.05, 14_r2 before 14_r10, and 12_r6 before 12.1_r1. */
export function compareVersions(left: string, right: string): number {
  const groupsOf = (version: string) => (version.match(/\d+(\.\d+)*/g) ?? []).map((group) => group.split('.'));
  if (left === right) return 0;
  // Most build IDs are plain numbers of one length, and the alert job sorts them for every module.
  if (left.length === right.length && /^\d+$/.test(left + right)) return left < right ? -1 : 1;
  return compareLists(groupsOf(left), groupsOf(right), (one, other) =>
    compareLists(one, other, (a, b) => Number(BigInt(a) - BigInt(b))),
  );
}

export function compareSuites(left: { suiteVersion?: string }, right: typeof left): number {
  return compareVersions(left.suiteVersion ?? '', right.suiteVersion ?? '');
}
