// Gives committed runs their evidence. Nothing here can undo a result: what goes wrong becomes a warning.
import pMap from 'p-map';
import type { ArchiveMember } from '../../../formats/input/archive';
import { messageOf } from '../../../model/errors';
import { LIMITS } from '../../../model/limits';
import { groupBy } from '../../../model/lists';
import type { Attachment, UploadSource } from '../../../model/report';
import { bySerial } from '../../../model/run';
import { TransientFault } from '../../../platform/faults';
import { BlockWriter } from '../../../storage/blocks';
import type { Services } from '../../../storage/services';
import { useChangeEntity } from '../../plans';
import { getRuns, listDevices, listRunsWithEvidence, runKey, type StoredRun } from '../../runs';
import { attach, type Findings, isExpired } from '../attach';
import { failuresOf, hasFailures } from '../failures';
import { carryOver } from '../retries';
import { type CaseEvidence, hasOwnLog } from '../rules/case-evidence';
import { withoutQualifier } from '../rules/choose';
import { mayBeEvidence, stampOf } from '../rules/files';
import { readEvidence } from '../store';
import { Keeper } from './keeper';
import { FileReader, listMembers } from './reader';
import { Session } from './session';

const CONCURRENT_RUNS = 16;

export interface Gathering {
  runs: readonly StoredRun[];
  /** The upload that the runs came from. */
  results: UploadSource;
  /** The archive that has the logs, which may be the same upload. Absent if none is needed. */
  logs?: UploadSource;
  /** The logs were sent for these runs, so they are theirs whatever their folder is named. */
  areSentApart?: boolean;
  /** Called if there are log files to read. */
  beforeLogs?(): Promise<void>;
  /** What the reports themselves hold or name. */
  attachments?: ReadonlyMap<StoredRun, readonly Attachment[]>;
  receivedAt: string;
}

/** A passing fault of the storage is thrown. Safe to repeat. */
export async function gatherEvidence(services: Services, gathering: Gathering) {
  const warnings = new Set<string>();
  const warn = (message: string) => void warnings.add(message);
  const leaveOut = (error: unknown): [] => {
    if (error instanceof TransientFault) throw error;
    services.log.warn({ err: error }, 'evidence left out');
    warn(`The logs were left out. ${messageOf(error)}`);
    return [];
  };
  if (isExpired(services, gathering.receivedAt)) return { warnings: [], uncutCount: 0 };
  const members = gathering.logs ? await listMembers(gathering.logs).catch(leaveOut) : [];
  const hasLogs = members.some(({ path }) => mayBeEvidence(path));
  if (hasLogs) await gathering.beforeLogs?.();
  try {
    const changed = hasLogs || gathering.attachments?.size ? await gather(services, gathering, members, warn) : [];
    const retries = gathering.runs.filter((run) => run.retryOf.length > 0 && hasFailures(run));
    const mayCarry = retries.length > 0 && (await listRunsWithEvidence(services.entities, Infinity, 1)).length > 0;
    const attempts = new Set([...changed, ...(mayCarry ? retries : [])]);
    await pMap(attempts, (run) => carryOver(services, run, gathering.receivedAt), { concurrency: CONCURRENT_RUNS });
  } catch (error) {
    leaveOut(error);
  }
  return {
    warnings: [...warnings],
    uncutCount: gathering.areSentApart ? await countUncut(services, gathering.runs) : 0,
  };
}

async function countUncut({ entities }: Services, runs: readonly StoredRun[]): Promise<number> {
  let count = 0;
  for (const run of await getRuns(entities, runs.filter(hasFailures))) {
    const cut = run ? [...(await readEvidence(entities, run)).values()].filter(hasOwnLog) : [];
    count += run ? run.failCount + run.flakyCount - cut.length : 0;
  }
  return count;
}

async function gather(
  services: Services,
  gathering: Gathering,
  members: ArchiveMember[],
  warn: (message: string) => void,
) {
  const { runs, results, areSentApart = false, attachments, receivedAt } = gathering;
  const reader = new FileReader(warn);
  await reader.learnPrivateValues(results);
  const blocks = new BlockWriter(services);
  const keeper = new Keeper(reader, blocks);

  const changed: StoredRun[] = [];
  for (const { stamp, files, runs: ofSession } of sessionsOf(members, runs, areSentApart)) {
    const failures = await listFailures(services, ofSession, attachments, warn);
    const devices = await listDevices(services.entities, runKey(ofSession[0]!.module, ofSession[0]!.id));
    const serials = bySerial(devices).flatMap(({ serial }) => serial ?? []);
    const session = new Session(reader, keeper, files, serials, failures);
    const evidence = await session.gather();
    await blocks.flush();

    const isEarlier = ({ resultsFolder }: StoredRun) => Boolean(stamp && resultsFolder && stamp < resultsFolder);
    const findings = new Map<StoredRun, Findings & { cases: Map<string, CaseEvidence> }>();
    for (const run of ofSession) {
      const isOwnShard = serials.length > 1 && !isEarlier(run);
      const serial = isOwnShard ? session.hostLogs.serialOfModule(moduleInLogs(run)) : undefined;
      findings.set(run, { cases: new Map(), serial, receivedAt });
    }
    for (const [at, { run, name }] of failures.entries()) {
      const found = evidence[at]!;
      if (found.logs.length + found.files.length === 0 && !found.serial) continue;
      findings.get(run)!.cases.set(name, { ...found, stamp, isCarried: isEarlier(run) || undefined });
    }
    const fruitful = [...findings].filter(([, { cases, serial }]) => cases.size > 0 || serial);
    await pMap(fruitful, ([run, found]) => attach(services, run, found), { concurrency: CONCURRENT_RUNS });
    // The job judges the devices of these plan runs again, now that it can tell which ran what.
    const sharded = fruitful.flatMap(([{ serials = [], plan }]) => (serials.length > 1 && plan ? plan.id : []));
    if (sharded.length > 0) await services.entities.put([...new Set(sharded)].map(useChangeEntity));
    changed.push(...fruitful.flatMap(([run, { cases }]) => (cases.size > 0 && run.suite ? run : [])));
  }
  return changed;
}

/** An upload can hold several invocations, and for a retry the logs of its earlier attempts. */
function sessionsOf(members: readonly ArchiveMember[], runs: readonly StoredRun[], areSentApart: boolean) {
  const byStamp = groupBy(members, ({ path }) => stampOf(path));
  if (!areSentApart && !byStamp.has(undefined)) byStamp.set(undefined, []);
  const folders = new Set(runs.map(({ resultsFolder }) => resultsFolder));
  const isOnlyOne = byStamp.size <= 2 && folders.size === 1;
  return [...byStamp].flatMap(([stamp, files]) => {
    const isTheirs = ({ resultsFolder, retryOf }: StoredRun) => {
      if (!stamp || areSentApart || stamp === resultsFolder) return true;
      if (!resultsFolder) return isOnlyOne;
      return retryOf.length > 0 && stamp < resultsFolder && !folders.has(stamp);
    };
    const theirs = runs.filter(isTheirs);
    return theirs.length > 0 ? { stamp, files, runs: theirs } : [];
  });
}

function moduleInLogs({ abi, module }: StoredRun): string {
  return `${abi} ${module}`;
}

async function listFailures(
  { entities }: Services,
  runs: readonly StoredRun[],
  attachments: Gathering['attachments'],
  warn: (message: string) => void,
) {
  const failures = [];
  for (const run of runs.filter(hasFailures)) {
    const room: number = LIMITS.failuresWithEvidence - failures.length;
    if (run.failCount + run.flakyCount > room) warn('Only the first 10,000 failures have evidence.');
    const byCase = groupBy(attachments?.get(run) ?? [], (attachment) => attachment.case);
    for (const { name, firstLine } of await failuresOf(entities, run, room)) {
      const own = byCase.get(name) ?? byCase.get(withoutQualifier(name)) ?? [];
      const namesakes = { at: 0, count: 1 };
      failures.push({ run, name, firstLine, module: moduleInLogs(run), namesakes, attachments: own });
    }
  }
  for (const alike of groupBy(failures, ({ name }) => name).values()) {
    for (const [at, failure] of alike.entries()) failure.namesakes = { at, count: alike.length };
  }
  return failures;
}
