// Sorted lists of names, such as a run's or a variant's, each known by the ID of its index.
import { firstIndexWhere } from '../../../model/lists';
import { readBlocks, type BlockWriter } from '../../../storage/blocks';
import { type EntityStore, withOwnCache } from '../../../storage/entity-store';
import { NAMES, NamesWriter, type NameBlock, type Names } from './names';
import { RunCases } from './run-cases';

const BLOCKS_READ_AHEAD = 8;

/** Reads a list that belongs to no run, and so has no other column. */
export function nameList(entities: EntityStore, names: string): RunCases {
  return new RunCases(entities, { names, count: 0, codes: [], details: [] });
}

/** The position of each name in a list, or -1. */
export async function positionsOf(entities: EntityStore, list: string, names: readonly string[]): Promise<Int32Array> {
  return (await search(entities, list, names)).map((found) => Math.max(found, -1));
}

/** For each prefix, the positions of the names that begin with it. `to` is exclusive. */
export async function rangesOf(entities: EntityStore, list: string, prefixes: readonly string[]) {
  const bounds = prefixes.flatMap((prefix) => [prefix, `${prefix}\uffff`]);
  const places = (await search(entities, list, bounds)).map((found) => (found < 0 ? ~found : found));
  return prefixes.map((_, at) => ({ from: places[2 * at]!, to: places[2 * at + 1]! }));
}

/** The position of each name, or the complement of the one that it would have. Each block that is needed is read once. */
async function search(entities: EntityStore, list: string, names: readonly string[]): Promise<Int32Array> {
  const positions = new Int32Array(names.length).fill(~0);
  if (names.length === 0) return positions;
  const index = await nameList(entities, list).nameBlocks();
  const wanted = new Map<NameBlock, number[]>();
  names.forEach((name, at) => {
    const block = index[firstIndexWhere(index.length, (each) => index[each]!.first > name) - 1];
    if (block && !wanted.has(block)) wanted.set(block, []);
    if (block) wanted.get(block)!.push(at);
  });
  for await (const { block, names: held } of readNames(entities, list, [...wanted.keys()])) {
    for (const at of wanted.get(block)!) {
      const offset = firstIndexWhere(held.count, (each) => held.at(each) >= names[at]!);
      const isHeld = offset < held.count && held.at(offset) === names[at];
      positions[at] = isHeld ? block.from + offset : ~(block.from + offset);
    }
  }
  return positions;
}

/** A few blocks are worth caching, and a long walk is not. */
async function* readNames(entities: EntityStore, list: string, blocks: readonly NameBlock[]) {
  for (let start = 0; start < blocks.length; start += BLOCKS_READ_AHEAD) {
    const source = blocks.length > BLOCKS_READ_AHEAD ? withOwnCache(entities) : entities;
    yield* nameList(source, list).readNames(blocks.slice(start, start + BLOCKS_READ_AHEAD));
  }
}

/** One side of a union: walks its list, and notes where each name ends up. */
class Cursor {
  readonly places: Int32Array;
  position = 0;
  /** The name at `position`; undefined at the end. */
  name: string | undefined;
  names: Names | undefined;
  private at = 0;
  private loaded = new Map<string, Names>();

  constructor(private readonly index: readonly NameBlock[]) {
    this.places = new Int32Array(index.reduce((sum, { count }) => sum + count, 0));
    this.name = index[0]?.first;
  }

  get block(): NameBlock | undefined {
    return this.index[this.at];
  }

  get isAtBlockStart(): boolean {
    return this.position === this.block?.from;
  }

  /** Whether all of the current block comes before `name`. */
  endsBefore(name: string | undefined): boolean {
    const next = this.index[this.at + 1];
    return name === undefined || (next !== undefined && next.first <= name);
  }

  async load(entities: EntityStore, shared: ReadonlySet<string>): Promise<void> {
    if (!this.loaded.has(this.block!.id)) {
      const ahead = this.index.slice(this.at + 1, this.at + BLOCKS_READ_AHEAD).filter(({ id }) => !shared.has(id));
      const ids = [this.block!, ...ahead].map(({ id }) => id);
      const names = await readBlocks(withOwnCache(entities), NAMES, ids);
      this.loaded = new Map(ids.map((id, at) => [id, names[at]!]));
    }
    this.names = this.loaded.get(this.block!.id);
  }

  /** Needs the block loaded. */
  takeName(place: number): void {
    this.places[this.position++] = place;
    const offset = this.position - this.block!.from;
    if (offset < this.block!.count) this.name = this.names!.at(offset);
    else this.nextBlock();
  }

  takeBlock(place: number): void {
    const { count } = this.block!;
    for (let offset = 0; offset < count; offset++) this.places[this.position++] = place + offset;
    this.nextBlock();
  }

  private nextBlock(): void {
    this.names = undefined;
    this.name = this.index[++this.at]?.first;
  }
}

export interface NameUnion {
  names: string;
  count: number;
  /** For each position in either list, its position in the union, or -1 if it was dropped. */
  heldPlaces: Int32Array;
  addedPlaces: Int32Array;
}

/**
 * Stores the union of two lists, less the names that only `held` has and that `isDropped` picks. Blocks that the lists
 * share, or that the other list does not reach into, are never read.
 */
export async function uniteNames(
  entities: EntityStore,
  blocks: BlockWriter,
  lists: { held: string; added: string },
  isDropped: (heldPosition: number) => boolean,
): Promise<NameUnion> {
  const indexOf = (id: string) => nameList(entities, id).nameBlocks();
  const [heldIndex, addedIndex] = await Promise.all([indexOf(lists.held), indexOf(lists.added)]);
  const heldIds = new Set(heldIndex.map(({ id }) => id));
  const shared = new Set(addedIndex.map(({ id }) => id).filter((id) => heldIds.has(id)));
  const [held, added, union] = [new Cursor(heldIndex), new Cursor(addedIndex), new NamesWriter(blocks)];

  function keepsBlock({ from, count }: NameBlock): boolean {
    for (let at = from; at < from + count; at++) if (isDropped(at)) return false;
    return true;
  }

  /** The sides whose current block can go into the union as it is. */
  function wholeBlockOf(): Cursor[] {
    if (held.isAtBlockStart && added.isAtBlockStart && held.block!.id === added.block!.id) return [held, added];
    if (held.isAtBlockStart && held.endsBefore(added.name) && keepsBlock(held.block!)) return [held];
    return added.isAtBlockStart && added.endsBefore(held.name) ? [added] : [];
  }

  while (held.block || added.block) {
    const whole = union.isAtCut ? wholeBlockOf() : [];
    if (whole.length > 0) {
      const [block, place] = [whole[0]!.block!, union.count];
      for (const side of whole) side.takeBlock(place);
      union.addBlock(block);
      continue;
    }
    const name =
      held.name !== undefined && (added.name === undefined || held.name <= added.name) ? held.name : added.name!;
    const [isHeld, isAdded] = [held.name === name, added.name === name];
    if (isHeld && !held.names) await Promise.all([held.load(entities, shared), blocks.drain()]);
    if (isAdded && !added.names) await Promise.all([added.load(entities, shared), blocks.drain()]);
    const isKept = isAdded || !isDropped(held.position);
    if (isHeld) held.takeName(isKept ? union.count : -1);
    if (isAdded) added.takeName(union.count);
    if (isKept) union.addName(name);
  }
  const names = union.end();
  if (names !== lists.held && names !== lists.added) await blocks.flush();
  return { names, count: union.count, heldPlaces: held.places, addedPlaces: added.places };
}
