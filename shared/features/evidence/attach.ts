// Puts evidence on a stored run, and takes it off again. The run keeps its ID.
import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import { BlockWriter } from '../../storage/blocks';
import type { Services } from '../../storage/services';
import { type CaseColumns, nameCrashes } from '../cases';
import { changeRun, getRuns, listRunsWithEvidence, renewRunTask, type RunRef, type StoredRun } from '../runs';
import { mergeEvidence } from './rules/case-evidence';
import { causeAmong } from './rules/crash-finder';
import { addEvidence, readEvidence, type RunEvidence } from './store';

const DAY_MS = 24 * 3600_000;
const EXPIRED_PER_STEP = 200;
const CONCURRENT_RUNS = 16;

export interface Findings {
  cases: RunEvidence;
  /** The one device of a sharded invocation that ran the whole module. */
  serial?: string;
  receivedAt: string;
}

/** Adds to what the run has. Does nothing if it is gone. */
export async function attach(services: Services, ref: RunRef, findings: Findings): Promise<void> {
  const { entities, now } = services;
  const [run] = await getRuns(entities, [ref]);
  if (!run) return;
  const all = new Map(await readEvidence(entities, run));
  for (const [name, added] of findings.cases) all.set(name, mergeEvidence(all.get(name), added));
  const blocks = new BlockWriter(services);
  const receivedAt = run.evidence?.receivedAt ?? findings.receivedAt;
  const changes = {
    evidence: all.size > 0 ? { block: addEvidence(blocks, all), receivedAt } : undefined,
    serial: findings.serial ?? run.serial,
    cases: await withCrashes(services, blocks, run.cases, all),
  };
  const sameAsRun = ({ evidence, serial, cases }: Partial<StoredRun>) =>
    isDeepStrictEqual([evidence, serial, cases], [run.evidence, run.serial, run.cases]);
  if (sameAsRun(changes)) return;
  await blocks.flush();
  const isDone = await entities.transact(async (transaction) => {
    const [current] = await getRuns(transaction, [ref]);
    if (!current || !sameAsRun(current)) return !current;
    const namesDevice = changes.serial !== run.serial || [...findings.cases.values()].some(({ serial }) => serial);
    // The alert job may have seen the run already.
    if (namesDevice || !isDeepStrictEqual(changes.cases, run.cases)) {
      await renewRunTask(transaction, run.module, run.id, now());
    }
    await changeRun(transaction, ref, changes);
    return true;
  });
  if (!isDone) await attach(services, ref, findings);
}

function withCrashes({ entities }: Services, blocks: BlockWriter, cases: CaseColumns, evidence: RunEvidence) {
  const causes = [...evidence].flatMap(([name, { crashes }]) => {
    const cause = causeAmong(crashes);
    return cause ? [[name, cause] as const] : [];
  });
  return nameCrashes(entities, blocks, cases, causes);
}

/** A new reading of a run's report keeps the run's evidence, since logs that came apart are not stored whole. */
export async function keepEvidence(services: Services, stored: StoredRun, read: StoredRun): Promise<void> {
  if (stored.serial) read.serial = stored.serial;
  if (!stored.evidence) return;
  const blocks = new BlockWriter(services);
  read.evidence = stored.evidence;
  read.cases = await withCrashes(services, blocks, read.cases, await readEvidence(services.entities, stored));
  await blocks.flush();
}

function keptSince({ settings, now }: Services): number {
  return now() - (settings.VTS_KEEP_EVIDENCE_DAYS ?? Infinity) * DAY_MS;
}

export function isExpired(services: Services, receivedAt: string): boolean {
  return Date.parse(receivedAt) < keptSince(services);
}

/** Answers with the number of runs that lost theirs. The next collection frees the space. */
export async function expireEvidence(services: Services, deadline: number): Promise<number> {
  const { entities, now } = services;
  const time = keptSince(services);
  // On a legacy database the index can still list those that have just been changed.
  const seen = new Set<string>();
  while (time > 0 && now() <= deadline) {
    const old = await listRunsWithEvidence(entities, time, EXPIRED_PER_STEP);
    const runs = old.filter(({ module, id }) => seen.size < seen.add(id + module).size);
    if (runs.length === 0) break;
    const expire = (run: RunRef) => entities.transact((each) => changeRun(each, run, { evidence: undefined }));
    await pMap(runs, expire, { concurrency: CONCURRENT_RUNS });
  }
  return seen.size;
}
