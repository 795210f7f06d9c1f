import type { EntityReader, Transaction } from '../platform/entities';
import { BlockWriter } from './blocks';
import type { Services } from './services';

/** Writes the next version, and whatever must change with it, such as its notifications. */
export type Commit = (transaction: Transaction) => void | Promise<void>;

/**
 * For a change that takes too long for a transaction. `prepare` works from the current state and writes only blocks,
 * which nothing points to yet. Its commit then runs in one small transaction if the version still stands; if another
 * writer came first, all starts again from that one's state. `prepare` answers undefined to leave the state be.
 */
export async function swapVersion<State extends { version: number | string }>(
  services: Services,
  read: (reader: EntityReader) => Promise<State>,
  prepare: (state: State, blocks: BlockWriter) => Promise<Commit | undefined>,
): Promise<void> {
  for (let isDone = false; !isDone;) {
    const state = await read(services.entities);
    const blocks = new BlockWriter(services);
    const commit = await prepare(state, blocks);
    if (!commit) return;
    await blocks.flush();
    isDone = await services.entities.transact(async (transaction) => {
      if ((await read(transaction)).version !== state.version) return false;
      await commit(transaction);
      return true;
    });
  }
}
