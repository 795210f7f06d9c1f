import type { Page, PageQuery } from '../../../model/api/endpoint';
import type { ResultCounts } from '../../../model/cases';
import type { CoverageTotals, RunType } from '../../../model/run';
import type { SentParameters, UploadKind, UploadStatus } from '../../../model/upload';
import type { Entities, Entity, EntityReader, Key } from '../../../platform/entities';
import { invertedTime } from '../../../storage/keys';
import { Kind } from '../../../storage/kind';
import { forEachBatch, type MigrationStep } from '../../../storage/migration';
import type { Services } from '../../../storage/services';
import { lifeAfter, shownStatusOf, type UploadEvent, type UploadLife } from '../rules/life';
import type { UploadSources } from './sources';

/** What is known of an upload once it has been accepted. It never changes. */
export interface Receipt {
  id: string;
  kind: UploadKind;
  parameters: SentParameters;
  fileName?: string;
  bytes: number;
  uploadedBy: string;
  receivedAt: string;
  /** The name of the raw file among the objects. */
  object: string;
  /** The ID of the first upload of the same bytes, where this one is no repeat of it. See `repeats.ts`. */
  follows?: string;
}

/** What the last ingest found. Each list has at most its first 100 items. */
export interface UploadContents {
  counts?: ResultCounts;
  coverage?: CoverageTotals;
  runCount?: number;
  flakyCount?: number;
  runs?: { module: string; id: string }[];
  plans?: { name: string; id: string }[];
  files?: { read: string[]; readCount: number; passedOver: number };
  warnings?: string[];
  sources?: UploadSources;
  logs?: { uncutCount: number };
  /** The types of its runs that have not expired. */
  runTypes?: RunType[];
}

export interface StoredUpload extends Receipt, UploadContents {
  life: UploadLife;
}

/** Tells an upload from one of the same bytes that is sent after it was deleted. */
export type UploadRef = Pick<Receipt, 'id' | 'receivedAt'>;

/** Each `...Since` is the time of receipt, while the upload has runs of that type that can expire. */
type Indexes = { order?: string; statusOrder?: string; object: string } & Partial<
  Record<`${RunType}Since` | 'sourcesOf' | 'sourcesOrder', string>
>;

const Uploads = new Kind<string, StoredUpload, Indexes>('Upload', (id) => [id]);

/**
 * Format 1 has the life as loose fields beside the others. It is read here, and not migrated, because on Google Cloud
 * uploads are accepted while a migration runs.
 */
export function uploadOf(document: StoredUpload): StoredUpload {
  if (document.life) return document;
  const {
    status,
    error,
    finishedAt,
    dueAt,
    revivals = 0,
    requeuedAt,
    setAside,
    isDeleted,
    ...rest
  } = document as StoredUpload & Record<string, unknown>;
  const life = {
    status: isDeleted ? 'deleting' : setAside ? 'set-aside' : status,
    error,
    finishedAt,
    dueAt,
    revivals,
    requeuedAt,
  };
  return { ...rest, life: life as UploadLife };
}

export function uploadKey(id: string): Key {
  return Uploads.key(id);
}

export function uploadEntity(upload: StoredUpload): Entity<StoredUpload> {
  const { id, receivedAt, object, life } = upload;
  const status = shownStatusOf(life);
  const order = status && `${invertedTime(Date.parse(receivedAt) * 1000)}-${id}`;
  const indexes: Indexes = { object, order, statusOrder: status && `${status}-${order}` };
  if (status && upload.sources) Object.assign(indexes, { sourcesOf: upload.sources.build, sourcesOrder: order });
  if (status && status !== 'queued') for (const type of typesOf(upload)) indexes[`${type}Since`] = ageOf(upload);
  return Uploads.entity(id, upload, indexes, 'dueAt' in life ? life.dueAt : undefined);
}

/** An upload without runs is kept as long as a postsubmit run, unless its parameters give another type. */
export function typesOf({ runTypes, parameters }: StoredUpload): RunType[] {
  return runTypes?.length ? runTypes : [parameters.type ?? 'postsubmit'];
}

function ageOf({ receivedAt, id }: UploadRef): string {
  return `${receivedAt}-${id}`;
}

const MAX_WARNINGS = 100;
const MAX_WARNING_LENGTH = 500;

export function withWarnings<Contents extends UploadContents>(contents: Contents, added: readonly string[]): Contents {
  const all = new Set([...(contents.warnings ?? []), ...added.map((text) => text.slice(0, MAX_WARNING_LENGTH))]);
  return { ...contents, warnings: [...all].slice(0, MAX_WARNINGS) };
}

export function isSameUpload(stored: StoredUpload | undefined, { receivedAt }: UploadRef): stored is StoredUpload {
  return stored?.receivedAt === receivedAt;
}

/** Whether what a transaction found under the upload's key lets an ingest of it write. */
export function mayIngest(stored: StoredUpload | undefined, upload: UploadRef): boolean {
  return isSameUpload(stored, upload) && stored.life.status !== 'deleting';
}

export async function getUpload(reader: EntityReader, id: string): Promise<StoredUpload | undefined> {
  const document = await Uploads.get(reader, id);
  return document && uploadOf(document);
}

/** Applies `change` atomically; it answers undefined to leave the upload be. Answers with the upload as it then is. */
export function changeUpload(
  { entities }: Services,
  id: string,
  change: (upload: StoredUpload) => StoredUpload | undefined,
): Promise<StoredUpload | undefined> {
  return entities.transact(async (transaction) => {
    const upload = await getUpload(transaction, id);
    const changed = upload && change(upload);
    if (changed) transaction.put([uploadEntity(changed)]);
    return changed ?? upload;
  });
}

export function recordEvent(services: Services, id: string, event: UploadEvent, now = services.now()) {
  return changeUpload(services, id, (upload) => {
    const life = lifeAfter(upload.life, event, now);
    return life && { ...upload, life };
  });
}

/** Newest first. */
export function listUploads<Item>(
  entities: Entities,
  { status, ...page }: PageQuery & { status?: UploadStatus },
  itemOf: (upload: StoredUpload) => Item,
): Promise<Page<Item>> {
  const index = status ? ({ orderBy: 'statusOrder', prefix: `${status}-` } as const) : ({ orderBy: 'order' } as const);
  return Uploads.pageSorted(entities, index, page, (document) => itemOf(uploadOf(document)));
}

export async function* scanNewestUploads(entities: Entities): AsyncGenerator<StoredUpload> {
  for await (const { document } of Uploads.scanSorted(entities, { orderBy: 'order' }, 50)) yield uploadOf(document);
}

/** In no useful order, and with those that are being deleted. */
export async function* scanUploads(entities: Entities): AsyncGenerator<StoredUpload> {
  for await (const { document } of Uploads.scan(entities)) yield uploadOf(document);
}

/** Each may be a large file, and a kill loses the batch. */
const UPLOADS_PER_BATCH = 16;

export function forEachUpload(
  name: string,
  work: (uploads: StoredUpload[], services: Services) => Promise<unknown>,
): MigrationStep {
  return forEachBatch<StoredUpload>(
    name,
    Uploads,
    (batch, services) =>
      work(
        batch.map(({ document }) => uploadOf(document)),
        services,
      ),
    UPLOADS_PER_BATCH,
  );
}

/** `queuedAt` is when it joined the queue, in milliseconds. */
export async function listQueued(entities: Entities): Promise<{ id: string; queuedAt: number }[]> {
  const queued = [];
  for await (const { document } of Uploads.scanSorted(entities, {
    orderBy: 'statusOrder',
    after: 'queued-',
    before: 'queued-~',
  })) {
    const { id, life, receivedAt } = uploadOf(document);
    if (life.status === 'queued') queued.push({ id, queuedAt: life.requeuedAt ?? Date.parse(receivedAt) });
  }
  return queued;
}

export async function listDueUploads(entities: Entities, now: number, limit: number): Promise<StoredUpload[]> {
  return (await Uploads.listDue(entities, now, limit)).map(({ document }) => uploadOf(document));
}

/** Those with runs of the type that were received before `time` (milliseconds), oldest first. None is queued. */
export async function listOldUploads(
  entities: Entities,
  { type, time, after, limit }: { type: RunType; time: number; after?: UploadRef; limit: number },
): Promise<StoredUpload[]> {
  const range = { after: after && ageOf(after), before: new Date(Math.max(time, 0)).toISOString() };
  const rows = await Uploads.sorted(entities, { orderBy: `${type}Since`, ...range }, limit);
  return rows.map(({ document }) => uploadOf(document));
}

/** Several uploads share a file that was sent by a signed URL and then given different parameters. */
export async function uploadsOfObject(entities: Entities, object: string): Promise<StoredUpload[]> {
  return (await Uploads.all(entities, { equal: { object } })).map(uploadOf);
}

/** A build whose every upload names its commit can have thousands, which all say the same. */
const UPLOADS_WITH_SOURCES_READ = 200;

export async function uploadsWithSources(entities: Entities, build: string): Promise<StoredUpload[]> {
  const found = await Uploads.query(entities, { equal: { sourcesOf: build } }, UPLOADS_WITH_SOURCES_READ);
  return found.map(({ document }) => document);
}

/** Newest first. */
export async function* scanUploadsWithSources(entities: Entities, batchSize: number): AsyncGenerator<StoredUpload> {
  for await (const { document } of Uploads.scanSorted(entities, { orderBy: 'sourcesOrder' }, batchSize)) yield document;
}
