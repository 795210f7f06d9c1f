// From format 1, in which a plan run was several entities that every read merged.
import { groupBy } from '../../model/lists';
import { maskPrivate } from '../../model/masking';
import { marksOf, provenanceOf, buildNameOf } from '../../model/run';
import { BlockWriter } from '../../storage/blocks';
import { forEachBatch } from '../../storage/migration';
import type { Services } from '../../storage/services';
import { amendRuns, getRuns, marksOfFingerprint, restoreBuild } from '../runs';
import { mergeContents } from './contents';
import { joinContents } from './read';
import { type Invocation, type PlanContents, type PlanMember, type Summary } from './rules/plan-run';
import {
  changeEntity,
  FORMAT_1_PARTS,
  getStoredPlanRun,
  planRunEntity,
  readContents,
  type StoredPlanRun,
} from './store';

interface Part extends Pick<StoredPlanRun, 'waiting'> {
  summary: Summary;
  contents: PlanContents | string;
}

/** Each may have thousands of runs. */
const PARTS_PER_BATCH = 20;

/** Format 1 has a Build only for runs outside plans. */
export const listBuildsOfPlans = forEachBatch<Part>(
  'list the builds of plan runs',
  FORMAT_1_PARTS,
  async (parts, { entities }) => {
    for (const { summary } of parts.map(({ document }) => document)) {
      const [{ branch, target, type, startedAt }, build] = [summary, buildNameOf(summary)];
      if (build !== '') await restoreBuild(entities, { build, branch, target, type, startedAt });
    }
  },
);

/** In format 1 only an invocation knows its suite, which its runs now get too, and only a device its fingerprint. */
async function marked({ entities }: Services, invocation: Invocation): Promise<Invocation> {
  const { members, suite, suiteVersion, devices } = invocation;
  const fingerprint = devices[0]?.fingerprint;
  const marks = marksOf({ suite, ...marksOfFingerprint(fingerprint) });
  await amendRuns(entities, suite || suiteVersion ? members : [], { ...marks, ...provenanceOf({ suiteVersion }) });
  // The runs of one upload were received together. Those of a host's plan report were not.
  const [run] = await getRuns(entities, invocation.awaited ? [] : members.slice(0, 1));
  const added = { ...marks, receivedAt: run?.receivedAt };
  const amended = ({ incomplete, ...member }: PlanMember) => ({
    ...member,
    ...added,
    incomplete: incomplete && maskPrivate(incomplete),
  });
  return { ...invocation, ...added, fingerprint, members: members.map(amended) };
}

/** It adds to what an earlier batch, or an earlier try of this one, has merged. */
async function mergeParts(services: Services, parts: Part[]): Promise<void> {
  const { entities } = services;
  const { id, plan: name } = parts[0]!.summary;
  const merged = await getStoredPlanRun(entities, id);
  const sources = parts.map(({ contents }) => ({ contents: typeof contents === 'string' ? [contents] : contents }));
  const pieces = await Promise.all((merged ? [merged, ...sources] : sources).map((it) => readContents(entities, it)));
  const invocations = [];
  for (const invocation of joinContents(pieces.flat()).invocations)
    invocations.push(await marked(services, invocation));
  // The counts of format 1 were folded by its rules.
  const contents = await mergeContents(entities, [{ invocations, folded: [] }]);
  const blocks = new BlockWriter(services);
  const waiting = [merged, ...parts].find((each) => each?.waiting)?.waiting;
  const entity = planRunEntity({ id, name, ...contents }, blocks, { waiting });
  await blocks.flush();
  await entities.put([entity, changeEntity(id, entity.document!.summary)]);
}

export const mergePlanParts = forEachBatch<Part>(
  'merge the parts of plan runs',
  FORMAT_1_PARTS,
  async (batch, services) => {
    const parts = batch.map(({ document }) => document);
    for (const group of groupBy(parts, ({ summary }) => summary.id).values()) await mergeParts(services, group);
    await services.entities.delete(batch.map(({ key }) => key));
  },
  PARTS_PER_BATCH,
);
