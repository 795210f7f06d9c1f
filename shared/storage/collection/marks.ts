import { hash, randomUUID } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import type { Objects } from '../../platform/objects';
import { packSections, unpackSection } from '../sections';

const FOLDER = 'marks/';
/** 16 MiB. With ten million names marked, one unused name in 200 passes for used, and waits for the next collection. */
const BITS = 2 ** 27;
const BITS_PER_NAME = 4;

/** The names that are in use, as a Bloom filter: it may hold a name that was never added, and never loses one. */
export class Marks {
  /** A new `salt` makes each collection err on different names. */
  constructor(
    private readonly salt: number,
    private readonly bits: Buffer = Buffer.alloc(BITS / 8),
  ) {}

  /** Undefined if the object is gone. */
  static async load(objects: Objects, object: string, salt: number): Promise<Marks | undefined> {
    if (!(await objects.stat(object))) return undefined;
    return new Marks(salt, await unpackSection(await buffer(objects.read(object)), 0));
  }

  /** Answers with the name of a new object. */
  async save(objects: Objects): Promise<string> {
    const object = FOLDER + randomUUID();
    await objects.put(object, await packSections([this.bits]));
    return object;
  }

  add(name: string): void {
    for (const bit of this.bitsOf(name)) this.bits[bit >>> 3]! |= 1 << (bit & 7);
  }

  has(name: string): boolean {
    return this.bitsOf(name).every((bit) => this.bits[bit >>> 3]! & (1 << (bit & 7)));
  }

  private bitsOf(name: string): number[] {
    const digest = hash('sha256', `${this.salt} ${name}`, 'buffer');
    return Array.from({ length: BITS_PER_NAME }, (_, at) => digest.readUInt32LE(at * 4) % BITS);
  }
}

export async function deleteSavedMarks(objects: Objects, except?: string): Promise<void> {
  for await (const { name } of objects.list(FOLDER)) if (name !== except) await objects.delete(name);
}
