// The coverage of a build: that of its runs, added up by line.
import { compareText, groupBy } from '../../model/lists';
import type { FileSummary } from '../../model/measurements';
import { buildKey, variantOf } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { findRunRefs, getRuns, requireRun, type RunRef } from '../runs';
import { mergeLines } from './rules/coverage';
import { batchesOfFiles, getCoverageFiles, readTrends, summarizeFile, type StoredFile } from './store/coverage';
import { readList } from './store/lists';
import { findTrack, getTracks } from './store/measured-test';

/** A run, with the block that lists its files. */
export interface Shard extends RunRef {
  files?: string;
}

/** The runs with coverage of a run's build and variant, or with the scope `run` that one alone. */
export async function findShards(entities: EntityStore, { module, id }: RunRef, scope: 'build' | 'run') {
  const run = await requireRun(entities, module, id);
  // Other presubmit and local runs name the build that they changed, so two of them may be of different code.
  const hasOwnBuild = run.type === 'postsubmit' || /^P\d+$/.test(run.build);
  const query = { module, variant: variantOf(run), buildKey: buildKey(run), type: run.type };
  const refs = scope === 'build' && hasOwnBuild ? await findRunRefs(entities, query) : [];
  const others = await getRuns(
    entities,
    refs.filter((ref) => ref.id !== id),
  );
  const shards = [run, ...others].flatMap((each): Shard[] =>
    each?.measurements?.files ? [{ module, id: each.id, files: each.measurements.files }] : [],
  );
  return { run, shards };
}

/** Takes the sum that the alert job stored, if that is of just these shards. */
export async function listBuildFiles(
  entities: EntityStore,
  { run, shards }: Awaited<ReturnType<typeof findShards>>,
): Promise<readonly FileSummary[]> {
  if (shards.length <= 1) return readList(entities, shards[0]?.files);
  const [trend] = await readTrends(entities, [findTrack(await getTracks(entities, run.module), run)?.coverage]);
  const idsOf = (runs: Omit<Shard, 'module'>[]) => String(runs.flatMap(({ id, files }) => (files ? id : [])).sort());
  const stored = trend!.find(({ key, runs }) => key === buildKey(run) && idsOf(runs) === idsOf(shards));
  return stored ? readList(entities, stored.files) : mergeCoverage(entities, shards);
}

/** The shards' files, by path. It loads the lines of only those on which they differ. */
export async function mergeCoverage(entities: EntityStore, shards: readonly Shard[]): Promise<FileSummary[]> {
  const versions = new Map<string, { file: FileSummary; shard: Shard }>();
  for (const shard of shards) {
    for (const file of await readList<FileSummary>(entities, shard.files))
      versions.set(file.digest + file.path, { file, shard });
  }
  const byPath = [...groupBy(versions.values(), ({ file }) => file.path).values()];
  const merged = byPath.filter(({ length }) => length === 1).map(([only]) => only!.file);
  const differing = byPath.filter(({ length }) => length > 1);
  for (const batch of batchesOfFiles(differing, ([first]) => first!.file.lines)) {
    const holders = new Set(batch.flat().map(({ shard }) => shard));
    const paths = batch.map(([first]) => first!.file.path);
    for (const file of (await readLines(entities, [...holders], paths)).values())
      merged.push(summarizeFile(file.path, file));
  }
  return merged.sort((a, b) => compareText(a.path, b.path));
}

/** By path. It lacks the files that no shard has, which may be because a run is being deleted. */
export async function readLines(entities: EntityStore, shards: readonly Shard[], paths: readonly string[]) {
  const sums = new Map<string, StoredFile>();
  for (const shard of shards) {
    for (const file of await getCoverageFiles(entities, shard, paths)) {
      if (!file) continue;
      const { lines = [], hits = [] } = sums.get(file.path) ?? {};
      const sum = mergeLines({ lines: lines.concat(file.lines), hits: hits.concat(file.hits) });
      sums.set(file.path, { ...file, ...sum });
    }
  }
  return sums;
}
