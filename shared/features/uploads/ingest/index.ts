import { readUpload } from '../../../formats';
import { InvalidUpload } from '../../../model/errors';
import type { UploadSource } from '../../../model/report';
import type { Run } from '../../../model/run';
import type { Entity } from '../../../platform/entities';
import type { Ports } from '../../../platform/ports';
import type { Subscriber, UploadMessage } from '../../../platform/topic';
import { createServices, type Services } from '../../../storage/services';
import { correctPlanRuns, forgetStaleInvocations } from '../../plans';
import { detachRuns, identityOf, runsOfUpload } from '../removal/runs';
import { looseRunsOf, settleRuns } from '../removal/settle';
import { getUpload, isStanding, UploadDeleted, uploadEntity, type StoredUpload } from '../store/upload';
import { Collector, type IngestOutcome, type Yield } from './collector';
import { noteFailure, reasonOf, setAside } from './failures';

/** With the Upload, within the 25 groups of a legacy transaction. */
const MAX_COMMITTED_WITH_UPLOAD = 20;

interface Reading extends Yield {
  outcome: IngestOutcome & Pick<StoredUpload, 'status' | 'error'>;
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
  if (queued?.status !== 'queued' || queued.isDeleted) return services.log.debug('nothing left to ingest');

  const began = performance.now();
  const { outcome, runs, invocations, remaining } = await read(services, queued);
  if (queued.requeuedAt) {
    await forgetStaleInvocations(services, queued, invocations);
    await removeStaleRuns(services, queued, runs);
  }
  const finished: StoredUpload = {
    ...withoutOutcome(queued),
    ...outcome,
    runTypes: [...new Set(runs.map(({ type }) => type))].sort(),
    finishedAt: new Date(services.now()).toISOString(),
  };
  await finish(services, finished, runs, remaining);
  const { counts, runCount, error: cause } = finished;
  services.log.info({ counts, runCount, cause, ms: Math.round(performance.now() - began) }, `upload ${outcome.status}`);
}

function withoutOutcome(upload: StoredUpload): StoredUpload {
  const { error, dueAt, requeuedAt, counts, coverage, runCount, runs, plans, files, warnings, ...received } = upload;
  return received;
}

async function read(services: Services, upload: StoredUpload): Promise<Reading> {
  const source: UploadSource = { size: upload.bytes, read: (range) => services.objects.read(upload.object, range) };
  const collector = new Collector(services, upload);
  try {
    await readUpload(source, upload, collector);
    const committed = await collector.commit();
    return { ...committed, outcome: { status: 'ingested', ...committed.outcome } };
  } catch (error) {
    if (!(error instanceof InvalidUpload)) throw error;
    return { outcome: { status: 'rejected', error: reasonOf(error) }, runs: [], invocations: [], remaining: [] };
  }
}

/** Those of an earlier ingest, by another release, that this one did not yield. */
async function removeStaleRuns(services: Services, upload: StoredUpload, yielded: Run[]): Promise<void> {
  const current = new Set(yielded.map(identityOf));
  const stale = (await runsOfUpload(services, upload)).filter((run) => !current.has(identityOf(run)));
  const { removed } = await detachRuns(services, upload, stale, { why: 'deleted' });
  await settleRuns(services, [...removed, ...(await looseRunsOf(services, upload.id))]);
}

/** Records the outcome, unless the upload has been deleted. Then it takes back what the deletion may have missed. */
async function finish(services: Services, upload: StoredUpload, runs: Run[], remaining: Entity[]): Promise<void> {
  const isFew = remaining.length <= MAX_COMMITTED_WITH_UPLOAD;
  if (!isFew) await services.entities.put(remaining);
  const before = await services.entities.transact(async (transaction) => {
    const stored = await getUpload(transaction, upload.id);
    if (isStanding(stored, upload)) transaction.put([...(isFew ? remaining : []), uploadEntity(upload)]);
    return stored;
  });
  if (!isStanding(before, upload)) {
    const isSentAnew = before !== undefined && !before.isDeleted;
    await correctPlanRuns(services, runs, isSentAnew ? undefined : upload);
    throw new UploadDeleted();
  }
  if (before!.status === 'queued' && upload.status === 'rejected') services.counters.add('uploadsRejected');
}
