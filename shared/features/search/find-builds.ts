import type { SearchHit } from '../../model/api/search';
import { productOfTarget } from '../../model/product';
import type { EntityStore } from '../../storage/entity-store';
import { findRuns, listBuilds } from '../runs';
import { matching } from './rules/matching';

/** So many, those tested last, are found by any part. An older one is found by its whole ID, through its runs. */
const RECENT_BUILDS = 300;

/** One hit for each product of a build. */
export async function findBuilds(entities: EntityStore, text: string, words: readonly string[]): Promise<SearchHit[]> {
  const { items, nextCursor } = await listBuilds(entities, { limit: RECENT_BUILDS });
  const older = nextCursor ? await findRuns(entities, { build: text }, 1) : [];
  const hits = [...items, ...older.map(({ target }) => ({ build: text, target }))].map(
    ({ build, target }): SearchHit => ({ kind: 'build', name: build, product: productOfTarget(target) || undefined }),
  );
  return matching([...new Map(hits.map((hit) => [JSON.stringify(hit), hit])).values()], words);
}
