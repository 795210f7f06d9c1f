import { NotFound } from '../../../model/errors';
import type { MeasurementBlocks } from '../../../model/measurements';
import { buildKey, variantKey, type Device, type Run, type Variant } from '../../../model/run';
import type { Entity, EntityReader } from '../../../platform/entities';
import { digestOf, indexable, invertedTime } from '../../../storage/keys';
import type { CaseColumns } from '../../cases';
import { runKey } from './keys';

export interface StoredRun extends Run {
  cases: CaseColumns;
  measurements?: MeasurementBlocks;
}

/** 64 bits tell apart the runs of one module that start in one microsecond. */
const RUN_DIGEST_LENGTH = 16;

/** From what the run is, and not from the bytes of its file, so that a file and its zip give one run. */
export function runIdOf(run: Omit<StoredRun, 'id'>, devices: readonly Device[], measurementsDigest: string): string {
  const { host, type, systemBuild, testBuild, incomplete, cases } = run;
  const digest = digestOf(host, devices, type, systemBuild, testBuild, incomplete, cases, measurementsDigest);
  return `${invertedTime(run.startedAt)}-${digest.slice(0, RUN_DIGEST_LENGTH)}`;
}

/** The value of the indexed property `variant`, which unlike `branch`, `target` and `abi` follows the first device. */
export function variantFilter(variant: Variant): string {
  return digestOf(variantKey(variant));
}

/** The value of the indexed property `buildKey`. */
export function buildFilter(run: Parameters<typeof buildKey>[0]): string {
  return digestOf(buildKey(run));
}

/** All that filters runs is repeated here, so that no list needs a join. A device's field matches on any device. */
export function runEntity(run: StoredRun, devices: readonly Device[]): Entity<StoredRun> {
  const ofDevices = (field: 'branch' | 'target' | 'abi' | 'product' | 'build') => [
    ...new Set(devices.map((device) => indexable(device[field])).filter(Boolean)),
  ];
  return {
    key: runKey(run.module, run.id),
    indexed: {
      branch: ofDevices('branch'),
      target: ofDevices('target'),
      abi: ofDevices('abi'),
      product: ofDevices('product'),
      build: ofDevices('build'),
      testBuild: indexable(run.testBuild),
      host: indexable(run.host),
      type: run.type,
      passCount: run.passCount,
      failCount: run.failCount,
      hasFailures: run.failCount > 0,
      variant: variantFilter(run),
      buildKey: buildFilter(run),
      uploadIds: run.uploadIds,
    },
    document: run,
  };
}

export function withUploadIds(stored: Entity<StoredRun>, uploadIds: string[]): Entity<StoredRun> {
  const run = { ...stored.document!, uploadIds };
  return { ...stored, indexed: { ...stored.indexed, uploadIds, buildKey: buildFilter(run) }, document: run };
}

export async function getRuns(
  reader: EntityReader,
  runs: readonly { module: string; id: string }[],
): Promise<(StoredRun | undefined)[]> {
  const found = await reader.get<StoredRun>(runs.map(({ module, id }) => runKey(module, id)));
  return found.map((entity) => entity?.document);
}

/** A run's children may be stored before it is, so every read of one starts here. */
export async function requireRun(reader: EntityReader, module: string, id: string): Promise<StoredRun> {
  const [run] = await getRuns(reader, [{ module, id }]);
  if (!run) throw new NotFound(`run of ${module} with the ID`, id);
  return run;
}
