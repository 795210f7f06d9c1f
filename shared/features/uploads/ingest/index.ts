import { readUpload } from '../../../formats';
import { InvalidUpload } from '../../../model/errors';
import type { Run } from '../../../model/run';
import type { Ports } from '../../../platform/ports';
import type { Subscriber, UploadMessage } from '../../../platform/topic';
import { createServices, type Services } from '../../../storage/services';
import { gatherEvidence } from '../../evidence';
import { correctPlanRuns, forgetStaleInvocations } from '../../plans';
import { rawFileOf } from '../raw-file';
import { cleanUpAfter } from '../removal/clean-up';
import { detachRuns, identityOf, runsOfUpload } from '../removal/runs';
import type { UploadLife } from '../rules/life';
import { listOrphans } from '../store/orphans';
import {
  getUpload,
  mayIngest,
  type Receipt,
  recordEvent,
  uploadEntity,
  uploadKey,
  uploadOf,
  type StoredUpload,
  withWarnings,
} from '../store/upload';
import { Collector, type Committed } from './collector';
import { UploadDeleted } from './commit-runs';
import { noteFailure, reasonOf, setAside } from './failures';
import { ingestLogs } from './logs';

/** With the Upload, within the 25 groups of a legacy transaction. */
const MAX_COMMITTED_WITH_UPLOAD = 20;

const NOTHING: Committed = { contents: {}, runs: [], invocations: [], remaining: [] };

export function createIngest(ports: Ports): Subscriber {
  const services = createServices(ports);
  return {
    async deliver(message) {
      try {
        await ingest(services, message);
      } catch (error) {
        if (error instanceof UploadDeleted) return services.log.info(message, 'upload deleted during its ingest');
        await noteFailure(services, message, error);
        throw error;
      } finally {
        await services.counters.save();
      }
    },
    deadLetter: (message) => setAside(services, message),
  };
}

/** Turns an upload into runs, or rejects it. Any other fault is thrown, for the topic to deliver the message again. */
async function ingest(shared: Services, { uploadId }: UploadMessage): Promise<void> {
  const services = { ...shared, log: shared.log.child({ uploadId }) };
  const queued = await getUpload(services.entities, uploadId);
  if (queued?.life.status !== 'queued') return services.log.debug('nothing left to ingest');
  if (queued.parameters.logsOf) return ingestLogs(services, queued);

  const began = performance.now();
  const collector = new Collector(services, queued);
  const error = await read(services, queued, collector);
  const occasion = { isRepeat: queued.life.requeuedAt !== undefined, readAgain: (id: string) => readAgain(shared, id) };
  const committed = error === undefined ? await collector.commit(occasion) : NOTHING;
  const { status } = await conclude(services, queued, committed, occasion.isRepeat, error);
  const { counts, runCount } = committed.contents;
  services.log.info({ counts, runCount, cause: error, ms: Math.round(performance.now() - began) }, `upload ${status}`);
}

/**
 * Ingests a stored upload again, here and now. Nobody has asked for this upload in particular, so if it has results and
 * can no longer be read, it keeps them, and the answer is the reason.
 */
export async function readAgain(services: Services, id: string, isRebuild = false): Promise<string | undefined> {
  const upload = await getUpload(services.entities, id);
  if (!upload || upload.life.status === 'deleting') return undefined;
  if (!(await services.objects.stat(upload.object))) return 'Its raw file is missing.';
  const collector = new Collector(services, upload, isRebuild);
  const error = await read(services, upload, collector);
  if (error !== undefined) return upload.life.status === 'rejected' ? undefined : error;

  // While it is queued its runs cannot expire, and if this process dies the scheduled job has it ingested.
  const queued = await recordEvent(services, id, { type: 'requeue' });
  if (!mayIngest(queued, upload)) return undefined;
  try {
    await conclude(services, queued!, await collector.commit({ isRepeat: true }), true);
  } catch (fault) {
    if (!(fault instanceof UploadDeleted)) throw fault;
  }
  return undefined;
}

/** Once its runs are committed, or it has been rejected for `error`. */
async function conclude(
  services: Services,
  upload: StoredUpload,
  committed: Committed,
  isRepeat: boolean,
  error?: string,
) {
  const { runs, invocations } = committed;
  if (isRepeat) {
    await forgetStaleInvocations(services, upload, invocations);
    await removeStaleRuns(services, upload, runs);
  }
  const { contents, ...rest } = error === undefined ? await withEvidence(services, upload, committed) : committed;
  const finishedAt = new Date(services.now()).toISOString();
  const life: UploadLife =
    error === undefined ? { status: 'ingested', finishedAt } : { status: 'rejected', finishedAt, error };
  await finish(services, { ...receiptOf(upload), ...contents, life }, { ...rest, contents });
  return life;
}

/** The upload stays queued while its logs are read, but all its results are visible before that begins. */
async function withEvidence(services: Services, upload: StoredUpload, committed: Committed): Promise<Committed> {
  let left = committed;
  const results = rawFileOf(services.objects, upload);
  const { warnings } = await gatherEvidence(services, {
    ...committed,
    results,
    logs: committed.mayHaveLogs ? results : undefined,
    receivedAt: upload.receivedAt,
    async beforeLogs() {
      await finish(services, upload, committed);
      left = { ...committed, remaining: [], newPlanRun: undefined };
    },
  });
  return { ...left, contents: withWarnings(left.contents, warnings) };
}

function receiptOf(receipt: Receipt): Receipt {
  const { id, kind, parameters, fileName, bytes, uploadedBy, receivedAt, object, follows } = receipt;
  return { id, kind, parameters, fileName, bytes, uploadedBy, receivedAt, object, follows };
}

/** Answers with why the file is rejected, if it is. */
async function read(services: Services, upload: StoredUpload, collector: Collector): Promise<string | undefined> {
  try {
    await readUpload(rawFileOf(services.objects, upload), upload, collector);
    await collector.end();
    return undefined;
  } catch (error) {
    if (!(error instanceof InvalidUpload)) throw error;
    return reasonOf(error);
  }
}

/** Those of an earlier ingest, by another release, that this one did not yield. */
async function removeStaleRuns(services: Services, upload: StoredUpload, ingested: Run[]): Promise<void> {
  const current = new Set(ingested.map(identityOf));
  const stale = (await runsOfUpload(services, upload)).filter((run) => !current.has(identityOf(run)));
  const { removed } = await detachRuns(services, upload, stale, { why: 'deleted' });
  await cleanUpAfter(services, [...removed, ...(await listOrphans(services.entities, upload.id))]);
}

/** Records the outcome, unless the upload has been deleted. Then it takes back what the deletion may have missed. */
async function finish(services: Services, upload: StoredUpload, committed: Committed): Promise<void> {
  const { runs, remaining, newPlanRun } = committed;
  const isFew = remaining.length <= MAX_COMMITTED_WITH_UPLOAD;
  if (!isFew) await services.entities.put(remaining);
  const { before, isTaken } = await services.entities.transact(async (transaction) => {
    const keys = [uploadKey(upload.id), ...(newPlanRun ? [newPlanRun.key] : [])];
    const [record, planRun] = await transaction.get<StoredUpload>(keys);
    const stored = record && uploadOf(record.document!);
    if (mayIngest(stored, upload) && !planRun) {
      transaction.put([...(isFew ? remaining : []), uploadEntity(upload)]);
      await newPlanRun?.commit(transaction);
    }
    return { before: stored, isTaken: planRun !== undefined };
  });
  if (isTaken && mayIngest(before, upload)) {
    await newPlanRun!.addToStored();
    return finish(services, upload, { ...committed, newPlanRun: undefined });
  }
  if (!mayIngest(before, upload)) {
    const isSentAnew = before !== undefined && before.life.status !== 'deleting';
    await correctPlanRuns(services, runs, isSentAnew ? undefined : upload);
    throw new UploadDeleted();
  }
  if (before!.life.status === 'queued' && upload.life.status === 'rejected') services.counters.add('uploadsRejected');
}
