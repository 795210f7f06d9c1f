// Decides which of the results that share a name are one case, and names the others.
import { isFailing, type CaseResult } from '../../../model/cases';
import { groupBy } from '../../../model/lists';
import { verdictOfResults } from './fold-cases';

/** Keeps a qualified name within what a block of names can hold. */
const MAX_QUALIFIER_LENGTH = 4096;

/**
 * An aggregate repeats its parts, so the results of one level count, and those of the others do not. That is the
 * lowest, unless only a higher one shows a failure: then a part is missing from the upload.
 */
export function withoutAggregated(results: readonly CaseResult[]): readonly CaseResult[] {
  const levels = [...groupBy(results, ({ aggregateLevel = 0 }) => aggregateLevel)].sort(([a], [b]) => a - b);
  if (levels.length === 1) return results;
  return (levels.find(([, level]) => hasFailedCase(level)) ?? levels[0]!)[1];
}

function hasFailedCase(results: readonly CaseResult[]): boolean {
  if (!results.some(({ result }) => isFailing(result))) return false;
  const cases = groupBy(tellApart(results).named, ({ name }) => name);
  return [...cases.values()].some((attempts) => verdictOfResults(attempts) === 'failed');
}

export interface ToldApart {
  /** No name sorts before the original. Results that have one name now also have one origin, and fold as retries. */
  named: CaseResult[];
  /** Whether a repeat got a number although it may be a retry. */
  hasUnknownRepeat: boolean;
}

/** Results of one name are different cases if their origins differ, or if they are repeats that are no retries. */
export function tellApart(results: readonly CaseResult[]): ToldApart {
  const first = results[0]!.origin ?? [];
  const width = results.reduce((widest, { origin }) => Math.max(widest, origin?.length ?? 0), 0);
  const differing = Array.from({ length: width }, (_, part) => part).filter((part) =>
    results.some(({ origin }) => (origin?.[part] ?? '') !== (first[part] ?? '')),
  );
  const repeatCounts = new Map<string, number>();
  // Different origins can spell the same qualifier, and are then numbered.
  const spellings = new Map<string, Map<string, number>>();
  let hasUnknownRepeat = false;

  const named = results.map(({ repeats, ...result }) => {
    const parts = differing.map((part) => result.origin?.[part] ?? '');
    // Each attempt counts anew, so that the second test of a rerun meets the second of the first run.
    const counted = JSON.stringify([parts, result.attempt]);
    const repeat = repeats ? (repeatCounts.get(counted) ?? 0) + 1 : 1;
    if (repeats) repeatCounts.set(counted, repeat);
    // The first of several equal titles keeps its name, and so its history.
    if (repeat > 1) parts.push(String(repeat));
    hasUnknownRepeat ||= repeat > 1 && repeats === 'unknown';

    const identity = JSON.stringify(parts);
    const qualifier = parts.filter(Boolean).join(', ').slice(0, MAX_QUALIFIER_LENGTH);
    const ordinals = spellings.get(qualifier) ?? new Map<string, number>();
    const ordinal = ordinals.get(identity) ?? ordinals.size + 1;
    spellings.set(qualifier, ordinals.set(identity, ordinal));
    const label = ordinal > 1 ? `${qualifier} #${ordinal}` : qualifier;
    return { ...result, name: label ? `${result.name} [${label}]` : result.name, origin: [qualifier] };
  });
  return { named, hasUnknownRepeat };
}
