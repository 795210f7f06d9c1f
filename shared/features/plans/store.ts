// A plan run is stored as one or more PlanPart entities under its ID, which reads merge. An attempt of an invocation
// is a part of its own, so ingest writes it without reading, and attempts may arrive in any order. Shards and other
// uploads that add up share one part, so that a list never reads an entity for each of them.
import { randomUUID } from 'node:crypto';
import { buildNameOf, type RunType } from '../../model/run';
import { nameOf, type Entity, type EntityReader, type Key } from '../../platform/entities';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../storage/blocks';
import type { EntityStore } from '../../storage/entity-store';
import { digestOf, indexable, keyName } from '../../storage/keys';
import { Kind, type Filter } from '../../storage/kind';
import { forEachBatch } from '../../storage/migration';
import { jsonSection, parseSection } from '../../storage/sections';
import { restoreBuild } from '../runs';
import type { Invocation, PlanContents, Summary } from './rules/plan-run';
import { summarizePlanRun } from './rules/summary';

export interface PlanPart {
  /** New with each write. A count would repeat, since ingest puts a part without reading it. Format 1 has none. */
  version?: string;
  /** Of this part alone. */
  summary: Summary;
  /** Contents that are too large to lie here are in a block, and this is its ID. */
  contents: PlanContents | string;
  /** While a host's plan report lacks runs and they are still looked for. Times are in milliseconds. */
  waiting?: { modules: number; since: number; dueAt: number };
}

export interface PartRef {
  planRunId: string;
  /** The ID of its one invocation, or `shared`. */
  part: string;
  plan: string;
}

type PartIndexes = Record<'branch' | 'target' | 'product' | 'build' | 'buildName' | 'namedRuns', string[]> &
  Record<'plan' | 'planOrder' | 'testBuild', string> & { type: RunType };

const PARTS = new Kind<PartRef, PlanPart, PartIndexes>('PlanPart', ({ planRunId, part }) => [
  ...planRunKey(planRunId),
  part,
]);
/** Gives the uploads that add up to one plan run its ID, by a digest of what they have in common. */
const SHARED_IDS = new Kind<string, { id: string }, { planRun: string }>('PlanAnchor', (digest) => [digest]);

/** Sorts after every ID and part name. */
export const LAST = '~';

/** A dozen modules or so. Larger contents would slow the lists, which do not need them. */
const MAX_INLINE_BYTES = 4096;
/** Keeps a part far from Datastore's limit on index entries. */
const MAX_INDEXED_VALUES = 200;

const CONTENTS: BlockDecoder<PlanContents> = {
  kind: 'Block',
  name: 'plan-contents',
  sections: [0],
  decode: ([json]) => parseSection(json!),
};

function planRunKey(id: string): Key {
  return ['PlanRun', keyName(id)];
}

function refOf({ key, document: { summary } }: { key: Key; document: PlanPart }): PartRef {
  return { planRunId: summary.id, part: nameOf(key), plan: summary.plan };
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

/** `blocks` must be flushed before the entity is put. */
export function planPartEntity(
  ref: PartRef,
  { invocations, folded }: PlanContents,
  blocks: BlockWriter,
  waiting?: PlanPart['waiting'],
): Entity<PlanPart> {
  const summary = summarizePlanRun({ id: ref.planRunId, name: ref.plan, invocations, folded });
  const json = jsonSection({ invocations, folded });
  const contents = json.length <= MAX_INLINE_BYTES ? { invocations, folded } : blocks.add('Block', [json]);
  const tested = [...invocations, ...invocations.flatMap(({ devices }) => devices)];
  const distinct = (values: string[]) => [...new Set(values)].slice(0, MAX_INDEXED_VALUES);
  const indexes = {
    plan: ref.plan,
    planOrder: `${planPrefix(ref.plan)}${ref.planRunId}-${ref.part}`,
    type: summary.type,
    testBuild: summary.testBuild,
    branch: distinct(tested.map(({ branch }) => branch)),
    target: distinct(tested.map(({ target }) => target)),
    product: distinct(tested.map(({ product }) => product)),
    build: distinct(tested.map(({ build }) => build)),
    buildName: distinct([buildNameOf(summary), ...tested.map(({ build }) => build).filter(Boolean)]),
    namedRuns: invocations.flatMap(runsNamedBy),
  };
  return PARTS.entity(ref, { version: randomUUID(), summary, contents, waiting }, indexes, waiting?.dueAt);
}

export function planPartKey(ref: PartRef): Key {
  return PARTS.key(ref);
}

export function getPart(reader: EntityReader, ref: PartRef): Promise<PlanPart | undefined> {
  return PARTS.get(reader, ref);
}

export function partsOf(entities: EntityStore, id: string): Promise<PlanPart[]> {
  return PARTS.all(entities, { ancestor: planRunKey(id) });
}

export async function* partRefsOf(entities: EntityStore, id: string): AsyncGenerator<PartRef> {
  for await (const part of PARTS.scan(entities, { ancestor: planRunKey(id) })) yield refOf(part);
}

export async function listDueParts(entities: EntityStore, now: number, limit: number): Promise<PartRef[]> {
  return (await PARTS.listDue(entities, now, limit)).map(refOf);
}

/** `after` and `before` are IDs of plan runs, or the starts of IDs. */
export type PartQuery = Filter<PartIndexes>['equal'] & { after?: string; before?: string };

/** Newest plan run first. */
export async function* scanParts(entities: EntityStore, { after, before, ...equal }: PartQuery, batchSize?: number) {
  const filter = {
    equal,
    after: after ? planRunKey(after) : undefined,
    before: before ? planRunKey(before) : undefined,
  };
  for await (const { document } of PARTS.scan(entities, filter, batchSize)) yield document;
}

/** Of the first plan whose `planPrefix` comes after `after`. */
export async function newestOfNextPlan(entities: EntityStore, after: string): Promise<Summary | undefined> {
  const [part] = await PARTS.sorted(entities, { orderBy: 'planOrder', after: indexable(after) }, 1);
  return part?.document.summary;
}

/** The ID of a plan run that several uploads add to. None of them knows the others' starts, so the first fixes it. */
export async function claimSharedId(entities: EntityStore, digest: string, proposed: string): Promise<string> {
  for (;;) {
    const claimed = await SHARED_IDS.get(entities, digest);
    if (claimed) return claimed.id;
    if (await entities.insert(SHARED_IDS.entity(digest, { id: proposed }, { planRun: proposed }))) return proposed;
  }
}

/** Does nothing while the plan run has a part. */
export async function releaseSharedId(entities: EntityStore, id: string): Promise<void> {
  if (await PARTS.has(entities, { ancestor: planRunKey(id) })) return;
  await entities.delete(await SHARED_IDS.keys(entities, { equal: { planRun: id } }, 1));
}

/** Format 1 has a Build only for runs outside plans. */
export const listBuildsOfPlans = forEachBatch<PlanPart>(
  'list the builds of plan runs',
  PARTS,
  async (parts, { entities }) => {
    for (const { summary } of parts.map(({ document }) => document)) {
      const [{ branch, target, type, startedAt }, build] = [summary, buildNameOf(summary)];
      if (build !== '') await restoreBuild(entities, { build, branch, target, type, startedAt });
    }
  },
);

/** In at most one lookup. What it answers is shared, and must not be changed. */
export async function readContents(entities: EntityStore, parts: readonly PlanPart[]): Promise<PlanContents[]> {
  const ids = parts.flatMap(({ contents }) => (typeof contents === 'string' ? contents : []));
  const read = new Map((await readBlocks(entities, CONTENTS, ids)).map((contents, at) => [ids[at], contents]));
  return parts.map(({ contents }) => (typeof contents === 'string' ? read.get(contents)! : contents));
}
