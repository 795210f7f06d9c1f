import { pipeline } from 'node:stream/promises';
import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/coverage';
import { NotFound } from '../../../model/errors';
import type { FileSummary } from '../../../model/measurements';
import { notifiedBuild } from '../../../model/notification';
import { isoTimeOf } from '../../../model/upload';
import type { EntityStore } from '../../../storage/entity-store';
import { offsetOf, pageOfList, toPage } from '../../../storage/paging';
import { requireRun, requireTest, type RunRef } from '../../runs';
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
import { batchesOfFiles, firstBatch, getCoverageFiles, readTrends, type StoredFile } from '../store/coverage';
import { readList } from '../store/lists';
import { getMeasuredTest } from '../store/measured-test';
import { findTracks } from './performance';

async function readFiles(entities: EntityStore, { module, id }: RunRef) {
  const [run, { exclusions }] = await Promise.all([
    requireRun(entities, module, id),
    getMeasuredTest(entities, module),
  ]);
  return { files: await readList<FileSummary>(entities, run.measurements?.files), isExcluded: excluder(exclusions) };
}

async function readCountedFiles(entities: EntityStore, run: RunRef): Promise<FileSummary[]> {
  const { files, isExcluded } = await readFiles(entities, run);
  return files.filter(({ path }) => !isExcluded(path));
}

async function requireFile(entities: EntityStore, run: RunRef, path: string): Promise<StoredFile> {
  const [, [file]] = await Promise.all([
    requireRun(entities, run.module, run.id),
    getCoverageFiles(entities, run, [cleanPath(path)]),
  ]);
  if (!file) throw new NotFound('covered file in this run with the path', path);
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
  base: RunRef,
  head: RunRef,
  pairs: FilePair[],
): Promise<api.FileDifference[]> {
  const paths = pairs.map(({ path }) => path);
  const [before, after] = await Promise.all([
    getCoverageFiles(entities, base, paths),
    getCoverageFiles(entities, head, paths),
  ]);
  const countsOf = (file?: FileSummary) => file && { lines: file.lines, covered: file.covered };
  return pairs.map(({ path, base, head }, at) => ({
    path,
    base: countsOf(base),
    head: countsOf(head),
    ...compareLines(before[at], after[at]),
  }));
}

async function* lcovOf(entities: EntityStore, run: RunRef, files: FileSummary[]): AsyncGenerator<string> {
  for (const batch of batchesOfFiles(files, ({ lines }) => lines)) {
    const found = await getCoverageFiles(
      entities,
      run,
      batch.map(({ path }) => path),
    );
    yield found
      .map((file, at) => {
        if (!file) throw new NotFound('run with the ID', run.id);
        const path = (file.isAbsolute ? '/' : '') + file.path.replace(/\p{Cc}/gu, '?');
        const counts = file.lines.map((line, index) => `DA:${line},${file.hits[index]}\n`).join('');
        return `TN:\nSF:${path}\n${counts}LF:${batch[at]!.lines}\nLH:${batch[at]!.covered}\nend_of_record\n`;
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
    const { files, isExcluded } = await readFiles(entities, params);
    const folder = cleanPath(query.folder);
    const prefix = folder && `${folder}/`;
    const below = files.filter(({ path }) => path.startsWith(prefix));
    if (folder && below.length === 0) throw new NotFound('folder in the coverage of this run named', folder);
    const entries = query.flat
      ? below.map((file) => fileEntry(file, isExcluded))
      : folderEntries(below, prefix, isExcluded);
    return { ...pageOfList(entries, query), totals: totalsOf(below, isExcluded) };
  }),

  route(api.getCoverageFile, async ({ params, query }, { entities }) => {
    const { path, project, revision, lines, hits } = await requireFile(entities, params, query.path);
    return { path, project, revision, lines, hits };
  }),

  route(api.getCoverageSource, async ({ params, query }, services) =>
    readSourceText(services, await requireFile(services.entities, params, query.path)),
  ),

  route(api.compareCoverage, async ({ params: head, query }, { entities }) => {
    const base = { module: head.module, id: query.base };
    const [before, after] = await Promise.all([readCountedFiles(entities, base), readCountedFiles(entities, head)]);
    const pairs = differingFiles(before, after);
    const start = offsetOf(query.cursor);
    const wanted = pairs.slice(start, start + query.limit);
    const limit = firstBatch(wanted, (pair) => (pair.base?.lines ?? 0) + (pair.head?.lines ?? 0));
    const differences = await compareFiles(entities, base, head, wanted.slice(0, limit));
    const rows = [...pairs.slice(start, start + limit + 1).keys()];
    const page = toPage(
      rows,
      limit,
      (at) => differences[at]!,
      (at) => String(start + at + 1),
    );
    return { ...page, base: totalsOf(before), head: totalsOf(after) };
  }),

  route(api.exportLcov, async ({ params, response }, { entities }) => {
    const files = await readCountedFiles(entities, params);
    await pipeline(lcovOf(entities, params, files), response.attachment('coverage.info').type('text/plain'));
    return undefined;
  }),
];
