// Notes that a write leaves for the steps of the job that follow it. All are of one kind, so that a job with nothing to
// follow learns that from one query, however many such steps there are.
import type { Entities, Entity, EntityReader, Key } from '../platform/entities';
import { Kind } from './kind';

const CHANGES = new Kind<readonly string[], unknown, { followers: string[] }>('Change', (path) => path);

export async function hasDueChanges(entities: Entities, now: number): Promise<boolean> {
  return (await CHANGES.listDue(entities, now, 1)).length > 0;
}

/** Notes of one sort, whose name is also that of their follower unless they name several. Each lies under what has changed, and `nameOf` tells several there apart. */
export class Changes<Id, Document> {
  constructor(
    private readonly sort: string,
    private readonly parentOf: (id: Id) => Key,
    private readonly nameOf: (id: Id) => string = () => 'last',
  ) {}

  private pathOf(id: Id): string[] {
    return [...this.parentOf(id), `${this.sort}-${this.nameOf(id)}`];
  }

  key(id: Id): Key {
    return CHANGES.key(this.pathOf(id));
  }

  /** It makes the followers run from `dueAt` on, in milliseconds, until it is deleted. */
  entity(id: Id, document: Document, { dueAt = 0, followers = [this.sort] } = {}): Entity {
    return CHANGES.entity(this.pathOf(id), document, { followers }, dueAt);
  }

  getEach(reader: EntityReader, ids: readonly Id[]): Promise<(Document | undefined)[]> {
    const paths = ids.map((id) => this.pathOf(id));
    return CHANGES.getEach(reader, paths) as Promise<(Document | undefined)[]>;
  }

  async list(entities: Entities, limit: number, follower = this.sort): Promise<Document[]> {
    const found = await CHANGES.query(entities, { equal: { followers: follower } }, limit);
    return found.map(({ document }) => document as Document);
  }

  keys(entities: Entities, limit: number): Promise<Key[]> {
    return CHANGES.keys(entities, { equal: { followers: this.sort } }, limit);
  }

  scanKeyBatches(entities: Entities, batchSize: number): AsyncGenerator<Key[]> {
    return CHANGES.scanKeyBatches(entities, { equal: { followers: this.sort } }, batchSize);
  }
}
