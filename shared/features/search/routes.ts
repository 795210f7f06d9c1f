import { route, type Route } from '../../http/route';
import { HitKind, search, type SearchHit } from '../../model/api/search';
import { compareText } from '../../model/lists';
import { searchWords } from '../../model/search';
import { cursorOf, offsetOf } from '../../storage/paging';
import { usedDevices } from '../devices';
import { findBuilds } from './find-builds';
import { findTexts, type Found, type Wanted } from './find-texts';
import { matching } from './rules/matching';
import { getIndex, readShards } from './store';

/** A cursor has one part for each kind, which is empty once that kind has no more. */
const SEPARATOR = '.';

function partOf(hits: SearchHit[], { from, limit }: Wanted): Found {
  return { hits: hits.slice(from, from + limit), next: hits.length > from + limit ? from + limit : undefined };
}

export const searchRoutes: Route[] = [
  route(search, async ({ query: { q, kind: only, limit, cursor } }, { entities }) => {
    const words = searchWords(q);
    if (words.length === 0) return { items: [] };
    const index = await getIndex(entities);
    const modules = await readShards(entities, index.case);
    const finders: Record<HitKind, (wanted: Wanted) => Promise<Found> | Found> = {
      module(wanted) {
        const all = modules.map(({ module }): SearchHit => ({ kind: 'module', name: module, module }));
        const byName = all.sort((left, right) => compareText(left.name, right.name));
        return partOf(matching(byName, words), wanted);
      },
      build: async (wanted) => partOf(await findBuilds(entities, q.trim(), words), wanted),
      async device(wanted) {
        const all = (await usedDevices(entities)).map(({ serial, product }): SearchHit => ({
          kind: 'device',
          name: serial,
          product,
        }));
        return partOf(matching(all, words), wanted);
      },
      failure: async (wanted) => findTexts(entities, 'failure', await readShards(entities, index.failure), wanted),
      case: (wanted) => findTexts(entities, 'case', modules, wanted),
    };
    const parts = cursor ? cursor.split(SEPARATOR) : [];
    const found = await Promise.all(
      HitKind.options.map(async (kind, at): Promise<Found> => {
        if (parts[at] === '' || (only ?? kind) !== kind) return { hits: [] };
        return finders[kind]({ words, limit, from: offsetOf(parts[at]) });
      }),
    );
    const next = found.map(({ next }) => (next === undefined ? '' : cursorOf(String(next))));
    return {
      items: found.flatMap(({ hits }) => hits),
      nextCursor: next.some(Boolean) ? next.join(SEPARATOR) : undefined,
    };
  }),
];
