import type { Run } from '../../../model/run';
import { microsecondsOf } from '../../../model/upload';
import type { Entity } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf, indexable, invertedTime } from '../../../storage/keys';
import { Kind } from '../../../storage/kind';

/** A build on one target. Each ingest of its runs writes it anew, without reading. */
export interface StoredBuild extends Pick<Run, 'branch' | 'target' | 'type'> {
  /** From `buildNameOf`. */
  build: string;
  /** The start of one of its runs, as ISO text. */
  startedAt: string;
}

/** `position` sorts newest first. */
export interface BuildRow {
  position: string;
  build: StoredBuild;
}

const BUILDS = new Kind<StoredBuild, StoredBuild, { order: string }>('Build', (build) => [buildIdOf(build)]);

export function buildIdOf({ build, branch, target, type }: StoredBuild): string {
  return digestOf(build, branch, target, type);
}

export function buildEntity(build: StoredBuild): Entity<StoredBuild> {
  return BUILDS.entity(build, build, { order: `${invertedTime(microsecondsOf(build.startedAt))}-${buildIdOf(build)}` });
}

export function getBuild(entities: EntityStore, build: StoredBuild): Promise<StoredBuild | undefined> {
  return BUILDS.get(entities, build);
}

export function deleteBuild(entities: EntityStore, build: StoredBuild): Promise<void> {
  return entities.delete([BUILDS.key(build)]);
}

export async function* scanBuilds(entities: EntityStore, after: string, batchSize: number): AsyncGenerator<BuildRow> {
  const range = { orderBy: 'order', after: indexable(after) } as const;
  for await (const { indexed, document } of BUILDS.scanSorted(entities, range, batchSize)) {
    yield { position: String(indexed!.order), build: document };
  }
}
