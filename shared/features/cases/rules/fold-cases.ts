import {
  foldVerdicts,
  isFailing,
  verdictOfResult,
  type CaseResult,
  type FoldedCase,
  type Verdict,
} from '../../../model/cases';
import { explainFailure } from './reasons';

/** A case that is repeated more often keeps its verdict, and the results of only this many of its last attempts. */
const MAX_ATTEMPTS_KEPT = 1000;

type Attempt = Omit<CaseResult, 'name'> & Pick<FoldedCase, 'name'>;

/** Folds the results of one case, given in the order of their file. The last failure's text is kept. */
export function foldResults(results: readonly Attempt[]): FoldedCase {
  const isTimed = results.length > 1 && results.every(({ startedAt }) => startedAt !== undefined);
  const ordered = isTimed ? results.toSorted((left, right) => left.startedAt! - right.startedAt!) : results;
  let verdict: Verdict = 'skipped';
  let last = ordered[0]!;
  let explained: Attempt | undefined;
  for (const attempt of ordered) {
    if (attempt.failedBefore) verdict = 'failed';
    verdict = foldVerdicts(verdict, verdictOfResult(attempt.result));
    if (attempt.result !== 'skip' || last.result === 'skip') last = attempt;
    if ((attempt.failedBefore || isFailing(attempt.result)) && (attempt.message || attempt.trace)) explained = attempt;
  }
  const { message, trace } = explained ?? last;
  return {
    name: last.name,
    verdict,
    result: verdict === 'failed' && !isFailing(last.result) ? 'fail' : last.result,
    copied: last.copied,
    message: explainFailure(message, trace),
    trace,
    durationMs: last.durationMs,
    attempts: ordered.length > 1 ? ordered.slice(-MAX_ATTEMPTS_KEPT).map(({ result }) => result) : undefined,
  };
}

/** Keeps a qualified name within what a block of names can hold. */
const MAX_QUALIFIER_LENGTH = 4096;

/**
 * Results of one name but of several origins are several cases. This gives them back under names that tell them apart,
 * none of which sorts before the original; it gives undefined if they are one case.
 */
export function separateOrigins(results: readonly CaseResult[]): CaseResult[] | undefined {
  const first = results[0]!.origin ?? [];
  const width = results.reduce((widest, { origin }) => Math.max(widest, origin?.length ?? 0), 0);
  const differing = Array.from({ length: width }, (_, part) => part).filter((part) =>
    results.some(({ origin }) => (origin?.[part] ?? '') !== (first[part] ?? '')),
  );
  if (differing.length === 0) return undefined;

  // Different origins can spell the same qualifier, and are then numbered.
  const spellings = new Map<string, Map<string, number>>();
  return results.map((result) => {
    const parts = differing.map((part) => result.origin?.[part] ?? '');
    const identity = JSON.stringify(parts);
    const qualifier = parts.filter(Boolean).join(', ').slice(0, MAX_QUALIFIER_LENGTH);
    const ordinals = spellings.get(qualifier) ?? new Map<string, number>();
    const ordinal = ordinals.get(identity) ?? ordinals.size + 1;
    spellings.set(qualifier, ordinals.set(identity, ordinal));
    const label = ordinal > 1 ? `${qualifier} #${ordinal}` : qualifier;
    // The first of several equal titles keeps its name, and so its history.
    const name = label ? `${result.name} [${label}]` : result.name;
    return { ...result, name, origin: [qualifier] };
  });
}
