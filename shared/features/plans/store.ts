// A plan run is one entity, which holds its summary: ingest merges each upload into it, so that lists merge nothing.
import { randomUUID } from 'node:crypto';
import { inBatches } from '../../model/lists';
import { productOfTarget } from '../../model/product';
import { buildNameOf, type RunType, testedAtOf } from '../../model/run';
import type { Entity, EntityReader, Key } from '../../platform/entities';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../storage/blocks';
import { Changes } from '../../storage/changes';
import type { EntityStore } from '../../storage/entity-store';
import { digestOf, indexable } from '../../storage/keys';
import { Kind, type Filter } from '../../storage/kind';
import { jsonSection, parseSection } from '../../storage/sections';
import { longestModules, type ModuleTime } from './rules/module-times';
import type { Invocation, Outline, PlanContents, PlanRun, Summary } from './rules/plan-run';
import { summarizePlanRun, whatIsLacking } from './rules/summary';

export interface StoredPlanRun {
  /** New with each write. A count would repeat, since a host's report is put without reading. */
  version: string;
  /** Of `contents`, and so without the `unmerged`. */
  summary: Summary;
  outline: Outline;
  /** Contents that are too large to lie here are in blocks, and these are their IDs. */
  contents: PlanContents | string[];
  invocationCount: number;
  moduleTimes?: ModuleTime[];
  /** The blocks of invocations that have arrived since the last merge, and when the job merges them. See `write.ts`. */
  unmerged?: { blocks: string[]; dueAt: number };
  /** While a host's plan report lacks runs and they are still looked for. Times are in milliseconds. */
  waiting?: { modules: number; since: number; dueAt: number };
  /** The ID of a block. See `steady-runs.ts`. */
  steadyRuns?: string;
  /** What its invocations and their devices name, to be found by. */
  tested: Record<(typeof TESTED_FIELDS)[number], string[]>;
}

const TESTED_FIELDS = ['branch', 'target', 'product', 'build'] as const;

type Indexes = StoredPlanRun['tested'] &
  Record<'buildName' | 'namedRuns', string[]> &
  Record<'plan' | 'planOrder' | 'testBuild', string> & { type: RunType };

const PLAN_RUNS = new Kind<string, StoredPlanRun, Indexes>('PlanRun', (id) => [id]);
/** Says that a plan run of a build was written or deleted, until the job has looked at the build. */
export interface PlanChange extends Pick<Summary, 'id' | 'product' | 'build'> {
  version: string;
  /** Those that have yet to see it. They share the note, which spares each upload a write. */
  followers: Follower[];
}
type Follower = 'devices' | 'readiness';
/** A note that names no build must not take the place of one that does. */
const CHANGES = new Changes<PlanChange, PlanChange>(
  'plan',
  ({ id }) => planRunKey(id),
  ({ build }) => (build ? 'build' : 'use'),
);
/** Gives the uploads that add up to one plan run its ID, by a digest of what they have in common. */
const SHARED_IDS = new Kind<string, { id: string }, { planRun: string }>('PlanAnchor', (digest) => [digest]);
/** Format 1 had these under the plan run's key: one for each attempt, and one for the uploads that add up. */
export const FORMAT_1_PARTS = { name: 'PlanPart' };

/** Sorts after every ID. */
export const LAST = '~';

/** A dozen modules or so. Larger contents would slow the lists, which do not need them. */
const MAX_INLINE_BYTES = 4096;
/** A large attempt has a block to itself, which the attempts after it leave as it is. */
const MEMBERS_PER_BLOCK = 200;
/** Keeps a plan run far from Datastore's limit on index entries. */
const MAX_INDEXED_VALUES = 200;

const CONTENTS: BlockDecoder<PlanContents> = {
  kind: 'Block',
  name: 'plan-contents',
  sections: [0],
  decode: ([json]) => parseSection(json!),
};

export function planRunKey(id: string): Key {
  return PLAN_RUNS.key(id);
}

/** Leads the indexed property `planOrder`, and sorts as the name does. */
export function planPrefix(name: string): string {
  return `${Buffer.from(name).toString('hex', 0, 200)}-${digestOf(name)}-`;
}

/** A value of the indexed property `namedRuns`: a run as a host's plan report names it. */
export function runNameOf({ module, startedAt }: { module: string; startedAt: number }): string {
  return digestOf(module, startedAt).slice(0, 16);
}

/** At most 10,000, which is half of Datastore's limit on indexed values. Any other plan run is known to its runs. */
function runsNamedBy({ awaited, members }: Invocation): string[] {
  return awaited ? [...new Set([...awaited, ...members].map(runNameOf))] : [];
}

function testedBy(invocations: readonly Invocation[], known?: StoredPlanRun['tested']): StoredPlanRun['tested'] {
  const all = [...invocations, ...invocations.flatMap(({ devices }) => devices)];
  const entries = TESTED_FIELDS.map((field) => {
    const values = new Set([...(known?.[field] ?? []), ...all.map((each) => each[field])]);
    return [field, [...values].slice(0, MAX_INDEXED_VALUES)];
  });
  return Object.fromEntries(entries) as StoredPlanRun['tested'];
}

function addContents(blocks: BlockWriter, invocations: Invocation[], folded: PlanContents['folded'] = []): string {
  return blocks.add('Block', [jsonSection({ invocations, folded })]);
}

function packContents(blocks: BlockWriter, { invocations, folded }: PlanContents): StoredPlanRun['contents'] {
  const batches = [...inBatches(invocations, MEMBERS_PER_BLOCK, ({ members }) => members.length + 1)];
  const last = batches.at(-1)!;
  if (batches.length > 1)
    return [...batches.map((batch) => addContents(blocks, batch)), addContents(blocks, [], folded)];
  const isSmall = last[0]!.members.length < MEMBERS_PER_BLOCK && jsonSection([last, folded]).length <= MAX_INLINE_BYTES;
  return isSmall ? { invocations, folded } : [addContents(blocks, last, folded)];
}

function entityOf(planRun: Omit<StoredPlanRun, 'version'>, namedRuns: string[]): Entity<StoredPlanRun> {
  const { summary, tested, unmerged, waiting } = planRun;
  const { id, plan, type, testBuild } = summary;
  const buildName = [...new Set([buildNameOf(summary), ...tested.build.filter(Boolean)])];
  // A host names its device, which may not be the product in its target, by which every other list goes.
  const product = [...new Set([...tested.product, ...tested.target.map(productOfTarget)])];
  const indexes = { ...tested, product, plan, planOrder: planPrefix(plan) + id, type, testBuild, buildName, namedRuns };
  return PLAN_RUNS.entity(id, { ...planRun, version: randomUUID() }, indexes, (unmerged ?? waiting)?.dueAt);
}

export function outlineOf({ invocations }: PlanContents): Outline {
  const modules = new Set(invocations.flatMap(({ members }) => members.map(({ module, abi }) => `${abi}\0${module}`)));
  return {
    lastStart: testedAtOf(invocations.at(-1)!),
    lacking: whatIsLacking(invocations),
    isAwaiting: invocations.some(({ awaited }) => awaited?.length),
    modulesDigest: digestOf([...modules].sort()),
  };
}

/** All that is derived from a plan run for its readers is derived here. `blocks` must be flushed before it is put. */
export function planRunEntity(
  planRun: PlanRun,
  blocks: BlockWriter,
  rest: Pick<StoredPlanRun, 'waiting' | 'steadyRuns'> = {},
): Entity<StoredPlanRun> {
  const { invocations } = planRun;
  const [summary, contents, tested] = [summarizePlanRun(planRun), packContents(blocks, planRun), testedBy(invocations)];
  return entityOf(
    {
      ...rest,
      summary,
      outline: outlineOf(planRun),
      contents,
      tested,
      invocationCount: invocations.length,
      moduleTimes: longestModules(invocations),
    },
    invocations.flatMap(runsNamedBy),
  );
}

/** Reads and rewrites none of the plan run's contents. It is not for a host's plan report. */
export function withUnmerged(stored: StoredPlanRun, added: Invocation, blocks: BlockWriter, dueAt: number) {
  const ids = [...(stored.unmerged?.blocks ?? []), addContents(blocks, [added])];
  const unmerged = { blocks: ids, dueAt: stored.unmerged?.dueAt ?? dueAt };
  return entityOf({ ...stored, unmerged, tested: testedBy([added], stored.tested) }, []);
}

export function getStoredPlanRun(reader: EntityReader, id: string): Promise<StoredPlanRun | undefined> {
  return PLAN_RUNS.get(reader, id);
}

export async function listDuePlanRuns(entities: EntityStore, now: number, limit: number): Promise<Summary[]> {
  return (await PLAN_RUNS.listDue(entities, now, limit)).map(({ document }) => document.summary);
}

/** `after` and `before` are IDs of plan runs, or the starts of IDs. */
export type PlanRunQuery = Filter<Indexes>['equal'] & { after?: string; before?: string };

/** Newest first. */
export async function* scanPlanRuns(entities: EntityStore, query: PlanRunQuery, batchSize?: number) {
  const { after, before, ...equal } = query;
  const filter = {
    equal,
    after: after ? planRunKey(after) : undefined,
    before: before ? planRunKey(before) : undefined,
  };
  for await (const { document } of PLAN_RUNS.scan(entities, filter, batchSize)) yield document;
}

/** Of the first plan whose `planPrefix` comes after `after`. */
export async function newestOfNextPlan(entities: EntityStore, after: string): Promise<StoredPlanRun | undefined> {
  const [newest] = await PLAN_RUNS.sorted(entities, { orderBy: 'planOrder', after: indexable(after) }, 1);
  return newest?.document;
}

/** The ID of a plan run that several uploads add to. None of them knows the others' starts, so the first fixes it. */
export async function claimSharedId(entities: EntityStore, digest: string, proposed: string): Promise<string> {
  for (;;) {
    const claimed = await SHARED_IDS.get(entities, digest);
    if (claimed) return claimed.id;
    if (await entities.insert(SHARED_IDS.entity(digest, { id: proposed }, { planRun: proposed }))) return proposed;
  }
}

export async function getSharedId(entities: EntityStore, digest: string): Promise<string | undefined> {
  return (await SHARED_IDS.get(entities, digest))?.id;
}

/** Does nothing while the plan run exists. */
export async function releaseSharedId(entities: EntityStore, id: string): Promise<void> {
  if (await getStoredPlanRun(entities, id)) return;
  await entities.delete(await SHARED_IDS.keys(entities, { equal: { planRun: id } }, 1));
}

/** In pieces, the unmerged last, and in at most one lookup. What it answers is shared, and must not be changed. */
export async function readContents(
  entities: EntityStore,
  { contents, unmerged }: Pick<StoredPlanRun, 'contents' | 'unmerged'>,
): Promise<PlanContents[]> {
  const [inline, ids] = Array.isArray(contents) ? [[], contents] : [[contents], []];
  return [...inline, ...(await readBlocks(entities, CONTENTS, [...ids, ...(unmerged?.blocks ?? [])]))];
}

const noteEntity = (change: PlanChange) => CHANGES.entity(change, change, { followers: change.followers });

/** To be put with each change of a plan run. It lies in the same group. */
export function changeEntity(id: string, { product, build }: Pick<Summary, 'product' | 'build'>): Entity {
  if (!product || !build) return useChangeEntity(id);
  return noteEntity({ id, product, build, version: randomUUID(), followers: ['devices', 'readiness'] });
}

/** For a change that concerns only the use of devices. */
export function useChangeEntity(id: string): Entity {
  return noteEntity({ id, product: '', build: '', version: randomUUID(), followers: ['devices'] });
}

export function listPlanChanges(entities: EntityStore, follower: Follower, limit: number): Promise<PlanChange[]> {
  return CHANGES.list(entities, limit, follower);
}

/** A change that has come since stays. */
export function clearPlanChanges(
  entities: EntityStore,
  follower: Follower,
  changes: readonly PlanChange[],
): Promise<void> {
  return entities.transact(async (transaction) => {
    for (const [at, stored] of (await CHANGES.getEach(transaction, changes)).entries()) {
      if (!stored || stored.version !== changes[at]!.version) continue;
      const followers = stored.followers.filter((each) => each !== follower);
      if (followers.length > 0) transaction.put([noteEntity({ ...stored, followers })]);
      else transaction.delete([CHANGES.key(stored)]);
    }
  });
}
