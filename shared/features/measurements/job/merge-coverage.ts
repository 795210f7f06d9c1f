import { compareText, groupBy } from '../../../model/lists';
import type { FileSummary, LineHits } from '../../../model/measurements';
import type { EntityStore } from '../../../storage/entity-store';
import { mergeLines } from '../rules/coverage';
import { batchesOfFiles, getCoverageFiles, summarizeFile } from '../store/coverage';
import { readList } from '../store/lists';

/** A file as some runs have it alike, with the first of those runs. */
interface Version extends FileSummary {
  runId: string;
}

/** The files of several runs of a module, added up by line. It loads the lines of only those on which they differ. */
export async function mergeCoverage(
  entities: EntityStore,
  module: string,
  runs: readonly { id: string; files?: string }[],
): Promise<FileSummary[]> {
  const versions = new Map<string, Version>();
  for (const { id, files } of runs) {
    for (const file of await readList<FileSummary>(entities, files)) {
      if (!versions.has(file.digest + file.path)) versions.set(file.digest + file.path, { ...file, runId: id });
    }
  }
  const byPath = [...groupBy(versions.values(), ({ path }) => path).values()];
  const merged: FileSummary[] = byPath.filter(({ length }) => length === 1).flatMap((only) => only.map(summaryOf));
  const differing = byPath.filter(({ length }) => length > 1);
  for (const batch of batchesOfFiles(differing, ([first]) => first!.lines)) {
    merged.push(...(await mergeVersions(entities, module, batch.flat())));
  }
  return merged.sort((a, b) => compareText(a.path, b.path));
}

function summaryOf({ runId, ...summary }: Version): FileSummary {
  return summary;
}

/** A run that is being deleted may have lost its files. The job comes back to its build once it is gone. */
async function mergeVersions(entities: EntityStore, module: string, versions: Version[]): Promise<FileSummary[]> {
  const sums = new Map<string, LineHits>();
  for (const [id, own] of groupBy(versions, ({ runId }) => runId)) {
    const paths = own.map(({ path }) => path);
    for (const file of await getCoverageFiles(entities, { module, id }, paths)) {
      if (!file) continue;
      const { lines = [], hits = [] } = sums.get(file.path) ?? {};
      sums.set(file.path, mergeLines({ lines: lines.concat(file.lines), hits: hits.concat(file.hits) }));
    }
  }
  return [...sums].map(([path, lines]) => summarizeFile(path, lines));
}
