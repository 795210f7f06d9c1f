// Finds what is in use without knowing any kind or format: whatever reads like the ID of a block or the name of a raw
// file counts as a reference to it. So a new way of pointing to a block needs no change here.
import type { Entity } from '../../platform/entities';
import { BLOCK_KINDS, blockKey, joinParts, type BlockDocument } from '../blocks';
import type { EntityStore } from '../entity-store';
import { DIGEST_LENGTH } from '../keys';
import { countSections, unpackSection } from '../sections';
import type { Marks } from './marks';

export const UPLOADS_FOLDER = 'uploads/';

const BLOCK_ID = new RegExp(`(?<![0-9a-f])[0-9a-f]{${DIGEST_LENGTH}}(?![0-9a-f])`, 'g');
const RAW_FILE = new RegExp(`${UPLOADS_FOLDER}[\\w.-]+`, 'g');
/** Each may have a megabyte. */
const BLOCKS_PER_LOOKUP = 64;

export class Tracer {
  /** It only saves reading a block twice. Unlike the marks, it is exact. */
  private readonly followed = new Set<string>();
  private readonly waiting: string[] = [];

  constructor(
    private readonly entities: EntityStore,
    private readonly marks: Marks,
  ) {}

  /** Marks all that these entities lead to. */
  async trace(roots: readonly Entity[]): Promise<void> {
    for (const { bytes, ...fields } of roots) {
      const text = JSON.stringify(fields);
      for (const [name] of text.matchAll(RAW_FILE)) this.marks.add(name);
      this.noteIds(text);
      if (bytes) await this.readBytes(bytes);
    }
    while (this.waiting.length > 0) await this.follow(this.waiting.splice(-BLOCKS_PER_LOOKUP));
  }

  private noteIds(text: string): void {
    for (const [match] of text.matchAll(BLOCK_ID)) {
      if (this.followed.has(match)) continue;
      // A copy, since a match would keep the whole text in memory.
      const id = structuredClone(match);
      this.followed.add(id);
      this.waiting.push(id);
      this.marks.add(id);
    }
  }

  private async readBytes(bytes: Buffer): Promise<void> {
    const count = countSections(bytes);
    if (count === undefined) return this.noteIds(bytes.toString('latin1'));
    for (let at = 0; at < count; at++) this.noteIds((await unpackSection(bytes, at)).toString('latin1'));
  }

  /** Most IDs that neither kind has are digests of something else. Blocks with one ID have the same content. */
  private async follow(ids: string[]): Promise<void> {
    let unknown = ids;
    for (const kind of BLOCK_KINDS) {
      if (unknown.length === 0) return;
      const heads = await this.entities.get<BlockDocument>(unknown.map((id) => blockKey(kind, id)));
      for (const [at, head] of heads.entries()) {
        if (head) await this.readBytes(await joinParts(this.entities, kind, unknown[at]!, head));
      }
      unknown = unknown.filter((_, at) => !heads[at]);
    }
  }
}
