import type { Page, PageQuery } from '../../../model/api/endpoint';
import { NotFound } from '../../../model/errors';
import type { RunType } from '../../../model/run';
import type { Upload, UploadStatus } from '../../../model/upload';
import type { Entity, EntityReader, Key } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { invertedTime, keyName } from '../../../storage/keys';
import { pageByOrder } from '../../../storage/page-by-order';
import { allDocuments } from '../../../storage/paging';
import type { Services } from '../../../storage/services';

export const UPLOADS_FOLDER = 'uploads/';

export interface StoredUpload extends Upload {
  /** The name of the raw file among the objects. */
  object: string;
  /** When the scheduled job should publish it again, or end its deletion, in milliseconds. Absent once there is nothing more to try. */
  dueAt?: number;
  /** How often the scheduled job has done so. */
  revivals?: number;
  /** The repeated pushes that have reached ingest since it joined the queue. */
  retries?: number;
  /** It was rejected because ingest kept failing, and not for anything that it holds. */
  setAside?: boolean;
  /** When it was queued again, in milliseconds. The ingest before may have left runs that the next does not yield. */
  requeuedAt?: number;
  /** The types of its runs that have not expired. */
  runTypes?: RunType[];
  /** Its deletion has begun. No list or read shows it, and no ingest may add to it. */
  isDeleted?: boolean;
}

/** Tells an upload from one of the same bytes that is sent after it was deleted. */
export type UploadRef = Pick<Upload, 'id' | 'receivedAt'>;

/** The upload was deleted while it was being ingested. */
export class UploadDeleted extends Error {}

export function uploadKey(id: string): Key {
  return ['Upload', keyName(id)];
}

export function uploadEntity(upload: StoredUpload): Entity<StoredUpload> {
  const order = `${invertedTime(Date.parse(upload.receivedAt) * 1000)}-${upload.id}`;
  const due = upload.dueAt !== undefined && { due: `${new Date(upload.dueAt).toISOString()}-${upload.id}` };
  const shown = !upload.isDeleted && { order, statusOrder: `${upload.status}-${order}` };
  const ages = typesOf(upload).map((type) => [ageProperty(type), ageOf(upload)] as const);
  const expiring = upload.status !== 'queued' && !upload.isDeleted && Object.fromEntries(ages);
  return {
    key: uploadKey(upload.id),
    indexed: { ...shown, object: upload.object, ...due, ...expiring },
    document: upload,
  };
}

/** An upload without runs is kept as long as a postsubmit run, unless its parameters give another type. */
export function typesOf({ runTypes, parameters }: StoredUpload): RunType[] {
  return runTypes?.length ? runTypes : [parameters.type ?? 'postsubmit'];
}

function ageProperty(type: RunType): string {
  return `${type}Since`;
}

function ageOf({ receivedAt, id }: UploadRef): string {
  return `${receivedAt}-${id}`;
}

export function describeUpload(stored: StoredUpload): Upload {
  const { object, dueAt, revivals, retries, setAside, requeuedAt, runTypes, isDeleted, ...upload } = stored;
  return upload;
}

export function isSameUpload(stored: StoredUpload | undefined, { receivedAt }: UploadRef): stored is StoredUpload {
  return stored?.receivedAt === receivedAt;
}

/** Whether what a transaction found under the upload's key lets an ingest of it write. */
export function isStanding(stored: StoredUpload | undefined, upload: UploadRef): boolean {
  return isSameUpload(stored, upload) && !stored.isDeleted;
}

export async function getUpload(reader: EntityReader, id: string): Promise<StoredUpload | undefined> {
  const [entity] = await reader.get<StoredUpload>([uploadKey(id)]);
  return entity?.document;
}

export async function requireUpload(reader: EntityReader, id: string): Promise<StoredUpload> {
  const upload = await getUpload(reader, id);
  if (!upload || upload.isDeleted) throw new NotFound('upload', id);
  return upload;
}

/**
 * Applies `change` atomically; it returns undefined to leave the upload be, and is not asked of one that is being
 * deleted. Answers with the upload as it then is.
 */
export function changeUpload(
  services: Services,
  id: string,
  change: (upload: StoredUpload) => StoredUpload | undefined,
): Promise<StoredUpload | undefined> {
  return services.entities.transact(async (transaction) => {
    const upload = await getUpload(transaction, id);
    const changed = upload && !upload.isDeleted ? change(upload) : undefined;
    if (changed) transaction.put([uploadEntity(changed)]);
    return changed ?? upload;
  });
}

/** Newest first. The status leads a property of its own, so that filtering on it needs no composite index. */
export function listUploads(
  entities: EntityStore,
  { status, ...page }: PageQuery & { status?: UploadStatus },
): Promise<Page<Upload>> {
  const filter = status && { orderBy: 'statusOrder', prefix: `${status}-` };
  return pageByOrder(entities, { kind: 'Upload', ...filter }, page, describeUpload);
}

const QUEUED_PER_QUERY = 1000;

/** `queuedAt` is when it joined the queue, in milliseconds. */
export async function listQueued(entities: EntityStore): Promise<{ id: string; queuedAt: number }[]> {
  const queued = [];
  const query = { kind: 'Upload', orderBy: 'statusOrder', before: 'queued-~', limit: QUEUED_PER_QUERY };
  for (let after = 'queued-'; ;) {
    const rows = await entities.querySorted<StoredUpload>({ ...query, after });
    for (const { id, requeuedAt, receivedAt } of rows.map(({ document }) => document!)) {
      queued.push({ id, queuedAt: requeuedAt ?? Date.parse(receivedAt) });
    }
    if (rows.length < QUEUED_PER_QUERY) return queued;
    after = String(rows.at(-1)!.indexed!.statusOrder);
  }
}

export async function listDueUploads(entities: EntityStore, now: number, limit: number): Promise<StoredUpload[]> {
  const before = new Date(now).toISOString();
  const rows = await entities.querySorted<StoredUpload>({ kind: 'Upload', orderBy: 'due', before, limit });
  return rows.map(({ document }) => document!);
}

/** Those with runs of the type that were received before `time` (milliseconds), oldest first. None is queued. */
export async function listOldUploads(
  entities: EntityStore,
  { type, time, after, limit }: { type: RunType; time: number; after?: UploadRef; limit: number },
): Promise<StoredUpload[]> {
  const range = { after: after && ageOf(after), before: new Date(Math.max(time, 0)).toISOString() };
  const rows = await entities.querySorted<StoredUpload>({
    kind: 'Upload',
    orderBy: ageProperty(type),
    ...range,
    limit,
  });
  return rows.map(({ document }) => document!);
}

/** Several uploads share a file that was sent by a signed URL and then given different parameters. */
export async function uploadsOfObject(entities: EntityStore, object: string): Promise<StoredUpload[]> {
  return allDocuments(entities, { kind: 'Upload', equal: { object } });
}

/** Longer than an ingest takes, so that one still waiting its turn is seldom published twice. That does no harm. */
const FIRST_REVIVAL_MS = 15 * 60_000;
const MAX_REVIVAL_MS = 24 * 3600_000;

export function nextRevival(now: number, revivals = 0): number {
  return now + Math.min(FIRST_REVIVAL_MS * 4 ** revivals, MAX_REVIVAL_MS);
}

/** The upload as it is while it waits for an ingest. */
export function asQueued(upload: StoredUpload, now: number, revivals = 0): StoredUpload {
  const { finishedAt, setAside, error, ...kept } = upload;
  return {
    ...kept,
    status: 'queued',
    revivals,
    dueAt: nextRevival(now, revivals),
    ...(revivals > 0 && { error }),
    ...(upload.status !== 'queued' && { requeuedAt: now, retries: undefined }),
  };
}
