// Finds the names of other runs' blocks among those of one run.
import { firstIndexWhere } from '../../../model/lists';
import type { NameBlock, Names } from './names';
import type { RunCases } from './run-cases';

/** A name that the run lacks, and the position in that run before which it belongs. */
export interface Extra {
  name: string;
  before: number;
  /** An `Alignment` sets it, once it knows them all. */
  row: number;
}

/** Names in a row that the run has too, from its position `from` on. */
interface Shared {
  from: number;
  count: number;
}

export type Match = Shared | Extra;

/** How many extras may be held in memory. */
export interface Room {
  names: number;
  characters: number;
}

/**
 * `foreign` has, for each other run, its blocks that `run` lacks. They are matched in turn until the extras outgrow
 * `room`, and `fitCount` says how many of the runs were done by then.
 *
 * `matches` has the names of each foreign block in turn. If the run has a b d e, the block b c d e is
 * `{from: 1, count: 1}, {name: 'c', before: 2}, {from: 2, count: 2}`. Blocks that have the same extra share its object.
 */
export async function matchNames(run: RunCases, foreign: readonly NameBlock[][], room: Room) {
  const own = await run.nameBlocks();
  const extras = new Map<string, Extra>();
  const matches = new Map<string, Match[]>();
  let characters = 0;
  function extraOf(name: string, before: number): Extra {
    let extra = extras.get(name);
    if (!extra) {
      extras.set(name, (extra = { name, before, row: 0 }));
      characters += name.length;
    }
    return extra;
  }

  for (const [at, blocks] of foreign.entries()) {
    const extraCount = extras.size;
    for await (const { block, names } of run.readNames(blocks.filter(({ id }) => !matches.has(id)))) {
      matches.set(block.id, await matchBlock(run, own, names, extraOf));
      if (extras.size > room.names || characters > room.characters) {
        return { extras: [...extras.values()].slice(0, extraCount), matches, fitCount: at };
      }
    }
  }
  return { extras: [...extras.values()], matches, fitCount: foreign.length };
}

async function matchBlock(
  run: RunCases,
  own: NameBlock[],
  names: Names,
  extraOf: (name: string, before: number) => Extra,
): Promise<Match[]> {
  const found: Match[] = [];
  const ends = blocksAround(own, names);
  let next = 0;
  for await (const { block, names: ownNames } of run.readNames([...ends.keys()])) {
    for (let offset = 0, end = ends.get(block)!; next < end;) {
      const name = names.at(next);
      offset = seek(ownNames, name, offset);
      const shared =
        offset < ownNames.count && ownNames.at(offset) === name ? ownNames.countShared(offset, names, next) : 0;
      found.push(shared > 0 ? { from: block.from + offset, count: shared } : extraOf(name, block.from + offset));
      offset += shared;
      next += shared || 1;
    }
  }
  return found;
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
  // It is seldom far, so the stretch to search grows from one name.
  let span = 1;
  for (; from + span <= names.count && names.at(from + span - 1) < name; span *= 2) from += span;
  return from + firstIndexWhere(Math.min(span - 1, names.count - from), (step) => names.at(from + step) >= name);
}
