import type { ByteRange } from '../../model/bytes';
import type { CaseResult } from '../../model/cases';
import { InvalidUpload } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { quote } from '../../model/wording';

const CUT_MARK = '\n[cut at 64 KiB; the raw upload has all of it]';

const LONGEST_SPELLING = '\\ud800'.length;

/** No character takes more than three bytes for each of its units, so most texts need no count. */
function isOver(text: string, bytes: number): boolean {
  return text.length * 3 > bytes && Buffer.byteLength(text) > bytes;
}

function cut(text: string): string {
  const kept = new Uint8Array(LIMITS.failureTextBytes - CUT_MARK.length);
  const { written } = new TextEncoder().encodeInto(text, kept);
  return Buffer.from(kept.buffer, 0, written).toString() + CUT_MARK;
}

/** UTF-8 cannot hold half a surrogate pair, and two names that differ only in one must stay apart. */
export function spellOutHalves(name: string): string {
  return name.isWellFormed() ? name : name.replace(/\p{Cs}/gu, (half) => `\\u${half.charCodeAt(0).toString(16)}`);
}

export function refuseRepeats(name: string | ByteRange, count: number, bytes: number): void {
  if (count <= LIMITS.resultsOfName && bytes <= LIMITS.bytesOfName) return;
  throw new InvalidUpload(
    `The case ${quote(name.toString())} is repeated past the limit of 100,000 results, or 64 MiB of them.`,
  );
}

/** Refuses a result that is past a limit, and makes its texts fit to be stored, in place. The counts include it. */
export function applyCaseLimits(result: CaseResult, countInRun: number, countInUpload: number): void {
  if (countInRun > LIMITS.casesInRun) throw new InvalidUpload('A run has more than the limit of 5 million cases.');
  if (countInUpload > LIMITS.casesInUpload) {
    throw new InvalidUpload('The upload has more than the limit of 10 million cases.');
  }
  if (
    result.name.length * LONGEST_SPELLING > LIMITS.caseNameBytes &&
    isOver(spellOutHalves(result.name), LIMITS.caseNameBytes)
  ) {
    throw new InvalidUpload(`The case name ${quote(result.name)} is longer than the limit of 16 KiB.`);
  }
  // Each result holds a copy of it until the run is folded.
  if (result.origin?.some((part) => isOver(part, LIMITS.caseNameBytes))) {
    throw new InvalidUpload(`The suite, host or file of ${quote(result.name)} has a name past the limit of 16 KiB.`);
  }
  if (result.message && isOver(result.message, LIMITS.failureTextBytes)) result.message = cut(result.message);
  if (result.trace && isOver(result.trace, LIMITS.failureTextBytes)) result.trace = cut(result.trace);
}
