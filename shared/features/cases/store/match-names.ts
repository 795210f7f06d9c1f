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

/** Names in a row that the run has too, from its position `from` on. */
interface Shared {
  from: number;
  count: number;
}

export type Match = Shared | Extra;

/**
 * `matches` has the names of each foreign block in turn. If the run has a b d e, the block b c d e is
 * `{from: 1, count: 1}, {name: 'c', before: 2}, {from: 2, count: 2}`. Blocks that have the same extra share its object.
 */
export async function matchNames(run: RunCases, foreign: readonly NameBlock[]) {
  const own = await run.nameBlocks();
  const extras = new Map<string, Extra>();
  const matches = new Map<string, Match[]>();
  function extraOf(name: string, before: number): Extra {
    if (!extras.has(name)) extras.set(name, { name, before });
    if (extras.size > LIMITS.casesInRun) {
      throw new Problem(400, 'These runs differ in more than the limit of 5,000,000 case names. Ask for fewer runs.');
    }
    return extras.get(name)!;
  }

  // In order of name, so that neighbours find the run's own blocks still in the cache.
  const inOrder = foreign.toSorted((left, right) => compareText(left.first, right.first));
  for await (const { block, names } of run.readNames(inOrder)) {
    const found: Match[] = [];
    const ends = blocksAround(own, names);
    let next = 0;
    for await (const { block: ownBlock, names: ownNames } of run.readNames([...ends.keys()])) {
      for (let offset = 0; next < ends.get(ownBlock)!;) {
        offset = seek(ownNames, names.at(next), offset);
        const shared = ownNames.countShared(offset, names, next);
        if (shared > 0) found.push({ from: ownBlock.from + offset, count: shared });
        else found.push(extraOf(names.at(next), ownBlock.from + offset));
        offset += shared;
        next += shared || 1;
      }
    }
    matches.set(block.id, found);
  }
  return { extras: [...extras.values()], matches };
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
