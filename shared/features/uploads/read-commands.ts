// Format 1 took an invocation for the whole plan although it left out modules or ABIs, or only listed its cases. It kept
// neither the command nor the patch level, so the migration reads the head of each raw file.
import { readPlanHeaders } from '../../formats';
import { InvalidUpload } from '../../model/errors';
import type { PlanHeader } from '../../model/report';
import { provenanceOf } from '../../model/run';
import type { Services } from '../../storage/services';
import { changePlanRun, getPlanRun, type PlanRun } from '../plans';
import { describeRun } from '../runs';
import { rawFileOf } from './raw-file';
import { forEachUpload, type StoredUpload } from './store/upload';

type Invocation = PlanRun['invocations'][number];

export const readCommands = forEachUpload('read what each invocation asked for', async (uploads, services) => {
  for (const upload of uploads.filter(({ kind }) => kind === 'file')) await readCommandsOf(services, upload);
});

async function readCommandsOf(services: Services, upload: StoredUpload): Promise<void> {
  const ids = (upload.plans ?? []).map(({ id }) => id);
  // Only a suite has a command, and without runs an invocation is never green.
  const isWanted = ({ uploadId, suite, members }: Invocation) => uploadId === upload.id && suite && members.length > 0;
  const planRuns = await Promise.all(ids.map((id) => getPlanRun(services.entities, id)));
  const starts = planRuns.flatMap(
    (planRun) => planRun?.invocations.filter(isWanted).map(({ startedAt }) => startedAt) ?? [],
  );
  if (starts.length === 0) return;
  const headers = await headersOf(services, upload, starts);
  const amended = (invocation: Invocation) =>
    isWanted(invocation) ? withCommand(invocation, headers, upload) : invocation;
  for (const id of ids) await changePlanRun(services, id, { invocationsFrom: (stored) => stored.map(amended) });
}

/** None if the file is gone or can no longer be read. */
async function headersOf({ objects }: Services, upload: StoredUpload, starts: number[]): Promise<PlanHeader[]> {
  if (!(await objects.stat(upload.object))) return [];
  return readPlanHeaders(rawFileOf(objects, upload), upload, starts).catch((error: unknown) => {
    if (error instanceof InvalidUpload) return [];
    throw error;
  });
}

/** It stands for the whole plan only if its file says so. */
function withCommand(invocation: Invocation, headers: readonly PlanHeader[], upload: StoredUpload): Invocation {
  // A parameter may have moved its start, and then it is any one of the file's.
  const same = headers.filter(({ startedAt }) => startedAt === invocation.startedAt);
  const own = same.length > 0 ? same : headers;
  const filtered = own.length === 0 || own.some(({ filtered, ranNothing }) => filtered || ranNothing);
  const provenance = own.length === 1 && provenanceOf(describeRun({ plan: own[0] }, upload, () => {}).facts);
  return { ...invocation, ...provenance, filtered: invocation.filtered || filtered };
}
