import type { Page, PageQuery } from '../../model/api/endpoint';
import type { RunFilter } from '../../model/api/runs';
import { verdictOfCode } from '../../model/case-code';
import { groupBy } from '../../model/lists';
import { variantKey, type Variant } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { cursorOf, positionOf } from '../../storage/paging';
import { codesAt, placesOfCase } from '../cases';
import { groupByBuild, listRuns, type StoredRun } from '../runs';

export type HistoryQuery = RunFilter & PageQuery & { variant?: Variant };

/** A case in one run. */
export interface Occurrence {
  run: StoredRun;
  position: number;
  code: number;
}

export type Transition = Occurrence & { previous?: Occurrence };

/** It can hold more items than were asked for. */
interface HistoryPage extends Page<Transition> {
  positionAfter(item: Transition): string;
}

/** Runs that a request for transitions puts in order of builds at once. */
const TRANSITION_SCAN = 1000;
/** For the oldest of those on each variant, runs that it looks further back for the verdict before. */
const LOOK_BACK = [20, 200];

/** One page of runs, less those that lack the case. */
export async function listOccurrences(
  entities: EntityStore,
  module: string,
  name: string,
  query: HistoryQuery,
): Promise<HistoryPage> {
  const { items: runs, nextCursor } = await listRuns(entities, module, query, (run) => run);
  const places = await placesOfCase(
    entities,
    runs.map(({ cases }) => cases),
    name,
  );
  const codes = await codesAt(entities, places);
  const items = runs.map((run, at) => ({ run, position: places[at]!.position!, code: codes[at]! }));
  return { items: items.filter(({ code }) => code !== 0), nextCursor, positionAfter: ({ run }) => run.id };
}

const hasRun = ({ code }: Occurrence) => verdictOfCode(code) !== 'skipped';

/**
 * The runs whose verdict differs from that of the run before, in their variant's order of builds, skips aside. Runs of
 * different types are never neighbours, so that a failing presubmit is no transition of the branch.
 */
export async function listTransitions(
  entities: EntityStore,
  module: string,
  name: string,
  query: HistoryQuery,
): Promise<HistoryPage> {
  // A position is the cursor of a stretch of runs, and the last of its transitions that has been listed.
  const [stretch = '', lastId] = (positionOf(query.cursor) ?? '').split('/');
  const cursor = stretch ? cursorOf(stretch) : undefined;
  const scanned = await listOccurrences(entities, module, name, { ...query, cursor, limit: TRANSITION_SCAN });
  const mayBeOlder = scanned.nextCursor !== undefined || query.from !== undefined;
  const lines = await Promise.all(
    [...groupBy(scanned.items.filter(hasRun), ({ run }) => variantKey(run) + run.type).values()].map(async (own) => {
      const older = mayBeOlder ? await occurrencesBefore(entities, name, own.at(-1)!.run, query) : [];
      return transitionsOf(own, older);
    }),
  );
  const all = lines.flat().sort((left, right) => right.since - left.since);
  return {
    items: all.slice(all.findIndex(({ run }) => run.id === lastId) + 1),
    nextCursor: scanned.nextCursor,
    positionAfter: ({ run }) => `${stretch}/${run.id}`,
  };
}

/**
 * Those among `own`, newest build first. `since` is the earliest start of the run and all that follow it, which merges
 * variants by time and keeps each in its order.
 */
function transitionsOf(own: Occurrence[], older: Occurrence[]): (Transition & { since: number })[] {
  const occurrenceOf = new Map([...own, ...older].map((occurrence) => [occurrence.run, occurrence]));
  const line = groupByBuild([...occurrenceOf.keys()]).flatMap(({ runs }) => runs.map((run) => occurrenceOf.get(run)!));
  const isOwn = new Set(own);
  let since = Infinity;
  return line.reverse().flatMap((occurrence, at) => {
    const previous = line[at + 1];
    since = Math.min(since, occurrence.run.startedAt);
    const isSame = previous && verdictOfCode(previous.code) === verdictOfCode(occurrence.code);
    return isOwn.has(occurrence) && !isSame ? { ...occurrence, previous, since } : [];
  });
}

async function occurrencesBefore(entities: EntityStore, name: string, run: StoredRun, query: HistoryQuery) {
  let cursor: string | undefined = cursorOf(run.id);
  for (const limit of LOOK_BACK) {
    const older: HistoryQuery = { ...query, from: undefined, variant: run, type: run.type, cursor, limit };
    const { items, nextCursor } = await listOccurrences(entities, run.module, name, older);
    if (items.some(hasRun) || !nextCursor) return items.filter(hasRun);
    cursor = nextCursor;
  }
  return [];
}
