import pMap from 'p-map';
import { NotFound } from '../../../model/errors';
import { inBatches } from '../../../model/lists';
import type { MeasurementBlocks } from '../../../model/measurements';
import {
  compareStarts,
  shortKey,
  buildKey,
  variantKey,
  type Device,
  type Run,
  type RunType,
  type Variant,
} from '../../../model/run';
import { nameOf, type Entity, type EntityReader, type Key, type Transaction } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf, invertedTime } from '../../../storage/keys';
import { Kind, type Filter } from '../../../storage/kind';
import { rewriteEach } from '../../../storage/migration';
import type { Services } from '../../../storage/services';
import type { CaseColumns } from '../../cases';
import { moduleOfKey, testKey } from './test';

export interface StoredRun extends Run {
  cases: CaseColumns;
  measurements?: MeasurementBlocks;
  /** The block of its failures' evidence, and when the first of that came, in ISO 8601. */
  evidence?: { block: string; receivedAt: string };
  /** The device of a sharded invocation that its host logs say ran the whole module. */
  serial?: string;
  /** An earlier release gave it its ID, and this one may derive another from the same file. */
  isIdKept?: true;
  /** That other ID, once this release has read the file. */
  contentId?: string;
  /** The positions of the failures that are put down to a suspect device. */
  deviceFaults?: number[];
}

export type RunRef = Pick<Run, 'module' | 'id'>;

type DeviceField = 'branch' | 'target' | 'abi' | 'product' | 'build';
/**
 * Each value is a row of the index for every run, and those are most of what a run costs to store. So there is none for
 * what seldom narrows a module's runs, such as its brand or its counts: a list checks those on the runs that it reads.
 */
type RunIndexes = Record<DeviceField | 'uploadIds', string[]> & {
  testBuild: string;
  host: string;
  serial?: string[];
  type: RunType;
  suite?: string;
  hasFailures?: true;
  variant: string;
  buildKey: string;
  /** The start, if the ID is kept. */
  keptStart?: number;
  evidenceSince?: string;
};

/** Each is an index entry of each of an invocation's runs. */
const MAX_INDEXED_SERIALS = 100;
const KEYS_PER_COUNT = 5000;
const RUNS_PER_AMENDMENT = 200;

const RUNS = new Kind<RunRef, StoredRun, RunIndexes>('TestRun', ({ module, id }) => [...testKey(module), id]);

export function runKey(module: string, id: string): Key {
  return RUNS.key({ module, id });
}

/** 64 bits tell apart the runs of one module that start in one microsecond. */
const RUN_DIGEST_LENGTH = 16;
const DEVICE_FIELDS_IN_ID = ['branch', 'target', 'abi', 'product', 'build', 'serial', 'fingerprint'] as const;
const CONCURRENT_QUERIES = 16;

/**
 * From what the run says, and not from the bytes of its file or of its blocks: so a file and its zip give one run, and
 * what is stored can change. Fields are picked one by one, since a field that is added later must not change any ID.
 */
export function runIdOf(run: Omit<Run, 'id'>, devices: readonly Device[], contentDigests: readonly string[]): string {
  const { host, type, systemBuild, testBuild, suite, suiteVersion, incomplete } = run;
  const tested = devices.map((each) => DEVICE_FIELDS_IN_ID.map((field) => each[field]));
  const digest = digestOf(
    host,
    tested,
    type,
    systemBuild,
    testBuild,
    suite,
    suiteVersion,
    Boolean(incomplete),
    contentDigests,
  );
  return `${invertedTime(run.startedAt)}-${digest.slice(0, RUN_DIGEST_LENGTH)}`;
}

/** Every release that changes an ID, by this rule or by how it reads a file, needs this step in its migration. */
export const keepRunIds = rewriteEach<StoredRun>('keep the IDs of runs', RUNS, (entity) => [
  amended(entity, { isIdKept: true, contentId: undefined }),
]);

/** The runs with kept IDs that share their module and start with one of `runs`. */
export async function findKeptRuns(entities: EntityStore, runs: readonly Run[]): Promise<StoredRun[]> {
  const modules = new Set(runs.map(({ module }) => module));
  const starts = new Set(runs.map(({ startedAt }) => startedAt));
  const find = (keptStart: number) => findRunRefs(entities, { keptStart });
  const refs = (await pMap(starts, find, { concurrency: CONCURRENT_QUERIES })).flat();
  const found = await getRuns(
    entities,
    refs.filter(({ module }) => modules.has(module)),
  );
  return found.filter((run) => run !== undefined);
}

/** The value of the indexed property `variant`, which unlike `branch`, `target` and `abi` follows the first device. */
export function variantFilter(variant: Variant): string {
  return digestOf(variantKey(variant));
}

/** The value of the indexed property `buildKey`. */
export function buildFilter(run: Parameters<typeof buildKey>[0]): string {
  return digestOf(buildKey(run));
}

/** The devices' fields are repeated here, so that no list needs a join. Each matches on any device. */
export function runEntity(run: StoredRun, devices: readonly Device[]): Entity<StoredRun> {
  const ofDevices = (field: DeviceField) => [...new Set(devices.map((device) => device[field]).filter(Boolean))];
  return RUNS.entity(run, run, {
    branch: ofDevices('branch'),
    target: ofDevices('target'),
    abi: ofDevices('abi'),
    product: ofDevices('product'),
    build: ofDevices('build'),
    testBuild: run.testBuild,
    host: run.host,
    serial: run.serials?.slice(0, MAX_INDEXED_SERIALS),
    type: run.type,
    suite: run.suite || undefined,
    hasFailures: run.failCount > 0 || undefined,
    variant: variantFilter(run),
    buildKey: buildFilter(run),
    uploadIds: run.uploadIds,
    keptStart: run.isIdKept && run.startedAt,
    evidenceSince: run.evidence && `${run.evidence.receivedAt}-${digestOf(run.module, run.id)}`,
  });
}

/** Does nothing if the run is gone. */
export async function changeRun(
  transaction: Transaction,
  run: RunRef,
  fields: Partial<Pick<StoredRun, 'evidence' | 'serial' | 'cases'>>,
): Promise<void> {
  const [stored] = await transaction.get<StoredRun>([RUNS.key(run)]);
  if (stored) transaction.put([amended(stored, fields)]);
}

/** Those whose evidence came before `time`, in milliseconds, oldest first. */
export async function listRunsWithEvidence(entities: EntityStore, time: number, limit: number): Promise<StoredRun[]> {
  const before = time === Infinity ? undefined : new Date(time).toISOString();
  return (await RUNS.sorted(entities, { orderBy: 'evidenceSince', before }, limit)).map(({ document }) => document);
}

export function withUploadIds(stored: Entity<StoredRun>, uploadIds: string[]): Entity<StoredRun> {
  const run = { ...stored.document!, uploadIds };
  return { ...stored, indexed: { ...stored.indexed, uploadIds, buildKey: buildFilter(run) }, document: run };
}

export function getRuns(reader: EntityReader, runs: readonly RunRef[]): Promise<(StoredRun | undefined)[]> {
  return RUNS.getEach(reader, runs);
}

/** A run's children may be stored before it is, so every read of one starts here. */
export async function requireRun(reader: EntityReader, module: string, id: string): Promise<StoredRun> {
  const [run] = await getRuns(reader, [{ module, id }]);
  if (!run) throw new NotFound(`run of ${module} with the ID`, id);
  return run;
}

/** Every part that is given must match. `branch`, `target`, `abi`, `product` and `build` match on any device. */
export interface RunQuery extends Omit<NonNullable<Filter<RunIndexes>['equal']>, 'variant' | 'uploadIds'> {
  /** Without it all modules are searched, through an index that may lag on a legacy database. */
  module?: string;
  variant?: Variant;
  /** As `buildKey` gives it. */
  buildKey?: string;
  uploadId?: string;
  /** The bounds need `module`. The times are inclusive. */
  startedFrom?: number;
  startedUntil?: number;
  /** Bounds in a list of runs: exclusive, and inclusive. */
  afterId?: string;
  untilId?: string;
}

function filterOf(query: RunQuery): Filter<RunIndexes> {
  const { module, variant, buildKey, uploadId, startedFrom, startedUntil, afterId, untilId, ...others } = query;
  const equal = {
    ...others,
    variant: variant && variantFilter(variant),
    buildKey: buildKey && digestOf(buildKey),
    uploadIds: uploadId,
  };
  if (module === undefined) return { equal };
  const after = afterId || (startedUntil === undefined ? undefined : invertedTime(startedUntil));
  const before = untilId ?? (startedFrom === undefined ? undefined : invertedTime(startedFrom));
  return {
    ancestor: testKey(module),
    equal,
    after: after === undefined ? undefined : runKey(module, after),
    before: before === undefined ? undefined : runKey(module, `${before}.`),
  };
}

/** By module, and then newest first. Without a limit it reads all that match. */
export async function findRuns(entities: EntityStore, query: RunQuery, limit?: number): Promise<StoredRun[]> {
  if (limit === undefined) return RUNS.all(entities, filterOf(query));
  return (await RUNS.query(entities, filterOf(query), limit)).map(({ document }) => document);
}

export async function* scanRuns(entities: EntityStore, query: RunQuery, batchSize?: number): AsyncGenerator<StoredRun> {
  for await (const { document } of RUNS.scan(entities, filterOf(query), batchSize)) yield document;
}

export function hasRuns(entities: EntityStore, query: RunQuery): Promise<boolean> {
  return RUNS.has(entities, filterOf(query));
}

/** Reads keys alone, which Datastore bills as one read a query. */
export async function findRunRefs(entities: EntityStore, query: RunQuery): Promise<RunRef[]> {
  const refs: RunRef[] = [];
  for await (const keys of RUNS.scanKeyBatches(entities, filterOf(query), KEYS_PER_COUNT)) {
    for (const key of keys) refs.push({ module: moduleOfKey(key), id: nameOf(key) });
  }
  return refs;
}

/** In every module. `build` is from `buildFilter`. */
export async function countRunsOfBuild(entities: EntityStore, build: string): Promise<number> {
  const keys = RUNS.scanKeys(entities, { equal: { buildKey: build } }, KEYS_PER_COUNT);
  let count = 0;
  while (!(await keys.next()).done) count++;
  return count;
}

type Amendment = Pick<
  Run,
  'suite' | 'suiteVersion' | 'brand' | 'keys' | 'fingerprint' | 'receivedAt' | 'serials' | 'incomplete'
>;

function amended(stored: Entity<StoredRun>, fields: Partial<StoredRun>): Entity<StoredRun> {
  const entity = runEntity({ ...stored.document!, ...fields }, []);
  const { branch, target, abi, product, build } = stored.indexed!;
  const ofDevices = Object.entries({ branch, target, abi, product, build }).filter(
    ([, values]) => values !== undefined,
  );
  return { ...entity, indexed: { ...entity.indexed, ...Object.fromEntries(ofDevices) } as Entity['indexed'] };
}

/** For a migration. Runs that are gone are left out. */
export async function amendRuns(entities: EntityStore, runs: readonly RunRef[], fields: Amendment): Promise<void> {
  for (const batch of inBatches(runs, RUNS_PER_AMENDMENT)) {
    const stored = await entities.get<StoredRun>(batch.map((run) => RUNS.key(run)));
    await entities.put(stored.flatMap((entity) => (entity ? amended(entity, fields) : [])));
  }
}

/** A step of a migration, which gives each run the fields that `amend` answers with. */
export function amendEachRun(name: string, amend: (run: StoredRun, services: Services) => Promise<Amendment>) {
  return rewriteEach<StoredRun>(name, RUNS, async (entity, services) => {
    const fields = await amend(entity.document, services);
    return Object.values(fields).some(Boolean) ? [amended(entity, fields)] : [];
  });
}

/** Finds the runs with this branch, target and ABI. It finds others too, by an empty part or by a later device. */
export function queryLike({ branch, target, abi }: Partial<Variant>): RunQuery {
  // No index holds an empty value.
  return { branch: branch || undefined, target: target || undefined, abi: abi || undefined };
}

/** The postsubmit runs of all the variants that have this one's branch, target and ABI. */
export async function findRunsLike(entities: EntityStore, module: string, like: Variant): Promise<StoredRun[]> {
  const found = await findRuns(entities, { module, type: 'postsubmit', ...queryLike(like) });
  return found.filter((run) => shortKey(run) === shortKey(like)).sort(compareStarts);
}
