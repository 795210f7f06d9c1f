// Advances a variant's table of cases by one build.
import type { BuildStatus } from '../../../model/api/tests';
import { verdictOfCode } from '../../../model/case-code';
import { inBatches } from '../../../model/lists';
import { shortened } from '../../../model/notification';
import { testedAtOf } from '../../../model/run';
import { addRun, isWholeBuild, RunCases, saysLabFault, unfinishedRun, uniteNames } from '../../cases';
import type { BuildOfRuns, StoredRun } from '../../runs';
import { advanceTable, countFaults, countWhere, excuseFlood, positionsWhere } from '../rules/case-table';
import type { BuildState, LabFault } from '../rules/module-state';
import { roundsOf } from '../rules/rhythm';
import { readMessages } from './messages';
import { passStandIns } from './stand-ins';
import { BATCH, type ModuleWork, type NamedTable } from './work';

const ROUNDS_KEPT = 10;
const MAX_FAULT_LENGTH = 300;

export interface AppliedBuild extends Required<NamedTable> {
  state: Omit<BuildState, 'table'>;
}

export async function applyBuild(
  work: ModuleWork,
  before: NamedTable,
  { runs, ...place }: BuildOfRuns<StoredRun>,
): Promise<AppliedBuild> {
  let fold: Fold = { ...before, evidence: new Uint32Array(before.table.cases.length) };
  const lostReasons: (string | undefined)[] = [];
  for (const [index, run] of runs.entries()) {
    const codes = await new RunCases(work.services.entities, run.cases).codes();
    const { lost, reason } = await findLost(work, run, codes);
    lostReasons.push(reason);
    fold = await makeRoom(work, fold, run);
    addRun(fold.evidence, { runs, index, codes, lost, places: fold.places });
  }

  const { evidence } = fold;
  const unfinished = unfinishedRun(runs);
  if (unfinished) excuseFlood(fold.table, evidence, runs);
  const { faultCount, faultRun } = countFaults(evidence);
  const faultOf = ({ id, host }: StoredRun, reason = ''): LabFault => ({
    reason: shortened(reason, MAX_FAULT_LENGTH),
    caseCount: faultCount,
    runId: id,
    host,
  });
  // The failures of a suspect device give no reason here, since the device is told of once for all modules.
  const lostRun = lostReasons.findLastIndex((reason, index) => reason && index <= faultRun);
  const lostFault = faultCount > 0 && lostRun >= 0 ? faultOf(runs[lostRun]!, lostReasons[lostRun]) : undefined;
  const fault = unfinished ? faultOf(unfinished, unfinished.incomplete) : lostFault;

  const build = { ...place, systemBuild: runs[0]!.systemBuild, testBuild: runs[0]!.testBuild };
  const runIds = runs.map(({ id }) => id);
  const isWhole = !fault && isWholeBuild(runs);
  const names = fold.names!;
  await passStandIns(work.services.entities, { ...fold, names }, isWhole);
  const table = advanceTable(fold.table, { build, runIds, isWhole, evidence });
  const failCount = countWhere(table, ({ streak }) => streak);
  return {
    table,
    names,
    state: {
      ...build,
      lastStartedAt: testedAtOf(runs.at(-1)!),
      rounds: roundsOf(runs.map(({ startedAt }) => startedAt)).slice(-ROUNDS_KEPT),
      status: statusOf(runs, failCount, fault),
      failCount,
      fault,
      runIds,
      names,
    },
  };
}

function statusOf(runs: readonly StoredRun[], failCount: number, fault?: LabFault): BuildStatus {
  if (failCount > 0) return 'failed';
  if (fault) return 'incomplete';
  return runs.some(({ passCount }) => passCount > 0) ? 'passed' : 'skipped';
}

interface Fold extends NamedTable {
  /** What the build's runs so far say of each case of the table. */
  evidence: Uint32Array;
  /** Where the cases of the run in hand lie in the table, unless they are the same. */
  places?: Int32Array;
}

/** Gives the table a place for each case of the run, and drops the cases that were retired. */
async function makeRoom({ services, blocks }: ModuleWork, fold: Fold, { cases: run }: StoredRun): Promise<Fold> {
  const { table, names, evidence } = fold;
  if (names === run.names) return { table, names, evidence };
  if (names === undefined) {
    const cases = new Uint32Array(run.count);
    return { table: { ...table, cases }, names: run.names, evidence: cases.slice() };
  }
  const isRetired = (at: number) => table.cases[at] === 0 && evidence[at] === 0;
  const union = await uniteNames(services.entities, blocks, { held: names, added: run.names }, isRetired);
  const moved = (values: Uint32Array) => {
    const placed = new Uint32Array(union.count);
    for (let at = 0; at < values.length; at++) if (values[at]) placed[union.heldPlaces[at]!] = values[at]!;
    return placed;
  };
  const cases = moved(table.cases);
  return { table: { ...table, cases }, names: union.names, evidence: moved(evidence), places: union.addedPlaces };
}

const IS_FAILED_CODE = Uint8Array.from({ length: 256 }, (_, code) => Number(verdictOfCode(code) === 'failed'));

/** Finds the failures that put the blame on the lab, and gives the first one's words. */
async function findLost(
  { services }: ModuleWork,
  run: StoredRun,
  codes: Uint8Array,
): Promise<{ lost?: Uint8Array; reason?: string }> {
  let lost: Uint8Array | undefined;
  let reason: string | undefined;
  for (const position of run.deviceFaults ?? []) (lost ??= new Uint8Array(codes.length))[position] = 1;
  for (const positions of inBatches(
    positionsWhere(codes.length, (at) => IS_FAILED_CODE[codes[at]!]),
    BATCH,
  )) {
    for (const [at, { message }] of (await readMessages(services.entities, run, positions)).entries()) {
      if (!saysLabFault(message)) continue;
      (lost ??= new Uint8Array(codes.length))[positions[at]!] = 1;
      reason ??= message;
    }
  }
  return { lost, reason };
}
