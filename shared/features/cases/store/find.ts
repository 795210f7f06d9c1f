import { verdictOfCode } from '../../../model/case-code';
import type { Verdict } from '../../../model/cases';
import { hasWords } from '../../../model/search';
import type { RunCases } from './run-cases';

/** A search looks through this many blocks of names, about 30 MB, before it answers with a place to go on from. */
const MAX_SEARCHED_BLOCKS = 128;

export interface CaseFilter {
  verdicts?: readonly Verdict[];
  /** Each must occur in the name, in any letter case. */
  words: readonly string[];
}

export interface FoundCases {
  positions: number[];
  /** Set when the search stopped early: every position below it has been looked at. */
  stoppedAt?: number;
}

/** The first `limit` positions from `from` on that match. A filter on verdicts alone loads no names. */
export async function findCases(cases: RunCases, filter: CaseFilter, from: number, limit: number): Promise<FoundCases> {
  const { verdicts, words } = filter;
  const codes = await cases.codes();
  const isWantedCode = Array.from({ length: 256 }, (_, code) => verdicts?.includes(verdictOfCode(code)) ?? true);
  const positions: number[] = [];
  if (words.length === 0) {
    for (let at = from; at < codes.length && positions.length < limit; at++) {
      if (isWantedCode[codes[at]!]) positions.push(at);
    }
    return { positions };
  }

  const isMatch = hasWords(words);
  const candidates = (await cases.nameBlocks()).filter(
    ({ from: start, count }) =>
      start + count > from && codes.subarray(start, start + count).some((code) => isWantedCode[code]),
  );
  for await (const { block, names } of cases.readNames(candidates.slice(0, MAX_SEARCHED_BLOCKS))) {
    if (!names.hasWords(words)) continue;
    for (let at = Math.max(from, block.from); at < block.from + block.count; at++) {
      const matches = isWantedCode[codes[at]!] && isMatch(names.at(at - block.from));
      if (matches && positions.push(at) === limit) return { positions };
    }
  }
  return { positions, stoppedAt: candidates[MAX_SEARCHED_BLOCKS]?.from };
}
