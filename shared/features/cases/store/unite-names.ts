// Merges two lists of names into a stored third. `Alignment` only reads, and so need not walk both lists to their ends.
import { readBlocks, type BlockWriter } from '../../../storage/blocks';
import { type EntityStore, withOwnCache } from '../../../storage/entity-store';
import { nameList } from './name-list';
import { NAMES, NamesWriter, type NameBlock, type Names } from './names';

const BLOCKS_READ_AHEAD = 8;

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
 * share, or that the other list does not reach into, are never read. Uniting a b d with c d, and dropping
 * b, gives a c d, with `heldPlaces` 0 -1 2 and `addedPlaces` 1 2.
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

  /** The sides that have the lowest name left. */
  function nextNameOf(): Cursor[] {
    if (held.name === added.name) return [held, added];
    return added.name === undefined || (held.name !== undefined && held.name < added.name) ? [held] : [added];
  }

  function takeName(sides: Cursor[]): void {
    const name = sides[0]!.name!;
    const isKept = sides.includes(added) || !isDropped(held.position);
    for (const side of sides) side.takeName(isKept ? union.count : -1);
    if (isKept) union.addName(name);
  }

  function takeBlock(sides: Cursor[]): void {
    const block = sides[0]!.block!;
    for (const side of sides) side.takeBlock(union.count);
    union.addBlock(block);
  }

  while (held.block || added.block) {
    const whole = union.isAtCut ? wholeBlockOf() : [];
    if (whole.length > 0) {
      takeBlock(whole);
      continue;
    }
    const sides = nextNameOf();
    for (const side of sides) if (!side.names) await Promise.all([side.load(entities, shared), blocks.drain()]);
    takeName(sides);
  }
  const names = union.end();
  if (names !== lists.held && names !== lists.added) await blocks.flush();
  return { names, count: union.count, heldPlaces: held.places, addedPlaces: added.places };
}
