// Reads the recent runs of a module on one variant, and judges each case that failed in them.
import { verdictOfCode } from '../../model/case-code';
import { groupBy } from '../../model/lists';
import { buildKey, compareStarts, ownStartOf } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { nameList, positionsOf } from '../cases';
import { devicesOf } from '../evidence';
import { findRuns, groupByBuild, type StoredRun } from '../runs';
import { failuresIn, withCodes } from './failures';
import type { Cell, WatchedCell } from './rules/review';
import { judgeCase } from './rules/suspicion';

/** Enough for five invocations on each of ten devices, with two retries each. */
const RECENT_RUNS = 150;
/** Of one run, and of one list of names. */
const MAX_FAILURES = 4000;

/** Undefined if nothing in the cell is worth watching. */
export async function examineCell(entities: EntityStore, cell: Cell): Promise<WatchedCell | undefined> {
  const { module, variant } = cell;
  const runs = (await findRuns(entities, { module, variant, type: 'postsubmit' }, RECENT_RUNS)).sort(compareStarts);
  const names = await namesOfFailures(entities, runs);
  if (names.length === 0) return undefined;
  const rows = await readRows(entities, runs, names);
  const rowOf = new Map(rows.map((row) => [row.run.id, row]));

  const watched: WatchedCell = { module, variant, flakyCount: 0, leads: [] };
  let isWorthWatching = false;
  // Cases that fail together are one piece of evidence, and are judged once.
  const alike = groupBy(names.keys(), (at) => rows.map(({ codes, serialAt }) => [codes[at], serialAt(at)]).join());
  for (const cases of alike.values()) {
    const at = cases[0]!;
    const results = rows
      .filter(({ codes }) => codes[at])
      .map(({ place, codes, serialAt }) => ({ ...place, serial: serialAt(at), verdict: verdictOfCode(codes[at]!) }));
    const { leads, isFlaky, isRepeated } = judgeCase(results);
    isWorthWatching ||= isFlaky || isRepeated;
    watched.flakyCount += Number(isFlaky);
    for (const lead of leads) {
      const failed = lead.runIds.map((id) => rowOf.get(id)!);
      const positions = failed.map((row) => cases.map((each) => row.positions[each]!));
      watched.leads.push({
        ...lead,
        cases: cases.map((each) => names[each]!),
        positions,
        host: failed.at(-1)!.run.host,
      });
    }
  }
  return isWorthWatching ? watched : undefined;
}

async function namesOfFailures(entities: EntityStore, runs: readonly StoredRun[]): Promise<string[]> {
  const byList = new Map<string, Set<number>>();
  const newestFailing = runs.filter(({ failCount }) => failCount > 0).reverse();
  for await (const { run, codes } of withCodes(entities, newestFailing)) {
    const positions = byList.get(run.cases.names) ?? new Set();
    for (const position of failuresIn(codes, MAX_FAILURES)) if (positions.size < MAX_FAILURES) positions.add(position);
    byList.set(run.cases.names, positions);
  }
  const names = new Set<string>();
  for (const [list, positions] of byList) {
    for (const name of await nameList(entities, list).namesAt([...positions])) names.add(name);
  }
  return [...names].slice(0, MAX_FAILURES).sort();
}

/** For each run: the position, code and device of each name. The code of a case that it lacks is 0. */
async function readRows(entities: EntityStore, runs: readonly StoredRun[], names: readonly string[]) {
  const builds = new Map(groupByBuild(runs).map(({ key }, at) => [key, at]));
  const lists = new Map<string, Int32Array>();
  const rows = [];
  for await (const { run, codes } of withCodes(entities, runs)) {
    const positions = lists.get(run.cases.names) ?? (await positionsOf(entities, run.cases.names, names));
    lists.set(run.cases.names, positions);
    const serial = run.serials?.length === 1 ? run.serials[0] : run.serial;
    const logged = serial || run.failCount === 0 ? undefined : await devicesOf(entities, run);
    const byCase = new Map(Object.entries(logged?.byCase ?? {}));
    rows.push({
      run,
      positions,
      place: { runId: run.id, build: builds.get(buildKey(run))!, invocation: run.retryOf[0] ?? ownStartOf(run) },
      codes: Uint8Array.from(positions, (position) => codes[position] ?? 0),
      serialAt: (at: number) => serial ?? byCase.get(names[at]!),
    });
  }
  return rows;
}
