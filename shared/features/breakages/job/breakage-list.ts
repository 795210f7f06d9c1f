// Lists a variant's breakages anew, beside the list as it was. Both are in order of name, so only a batch of each is in
// memory at a time.
import { groupBy, inBatches } from '../../../model/lists';
import { shortened } from '../../../model/notification';
import { type EntityStore, withOwnCache } from '../../../storage/entity-store';
import { isVague, nameList, positionsOf, readSites, reasonOf } from '../../cases';
import type { Cause } from '../../cases/rules';
import { getRuns, type StoredRun } from '../../runs';
import { readRecordsOf } from '../case-standing';
import type { CaseRecord } from '../rules/case-record';
import { casesWhere, type CaseTable } from '../rules/case-table';
import type { BreakageEntry, VariantReview } from '../rules/module-state';
import { readPage } from '../store/module-state';
import { readMessages } from './messages';
import { BATCH, type ModuleWork } from './work';

const MAX_MESSAGE_LENGTH = 1000;

export interface OldList {
  pages: VariantReview['pages'];
  records: CaseTable['records'];
}

/** A case that is a breakage, with its entry in the old list if it had one. */
export interface Current extends Cause {
  name: string;
  position: number;
  record: CaseRecord;
  message?: string;
  old?: BreakageEntry;
}

/** A case that was a breakage. It has no record if it has been retired. */
export interface Ended {
  old: BreakageEntry;
  record?: CaseRecord;
}

export async function* compareLists(
  work: ModuleWork,
  { table, names }: { table: CaseTable; names: string },
  oldList: OldList,
): AsyncGenerator<{ current: Current[]; ended: Ended[] }> {
  const { entities } = work.services;
  const oldEntries = new OldEntries(entities, oldList.pages);

  /** Takes the old entries up to a name, and yields those that none of `current` continues. */
  async function* takeOld(current: Map<string, Current>, upTo?: string) {
    for await (const entries of oldEntries.take(upTo)) {
      for (const old of entries) if (current.has(old.name)) current.get(old.name)!.old = old;
      const gone = entries.filter(({ name }) => !current.has(name));
      const records = await readRecordsOf(entities, { table, names }, namesOf(gone));
      yield { current: [], ended: gone.map((old, at) => ({ old, record: records[at] })) };
    }
  }

  for (const positions of inBatches(
    casesWhere(table, ({ streak }) => streak),
    BATCH,
  )) {
    const found = await nameList(entities, names).namesAt(positions, 0);
    const current = positions.map((position, at): Current => ({
      name: found[at]!,
      position,
      reason: '',
      record: table.records[table.cases[position]!]!,
    }));
    yield* takeOld(new Map(current.map((each) => [each.name, each])), found.at(-1));
    const runs = await addMessages(work, names, current, oldList);
    await addCauses(work, current, runs);
    yield { current, ended: [] };
  }
  yield* takeOld(new Map());
}

function namesOf(cases: readonly { name: string }[]): string[] {
  return cases.map(({ name }) => name);
}

class OldEntries {
  private rest: BreakageEntry[] = [];
  private nextPage = 0;

  constructor(
    private readonly entities: EntityStore,
    private readonly pages: OldList['pages'],
  ) {}

  /** Those not yet taken, up to and including a name, or all; at most a page at a time. */
  async *take(upTo?: string): AsyncGenerator<BreakageEntry[]> {
    while (this.rest.length > 0 || this.nextPage < this.pages.length) {
      if (this.rest.length === 0)
        this.rest = await readPage(withOwnCache(this.entities), this.pages[this.nextPage++]!.id);
      const taken = this.rest.filter(({ name }) => upTo === undefined || name <= upTo);
      if (taken.length === 0) return;
      this.rest = this.rest.slice(taken.length);
      yield taken;
    }
  }
}

/** A message is read from its run once and then carried in the list, which so outlives the run. */
async function addMessages(work: ModuleWork, names: string, cases: Current[], { records }: OldList) {
  const { services, module, changedRuns } = work;
  const byRun = new Map<string, Current[]>();
  for (const each of cases) {
    const { runId } = each.record.streak!;
    const isSameRun = each.old && records[each.old.record]!.streak!.runId === runId;
    if (isSameRun) [each.message, each.site] = [each.old!.message, each.old!.site];
    if (isSameRun && !changedRuns?.has(runId)) continue;
    if (byRun.has(runId)) byRun.get(runId)!.push(each);
    else byRun.set(runId, [each]);
  }
  const runs = new Map<string, StoredRun>();
  if (byRun.size === 0) return runs;
  const ids = [...byRun.keys()].map((id) => ({ module, id }));
  for (const run of await getRuns(services.entities, ids)) {
    if (!run) continue;
    runs.set(run.id, run);
    const failed = byRun.get(run.id)!;
    const positions =
      run.cases.names === names
        ? failed.map(({ position }) => position)
        : [...(await positionsOf(services.entities, run.cases.names, namesOf(failed)))];
    const details = await readMessages(services.entities, run, positions);
    for (const each of failed) each.site = undefined;
    details.forEach(({ message }, at) => (failed[at]!.message = message && shortened(message, MAX_MESSAGE_LENGTH)));
  }
  return runs;
}

/** Only a vague message costs the reading of its trace. `runs` are those that have been read already. */
async function addCauses(
  { services: { entities }, module }: ModuleWork,
  cases: Current[],
  runs: Map<string, StoredRun>,
) {
  for (const each of cases) each.reason = reasonOf(each.message);
  const unplaced = cases.filter(({ reason, site }) => site === undefined && isVague(reason));
  for (const [id, vague] of groupBy(unplaced, ({ record }) => record.streak!.runId)) {
    const run = runs.get(id) ?? (await getRuns(entities, [{ module, id }]))[0];
    const sites = await readSites(entities, run ? [run] : [], namesOf(vague));
    vague.forEach((each, at) => (each.site = sites[at]));
  }
}
