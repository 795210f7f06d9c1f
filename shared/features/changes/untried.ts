// Finds the builds inside a range that did not run a case.
import pMap from 'p-map';
import type { Range } from '../../model/api/changes';
import { microsecondsOf } from '../../model/upload';
import type { EntityStore } from '../../storage/entity-store';
import { placesOfCase } from '../cases';
import { findRuns, listBuilds, type BuildPlace, type StoredRun } from '../runs';
import { scanUploadsWithSources } from '../uploads';
import { buildsOf, isOfLine } from './projects';
import { buildsInside } from './rules/bisect';

const PAGE = 100;
/** Builds and manifests are each looked through, newest first, as far as the base's page or else this many. */
const MAX_KNOWN = 1000;
const CONCURRENT_BUILDS = 16;

/** The builds that have results on the run's branch and target, or a manifest that names no other. */
async function knownBuilds(entities: EntityStore, { branch, target }: StoredRun, base: string): Promise<BuildPlace[]> {
  const known = new Map<string, BuildPlace>();
  let cursor: string | undefined;
  for (let looked = 0; looked < MAX_KNOWN && !known.has(base) && (looked === 0 || cursor); looked += PAGE) {
    const page = await listBuilds(entities, { branch, target, type: 'postsubmit', limit: PAGE, cursor });
    for (const { build, startedAt } of page.items)
      known.set(build, { key: build, build, startedAt: microsecondsOf(startedAt) });
    cursor = page.nextCursor;
  }
  let left = MAX_KNOWN;
  for await (const upload of scanUploadsWithSources(entities, PAGE)) {
    const { sources, parameters, receivedAt } = upload;
    const { build } = sources!;
    if (isOfLine(upload, { branch, target }) && (parameters.type ?? 'postsubmit') === 'postsubmit') {
      const { buildDate: builtAt } = parameters;
      known.set(build, { key: build, build, startedAt: microsecondsOf(receivedAt), builtAt, ...known.get(build) });
    }
    left = Math.min(left - 1, build === base ? PAGE : Infinity);
    if (left === 0) break;
  }
  return [...known.values()];
}

/** Oldest first. `run` gives the module and the variant. */
export async function findUntried(
  entities: EntityStore,
  range: Range,
  run: StoredRun,
  name: string,
): Promise<string[]> {
  const [base, head] = buildsOf(range);
  const inside = buildsInside(await knownBuilds(entities, run, base), base, head);
  async function hasRun(build: string): Promise<boolean> {
    const runs = await findRuns(entities, { module: run.module, variant: run, build });
    const places = await placesOfCase(
      entities,
      runs.map(({ cases }) => cases),
      name,
    );
    return places.some(({ position }) => position !== undefined);
  }
  const ran = await pMap(inside, hasRun, { concurrency: CONCURRENT_BUILDS });
  return inside.filter((_, at) => !ran[at]);
}
