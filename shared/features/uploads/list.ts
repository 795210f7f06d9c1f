import type { Page, QueryOf } from '../../model/api/endpoint';
import type * as api from '../../model/api/uploads';
import { buildNameOf } from '../../model/run';
import { hasWords, searchWords } from '../../model/search';
import type { Upload } from '../../model/upload';
import type { Entities } from '../../platform/entities';
import { getRuns } from '../runs';
import { describeUpload } from './records';
import { listUploads } from './store/upload';

/** No index holds the words, so a request looks through this many pages and then gives its cursor. */
const MAX_PAGES_SEARCHED = 10;

/** Newest first. Under a search, a page can be short, even empty, and still have a cursor. */
export async function findUploads(
  entities: Entities,
  { search, status, limit, cursor }: QueryOf<typeof api.listUploads>,
): Promise<Page<api.ListedUpload>> {
  const isMatch = hasWords(searchWords(search));
  const items: api.ListedUpload[] = [];
  for (let pages = search ? MAX_PAGES_SEARCHED : 1; pages > 0; pages--) {
    const page = await listUploads(entities, { status, limit: limit - items.length, cursor }, describeUpload);
    items.push(...(await withBuilds(entities, page.items)).filter((upload) => isMatch(textOf(upload))));
    cursor = page.nextCursor;
    if (!cursor || items.length === limit) break;
  }
  return { items, nextCursor: cursor };
}

/** Most files name their own build, which only their runs record. */
async function withBuilds(entities: Entities, uploads: Upload[]): Promise<api.ListedUpload[]> {
  const withRuns = uploads.filter(({ runs }) => runs?.[0]);
  const firstRuns = await getRuns(
    entities,
    withRuns.map(({ runs }) => runs![0]!),
  );
  const builds = new Map(firstRuns.map((run, at) => [withRuns[at], run && buildNameOf(run)]));
  return uploads.map((upload) => ({ ...upload, build: builds.get(upload) || upload.parameters.build }));
}

function textOf({ fileName, uploadedBy, build, parameters, runs = [], plans = [] }: api.ListedUpload): string {
  const names = [...runs.map(({ module }) => module), ...plans.map(({ name }) => name)];
  return [fileName, uploadedBy, build, ...Object.values(parameters), ...names].join('\n');
}
