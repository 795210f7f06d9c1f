import { InvalidUpload } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import type { PlanHeader } from '../../model/report';
import {
  type Provenance,
  type VariantMarks,
  hasMarks,
  marksOf,
  provenanceOf,
  buildKey,
  buildNameOf,
  type Device,
} from '../../model/run';
import type { Upload } from '../../model/upload';
import { quote } from '../../model/wording';
import type { Entity, Transaction } from '../../platform/entities';
import type { BlockWriter } from '../../storage/blocks';
import type { EntityStore } from '../../storage/entity-store';
import { digestOf, invertedTime } from '../../storage/keys';
import type { Services } from '../../storage/services';
import { describeRun, type StoredRun } from '../runs';
import { findAwaited, mergeContents } from './contents';
import type { InvocationRef } from './forget';
import { getPlanRun } from './read';
import { memberOf, testedOf, type Invocation } from './rules/plan-run';
import { cellCountOf, distinctDevices } from './rules/summary';
import { changeEntity, getStoredPlanRun, getSharedId, claimSharedId, planRunEntity, runNameOf } from './store';
import { addInvocation, prepareNewPlanRun, waitingOf, type NewPlanRun } from './write';

const DIGEST_IN_ID = 16;

/** An invocation while its upload is being read. */
interface Draft {
  name: string;
  invocation: Omit<Invocation, 'id' | 'members'>;
  runs: StoredRun[];
  /** It adds up with other uploads of its build. */
  isShared: boolean;
  planRunId?: string;
  /** Some of its runs were stored by an earlier ingest, and it may have been too. */
  isKnown?: boolean;
}

/** Collects the plan runs of one upload. */
export class UploadPlans {
  /** By the file's header or, for runs that only the `plan` parameter puts in a plan, by what they tested. */
  private readonly drafts = new Map<PlanHeader | string, Draft>();

  constructor(
    private readonly services: Services,
    private readonly upload: Pick<Upload, 'id' | 'parameters' | 'receivedAt' | 'plans'>,
    private readonly blocks: BlockWriter,
    private readonly warn: (message: string) => void,
  ) {}

  /** A plan run that may have no runs in this upload. */
  add(header: PlanHeader): Draft {
    return this.drafts.get(header) ?? this.begin(header, header, Boolean(header.filtered || header.shard));
  }

  /** Makes a run a member of its plan run, if the file or the upload's parameters name one. */
  join(run: StoredRun, devices: Device[], header: PlanHeader | undefined): void {
    const name = this.upload.parameters.plan;
    if (header) this.add(header).runs.push(run);
    else if (name) {
      const key = JSON.stringify(testedOf(run));
      const { startedAt, endedAt, systemBuild, testBuild, host, type } = run;
      const ofRun = { name, devices, startedAt, endedAt, systemBuild, testBuild, host, type };
      (this.drafts.get(key) ?? this.begin(key, ofRun, true)).runs.push(run);
    }
  }

  /**
   * Gives each plan run its ID, and tells its runs. Called before they are committed. Runs that `storedAs` knows stay in
   * the plan run that they are in, since an earlier release may have derived its ID differently.
   */
  async identify(storedAs: (run: StoredRun) => StoredRun | undefined): Promise<{ name: string; id: string }[]> {
    const identified = new Map<string, { name: string; id: string }>();
    for (const draft of this.drafts.values()) {
      const { name, runs } = draft;
      const stored = runs.flatMap((run) => storedAs(run) ?? []);
      const kept = stored.find(({ isIdKept, plan }) => isIdKept && plan?.name === name)?.plan;
      const id = kept?.id ?? this.earlierIdOf(draft) ?? (await this.idOf(draft));
      draft.isKnown = stored.length > 0;
      draft.planRunId = id;
      identified.set(id, { name, id });
      for (const run of runs) run.plan = { name, id };
    }
    return [...identified.values()];
  }

  /**
   * Called once the runs are committed. `reports` and `newPlanRun` are left to the caller. `check` runs in every other commit, and throws to
   * prevent it. Safe to repeat.
   */
  async commit(
    check: (transaction: Transaction) => Promise<void>,
  ): Promise<{ reports: Entity[]; newPlanRun?: NewPlanRun; invocations: InvocationRef[] }> {
    const { services, blocks } = this;
    const reports = new Map<string, Entity[]>();
    const committed: InvocationRef[] = [];
    let newPlanRun: NewPlanRun | undefined;
    for (const { name, planRunId: id = '', isShared, isKnown, ...draft } of this.drafts.values()) {
      const invocation = invocationOf(draft);
      if (isKnown) invocation.id = (await findInvocation(services.entities, id, invocation))?.id ?? invocation.id;
      committed.push({ planRunId: id, id: invocation.id });
      if (isShared || !(invocation.awaited ?? invocation.totals)) {
        const added = { invocation, runs: draft.runs, refolds: isKnown };
        const isFirst = this.drafts.size === 1 && !isShared && !isKnown && invocation.retryOf.length === 0;
        if (isFirst) newPlanRun = await prepareNewPlanRun(blocks, services, { id, name }, added, check);
        else await addInvocation(services, { id, name }, added, check);
        continue;
      }
      // A host's report is all of its plan run, whose ID follows from it.
      const invocations = [await findAwaited(services.entities, invocation)];
      const contents = await mergeContents(services.entities, [{ invocations, folded: [] }]);
      const waiting = waitingOf(contents, services.now());
      const entity = planRunEntity({ id, name, ...contents }, blocks, { waiting });
      reports.set(id, [entity, changeEntity(id, entity.document!.summary)]);
    }
    await blocks.flush();
    return { reports: [...reports.values()].flat(), newPlanRun, invocations: committed };
  }

  private begin(key: PlanHeader | string, header: PlanHeader, addsUp: boolean): Draft {
    const name = this.upload.parameters.plan || header.name;
    checkLimits(name, header, this.drafts.size);
    const { members, shard, totals, halApis, modulesTotal = 0 } = header;
    const awaited = members && [...new Map(members.map((each) => [runNameOf(each), each])).values()];
    const startedAt = awaited?.reduce((first, each) => Math.min(first, each.startedAt), Infinity) ?? header.startedAt;
    const { devices, facts } = describeRun({ ...header, startedAt, plan: header }, this.upload, this.warn);
    const { endedAt, links, filtered, retryOf, host } = facts;
    const invocation = {
      ...testedOf(facts),
      startedAt: facts.startedAt,
      reportedStart: facts.reportedStart,
      receivedAt: facts.receivedAt,
      endedAt,
      links,
      filtered,
      retryOf,
      ...provenanceOf(facts),
      shard,
      totals,
      modulesTotal,
      awaited,
      halApis,
      uploadId: this.upload.id,
      hosts: host ? [host] : [],
      devices: distinctDevices(devices),
    };
    // A copy, since text cut from a piece of the file would keep the piece in memory.
    const draft = structuredClone({ name, invocation, runs: [], isShared: addsUp && buildNameOf(facts) !== '' });
    this.drafts.set(key, draft);
    return draft;
  }

  /** A plan run without runs, such as a host's summary, is known only by what its upload's last ingest recorded. */
  private earlierIdOf({ name, runs }: Draft): string | undefined {
    const { plans = [] } = this.upload;
    const isOnlyOne = this.drafts.size === 1 && plans.length === 1 && plans[0]!.name === name;
    return isOnlyOne && runs.length === 0 ? plans[0]!.id : undefined;
  }

  private async idOf(draft: Draft): Promise<string> {
    const { own, shared } = this.namesOf(draft);
    if (shared === undefined) return own;
    return (await this.migratedIdOf(draft)) ?? claimSharedId(this.services.entities, shared, own);
  }

  /** The ID that it would give its plan run, and the digest under which other uploads may have fixed another. */
  private namesOf(draft: Draft): { own: string; shared?: string } {
    const { retryOf, startedAt, reportedStart } = draft.invocation;
    const digest = this.identityOf(draft);
    const own = `${invertedTime(retryOf[0] ?? startedAt)}-${digest.slice(0, DIGEST_IN_ID)}`;
    if (draft.isShared) return { own, shared: digest };
    // A retry knows its first attempt by the start in that one's file, and not whether the parameter `start` moved it.
    const firstReported = retryOf[0] ?? reportedStart;
    return { own, shared: firstReported === undefined ? undefined : digestOf(digest, firstReported) };
  }

  /** A retry or a shard may belong to a plan run of format 1, whose ID says nothing of suite, brand or keys. */
  private async migratedIdOf(draft: Draft): Promise<string | undefined> {
    const { entities } = this.services;
    const { invocation } = draft;
    if (!hasMarks(invocation)) return undefined;
    const unknown = { suite: undefined, brand: undefined, keys: undefined, suiteVersion: undefined };
    const { own, shared } = this.namesOf({ ...draft, invocation: { ...invocation, ...unknown } });
    const id = draft.isShared ? await getSharedId(entities, shared!) : own;
    const first = id === undefined ? undefined : (await getStoredPlanRun(entities, id))?.summary;
    const suiteOf = (each: VariantMarks & Provenance) => digestOf(marksOf(each), each.suiteVersion || undefined);
    return first && suiteOf(first) === suiteOf(invocation) ? id : undefined;
  }

  /** Equal for the attempts of an invocation, which may run on different hosts, and for uploads that add up. */
  private identityOf({ name, isShared, invocation }: Draft): string {
    const { type, branch, target, product, awaited, totals, hosts } = invocation;
    const build = buildKey({ ...invocation, uploadIds: [] });
    const marks = hasMarks(invocation) ? [marksOf(invocation)] : [];
    return digestOf(name, isShared, type, branch, target, product, build, awaited, totals && [totals, hosts], ...marks);
  }
}

function invocationOf({ invocation, runs }: Pick<Draft, 'invocation' | 'runs'>): Invocation {
  const members = runs.map(memberOf);
  const { startedAt, hosts, shard, awaited } = invocation;
  return {
    ...invocation,
    id: digestOf(startedAt, hosts, shard, members.map(memberName).sort()),
    modulesTotal: awaited ? 0 : Math.max(invocation.modulesTotal, cellCountOf(members)),
    members,
  };
}

function memberName({ module, id }: Invocation['members'][number]): string {
  return id + module;
}

/** The stored one with the same runs, or else one that shares a run and came from the same upload. */
async function findInvocation(entities: EntityStore, planRunId: string, { members, uploadId }: Invocation) {
  const names = new Set(members.map(memberName));
  const sharedCount = (other: Invocation) => other.members.filter((member) => names.has(memberName(member))).length;
  const stored = (await getPlanRun(entities, planRunId))?.invocations ?? [];
  return (
    stored.find((other) => other.members.length === names.size && sharedCount(other) === names.size) ??
    stored.find((other) => other.uploadId === uploadId && sharedCount(other) > 0)
  );
}

function checkLimits(name: string, { members = [] }: PlanHeader, planCount: number): void {
  if (name.length > LIMITS.labelLength) {
    throw new InvalidUpload(`The plan ${quote(name)} has a name longer than the limit of 1,000 characters.`);
  }
  if (members.length > LIMITS.modulesInUpload) {
    throw new InvalidUpload(`The plan ${quote(name)} lists more than the limit of 10,000 modules.`);
  }
  if (planCount === LIMITS.modulesInUpload) {
    throw new InvalidUpload('The upload has more than the limit of 10,000 plan runs.');
  }
}
