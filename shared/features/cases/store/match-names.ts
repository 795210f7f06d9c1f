// Finds the names of other runs' blocks among those of one run.
import { Problem } from '../../../model/errors';
import { LIMITS } from '../../../model/limits';
import { compareText, firstIndexWhere } from '../../../model/lists';
import type { NameBlock, Names } from './names';
import type { RunCases } from './run-cases';

/** A name that the run lacks, and the position in that run before which it belongs. */
export interface Extra {
  name: string;
  before: number;
}

/** A block's names in turn, as pairs: a position in the run and how many follow from it, or `~` of an extra and 1. */
export type Matches = number[];

export async function matchNames(run: RunCases, foreign: readonly NameBlock[]) {
  const own = await run.nameBlocks();
  const extras: Extra[] = [];
  const indexOfExtra = new Map<string, number>();
  const matches = new Map<string, Matches>();
  function extraOf(name: string, before: number): number {
    const known = indexOfExtra.get(name);
    if (known !== undefined) return known;
    if (extras.length === LIMITS.casesInRun) {
      throw new Problem(400, 'These runs differ in more than the limit of 5,000,000 case names. Ask for fewer runs.');
    }
    indexOfExtra.set(name, extras.length);
    return extras.push({ name, before }) - 1;
  }

  // In order of name, so that neighbours find the run's own blocks still in the cache.
  const inOrder = foreign.toSorted((left, right) => compareText(left.first, right.first));
  for await (const { block, names } of run.readNames(inOrder)) {
    const found: Matches = [];
    const ends = blocksAround(own, names);
    let next = 0;
    for await (const { block: ownBlock, names: ownNames } of run.readNames([...ends.keys()])) {
      for (let offset = 0; next < ends.get(ownBlock)!;) {
        offset = seek(ownNames, names.at(next), offset);
        const shared = ownNames.countShared(offset, names, next);
        if (shared > 0) found.push(ownBlock.from + offset, shared);
        else found.push(~extraOf(names.at(next), ownBlock.from + offset), 1);
        offset += shared;
        next += shared || 1;
      }
    }
    matches.set(block.id, found);
  }
  return { extras, matches };
}

/** The blocks in whose ranges the names fall, each with where its share of them ends. The first range is open below. */
function blocksAround(index: NameBlock[], names: Names): Map<NameBlock, number> {
  const ends = new Map<NameBlock, number>();
  for (let next = 0; next < names.count;) {
    const name = names.at(next);
    const at = Math.max(firstIndexWhere(index.length, (each) => index[each]!.first > name) - 1, 0);
    next = at + 1 < index.length ? seek(names, index[at + 1]!.first, next) : names.count;
    ends.set(index[at]!, next);
  }
  return ends;
}

/** The first offset from `from` on whose name is not below `name`. */
function seek(names: Names, name: string, from: number): number {
  if (from === names.count || names.at(from) >= name) return from;
  return from + firstIndexWhere(names.count - from, (step) => names.at(from + step) >= name);
}
