import { pipeline } from 'node:stream/promises';
import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/coverage';
import { NotFound } from '../../../model/errors';
import { inBatches } from '../../../model/lists';
import type { FileSummary } from '../../../model/measurements';
import { notifiedBuild } from '../../../model/notification';
import { isoTimeOf } from '../../../model/upload';
import type { EntityStore } from '../../../storage/entity-store';
import { offsetOf, pageOfList, toPage } from '../../../storage/paging';
import { requireTest, type RunRef } from '../../runs';
import { findShards, listBuildFiles, readLines, type Shard } from '../build-coverage';
import { setExclusions } from '../exclusions';
import {
  cleanPath,
  compareLines,
  differingFiles,
  fileEntry,
  folderEntries,
  totalsOf,
  type FilePair,
} from '../rules/coverage';
import type { TrendPoint } from '../rules/covered-builds';
import { excluder } from '../rules/exclusions';
import { readSourceText } from '../source-text';
import { firstBatch, readTrends, type StoredFile } from '../store/coverage';
import { getMeasuredTest } from '../store/measured-test';
import { findTracks } from './performance';

async function readFiles(entities: EntityStore, run: RunRef, scope: api.CoverageScope) {
  const [build, { exclusions }] = await Promise.all([
    findShards(entities, run, scope),
    getMeasuredTest(entities, run.module),
  ]);
  return { shards: build.shards, files: await listBuildFiles(entities, build), isExcluded: excluder(exclusions) };
}

async function readCountedFiles(entities: EntityStore, run: RunRef, scope: api.CoverageScope) {
  const { shards, files, isExcluded } = await readFiles(entities, run, scope);
  return { shards, files: files.filter(({ path }) => !isExcluded(path)) };
}

async function requireFile(
  entities: EntityStore,
  run: RunRef,
  { path, scope }: { path: string; scope: api.CoverageScope },
): Promise<StoredFile> {
  const { shards } = await findShards(entities, run, scope);
  const [file] = (await readLines(entities, shards, [cleanPath(path)])).values();
  if (!file) throw new NotFound(`covered file in this ${scope} with the path`, path);
  return file;
}

function describeTrend(trend: readonly TrendPoint[], count: number): api.CoverageBuild[] {
  return trend.slice(-count).map(({ run, runs, startedAt, partial, totals }) => ({
    build: notifiedBuild(run).name,
    runId: run.id,
    runCount: runs.filter(({ files }) => files).length,
    startedAt: isoTimeOf(startedAt),
    partial,
    ...totals,
  }));
}

async function compareFiles(
  entities: EntityStore,
  base: Shard[],
  head: Shard[],
  pairs: FilePair[],
): Promise<api.FileDifference[]> {
  const paths = pairs.map(({ path }) => path);
  const [before, after] = await Promise.all([readLines(entities, base, paths), readLines(entities, head, paths)]);
  const countsOf = (file?: FileSummary) => file && { lines: file.lines, covered: file.covered };
  return pairs.map(({ path, base, head }) => ({
    path,
    base: countsOf(base),
    head: countsOf(head),
    ...compareLines(before.get(path), after.get(path)),
  }));
}

/** Some milliseconds of work, which other requests wait for. A file costs as much as so many lines. */
const EXPORTED_LINES_AT_ONCE = 25_000;
const LINES_LIKE_A_FILE = 100;

async function* lcovOf(entities: EntityStore, shards: Shard[], files: FileSummary[]): AsyncGenerator<string> {
  for (const batch of inBatches(files, EXPORTED_LINES_AT_ONCE, ({ lines }) => lines + LINES_LIKE_A_FILE)) {
    const found = await readLines(
      entities,
      shards,
      batch.map(({ path }) => path),
    );
    yield batch
      .map((summary) => {
        const file = found.get(summary.path);
        if (!file) throw new NotFound('covered file with the path', summary.path);
        const path = (file.isAbsolute ? '/' : '') + file.path.replace(/\p{Cc}/gu, '?');
        const counts = file.lines.map((line, index) => `DA:${line},${file.hits[index]}\n`).join('');
        return `TN:\nSF:${path}\n${counts}LF:${summary.lines}\nLH:${summary.covered}\nend_of_record\n`;
      })
      .join('');
  }
}

export const coverageRoutes: Route[] = [
  route(api.listCoverageTrends, async ({ params, query }, { entities }) => {
    const tracks = (await findTracks(entities, params.module, query)).filter(({ coverage }) => coverage);
    const lists = await readTrends(
      entities,
      tracks.map(({ coverage }) => coverage),
    );
    return pageOfList(
      tracks.map(({ variant }, at) => ({ ...variant, builds: describeTrend(lists[at]!, query.builds) })),
      query,
    );
  }),

  route(api.getExclusions, async ({ params: { module } }, { entities }) => {
    const [, { exclusions }] = await Promise.all([requireTest(entities, module), getMeasuredTest(entities, module)]);
    return { patterns: exclusions };
  }),

  route(api.setExclusions, async ({ params: { module }, body }, services) => {
    await requireTest(services.entities, module);
    await setExclusions(services, module, body.patterns);
    return body;
  }),

  route(api.listCoverage, async ({ params, query }, { entities }) => {
    const { shards, files, isExcluded } = await readFiles(entities, params, query.scope);
    const folder = cleanPath(query.folder);
    const prefix = folder && `${folder}/`;
    const below = files.filter(({ path }) => path.startsWith(prefix));
    if (folder && below.length === 0) throw new NotFound(`folder in the coverage of this ${query.scope} named`, folder);
    const entries = query.flat
      ? below.map((file) => fileEntry(file, isExcluded))
      : folderEntries(below, prefix, isExcluded);
    return { ...pageOfList(entries, query), totals: totalsOf(below, isExcluded), runCount: shards.length };
  }),

  route(api.getCoverageFile, async ({ params, query }, { entities }) => {
    const { path, project, revision, lines, hits } = await requireFile(entities, params, query);
    return { path, project, revision, lines, hits };
  }),

  route(api.getCoverageSource, async ({ params, query }, services) =>
    readSourceText(services, await requireFile(services.entities, params, query)),
  ),

  route(api.compareCoverage, async ({ params: head, query }, { entities }) => {
    const base = { module: head.module, id: query.base };
    const readBoth = (scope: api.CoverageScope) =>
      Promise.all([readCountedFiles(entities, base, scope), readCountedFiles(entities, head, scope)]);
    let [before, after] = await readBoth(query.scope);
    // A build never differs from itself, so two runs of one build are compared as runs.
    if (base.id !== head.id && after.shards.some(({ id }) => id === base.id)) [before, after] = await readBoth('run');
    const pairs = differingFiles(before.files, after.files);
    const start = offsetOf(query.cursor);
    const wanted = pairs.slice(start, start + query.limit);
    const limit = firstBatch(wanted, (pair) => (pair.base?.lines ?? 0) + (pair.head?.lines ?? 0));
    const differences = await compareFiles(entities, before.shards, after.shards, wanted.slice(0, limit));
    const rows = [...pairs.slice(start, start + limit + 1).keys()];
    const page = toPage(
      rows,
      limit,
      (at) => differences[at]!,
      (at) => String(start + at + 1),
    );
    return { ...page, base: totalsOf(before.files), head: totalsOf(after.files) };
  }),

  route(api.exportLcov, async ({ params, query, response }, { entities }) => {
    const { shards, files } = await readCountedFiles(entities, params, query.scope);
    await pipeline(lcovOf(entities, shards, files), response.attachment('coverage.info').type('text/plain'));
    return undefined;
  }),
];
