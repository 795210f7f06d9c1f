// A plan run is stored as one or more PlanPart entities under its ID, which reads merge. An attempt of an invocation
// is a part of its own, so ingest writes it without reading, and attempts may arrive in any order. Shards and other
// uploads that add up share one part, so that a list never reads an entity for each of them.
import type { PlanRunSummary } from '../../../model/api/plans';
import { buildNameOf, type Invocation, type PlanContents, type PlanRun } from '../../../model/plan';
import type { Entity, Key } from '../../../platform/entities';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf, indexable, keyName } from '../../../storage/keys';
import { jsonSection, parseSection } from '../../../storage/sections';
import { summarizePlanRun } from '../rules/summary';

export interface PlanPart {
  /** Of this part alone. */
  summary: PlanRunSummary;
  /** A text is the ID of the block that holds them. */
  contents: PlanContents | string;
  /** While a host's plan report lacks runs and they are still looked for. Times are in milliseconds. */
  waiting?: { modules: number; since: number; dueAt: number };
}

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

export function planRunKey(id: string): Key {
  return ['PlanRun', keyName(id)];
}

export function planPartKey(id: string, part: string): Key {
  return [...planRunKey(id), 'PlanPart', part];
}

export function planRunIdOf([, id]: Key): string {
  return id!;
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
  key: Key,
  planRun: PlanRun,
  blocks: BlockWriter,
  waiting?: PlanPart['waiting'],
): Entity<PlanPart> {
  const { id, name, invocations, folded } = planRun;
  const summary = summarizePlanRun(planRun);
  const json = jsonSection({ invocations, folded });
  const contents = json.length <= MAX_INLINE_BYTES ? { invocations, folded } : blocks.add('Block', [json]);
  const tested = [...invocations, ...invocations.flatMap(({ devices }) => devices)];
  const distinct = (values: string[]) => [...new Set(values.map(indexable))].slice(0, MAX_INDEXED_VALUES);
  const unique = `${id}-${key.at(-1)}`;
  return {
    key,
    indexed: {
      plan: indexable(name),
      planOrder: planPrefix(name) + unique,
      type: summary.type,
      testBuild: indexable(summary.testBuild),
      branch: distinct(tested.map(({ branch }) => branch)),
      target: distinct(tested.map(({ target }) => target)),
      product: distinct(tested.map(({ product }) => product)),
      build: distinct(tested.map(({ build }) => build)),
      buildName: distinct([buildNameOf(summary), ...tested.map(({ build }) => build).filter(Boolean)]),
      namedRuns: invocations.flatMap(runsNamedBy),
      ...(waiting && { due: `${new Date(waiting.dueAt).toISOString()}-${unique}` }),
    },
    document: { summary, contents, waiting },
  };
}

/** In at most one lookup. What it answers is shared, and must not be changed. */
export async function readContents(entities: EntityStore, parts: readonly PlanPart[]): Promise<PlanContents[]> {
  const ids = parts.flatMap(({ contents }) => (typeof contents === 'string' ? contents : []));
  const read = new Map((await readBlocks(entities, CONTENTS, ids)).map((contents, at) => [ids[at], contents]));
  return parts.map(({ contents }) => (typeof contents === 'string' ? read.get(contents)! : contents));
}
