// Keeps plan runs and the list of builds true when uploads are deleted or runs expire.
import { buildNameOf, type Run } from '../../model/run';
import type { Upload } from '../../model/upload';
import type { Services } from '../../storage/services';
import { forgetBuilds, getRuns } from '../runs';
import { planRunIdsOfBuild } from './read';
import type { Invocation } from './rules/plan-run';
import { releaseSharedId } from './store';
import { changePlanRun } from './write';

/**
 * Call it once `runs` have been deleted, with the upload if that is being deleted too. A plan run that loses some of
 * an invocation's runs becomes incomplete, and one that loses all is deleted. Safe to repeat.
 */
export async function correctPlanRuns(
  services: Services,
  runs: readonly Run[],
  upload?: Pick<Upload, 'id' | 'plans'>,
): Promise<void> {
  const { entities } = services;
  const ids = new Set([...(upload?.plans ?? []), ...runs.flatMap(({ plan }) => plan ?? [])].map(({ id }) => id));
  // A run does not know of a host's plan report, nor of the plan that a later upload of it named.
  const strays = runs.filter(({ plan, uploadIds }) => !plan || uploadIds.length > 1);
  for (const build of new Set(strays.map(buildNameOf))) {
    for (const id of await planRunIdsOfBuild(entities, build)) ids.add(id);
  }
  const isGone = ({ uploadId }: Invocation) => uploadId === upload?.id;
  for (const id of ids) await correctPlanRun(services, id, isGone);
  await forgetBuilds(entities, runs);
}

export interface InvocationRef {
  planRunId: string;
  id: string;
}

/**
 * Takes out what an earlier ingest of the upload put into plan runs, and the last did not. The rest is never
 * touched, since a second delivery may die before it could put that back.
 */
export async function forgetStaleInvocations(
  services: Services,
  upload: Pick<Upload, 'id' | 'plans'>,
  committed: readonly InvocationRef[],
): Promise<void> {
  const current = new Set(committed.map(({ planRunId, id }) => planRunId + id));
  for (const { id: planRunId } of upload.plans ?? []) {
    const isGone = ({ uploadId, id }: Invocation) => uploadId === upload.id && !current.has(planRunId + id);
    await correctPlanRun(services, planRunId, isGone);
  }
}

/** `isGone` says whether an invocation's upload no longer stands for it. */
async function correctPlanRun(
  services: Services,
  id: string,
  isGone: (invocation: Invocation) => boolean,
): Promise<void> {
  const { entities } = services;
  await changePlanRun(services, id, {
    async invocationsFrom(invocations) {
      const members = invocations.flatMap((invocation) => invocation.members);
      const runs = await getRuns(entities, members);
      const uploadsOfRun = new Map(members.map((member, at) => [member, runs[at]?.uploadIds]));
      return invocations.flatMap((invocation) => whatRemains(invocation, uploadsOfRun, isGone(invocation)));
    },
  });
  await releaseSharedId(entities, id);
}

function whatRemains(
  invocation: Invocation,
  uploadsOfRun: Map<Invocation['members'][number], string[] | undefined>,
  isGone: boolean,
): Invocation[] {
  const members = invocation.members.filter((member) => uploadsOfRun.get(member));
  const lost = invocation.members.filter((member) => !uploadsOfRun.get(member));
  if (lost.length > 0 && members.length === 0) return [];
  if (!isGone) {
    const awaited = invocation.awaited?.concat(lost.map(({ module, startedAt }) => ({ module, startedAt })));
    return [{ ...invocation, members, awaited }];
  }
  // Another upload of the same results, such as their zip, keeps the invocation.
  const twin =
    members[0] && !invocation.awaited && uploadsOfRun.get(members[0])!.find((id) => id !== invocation.uploadId);
  return twin ? [{ ...invocation, members, uploadId: twin }] : [];
}
