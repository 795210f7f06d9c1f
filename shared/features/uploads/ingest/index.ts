import { readUpload } from '../../../formats';
import { InvalidUpload } from '../../../model/errors';
import type { UploadSource } from '../../../model/report';
import type { Run } from '../../../model/run';
import type { Entity } from '../../../platform/entities';
import type { Ports } from '../../../platform/ports';
import type { Subscriber, UploadMessage } from '../../../platform/topic';
import { createServices, type Services } from '../../../storage/services';
import { correctPlanRuns, forgetStaleInvocations } from '../../plans';
import { cleanUpAfter } from '../removal/clean-up';
import { detachRuns, identityOf, runsOfUpload } from '../removal/runs';
import type { UploadLife } from '../rules/life';
import { listOrphans } from '../store/orphans';
import { getUpload, mayIngest, type Receipt, uploadEntity, type StoredUpload } from '../store/upload';
import { Collector, type Committed } from './collector';
import { UploadDeleted } from './commit-runs';
import { noteFailure, reasonOf, setAside } from './failures';

/** With the Upload, within the 25 groups of a legacy transaction. */
const MAX_COMMITTED_WITH_UPLOAD = 20;

interface Reading extends Committed {
  /** Why the upload is rejected. */
  error?: string;
}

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

  const began = performance.now();
  const { contents, error, runs, invocations, remaining } = await read(services, queued);
  if (queued.life.requeuedAt) {
    await forgetStaleInvocations(services, queued, invocations);
    await removeStaleRuns(services, queued, runs);
  }
  const finishedAt = new Date(services.now()).toISOString();
  const life: UploadLife =
    error === undefined ? { status: 'ingested', finishedAt } : { status: 'rejected', finishedAt, error };
  await finish(services, { ...receiptOf(queued), ...contents, life }, runs, remaining);
  const { counts, runCount } = contents;
  services.log.info(
    { counts, runCount, cause: error, ms: Math.round(performance.now() - began) },
    `upload ${life.status}`,
  );
}

function receiptOf({ id, kind, parameters, fileName, bytes, uploadedBy, receivedAt, object }: Receipt): Receipt {
  return { id, kind, parameters, fileName, bytes, uploadedBy, receivedAt, object };
}

async function read(services: Services, upload: StoredUpload): Promise<Reading> {
  const source: UploadSource = { size: upload.bytes, read: (range) => services.objects.read(upload.object, range) };
  const collector = new Collector(services, upload);
  try {
    await readUpload(source, upload, collector);
    return await collector.commit();
  } catch (error) {
    if (!(error instanceof InvalidUpload)) throw error;
    return { error: reasonOf(error), contents: {}, runs: [], invocations: [], remaining: [] };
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
async function finish(services: Services, upload: StoredUpload, runs: Run[], remaining: Entity[]): Promise<void> {
  const isFew = remaining.length <= MAX_COMMITTED_WITH_UPLOAD;
  if (!isFew) await services.entities.put(remaining);
  const before = await services.entities.transact(async (transaction) => {
    const stored = await getUpload(transaction, upload.id);
    if (mayIngest(stored, upload)) transaction.put([...(isFew ? remaining : []), uploadEntity(upload)]);
    return stored;
  });
  if (!mayIngest(before, upload)) {
    const isSentAnew = before !== undefined && before.life.status !== 'deleting';
    await correctPlanRuns(services, runs, isSentAnew ? undefined : upload);
    throw new UploadDeleted();
  }
  if (before!.life.status === 'queued' && upload.life.status === 'rejected') services.counters.add('uploadsRejected');
}
