// A file without times or a build has the same bytes whenever its tests have the same outcome. So the same bytes are a
// repeat only until another upload has come for the same module and variant.
import { buildNameOf } from '../../model/run';
import { microsecondsOf } from '../../model/upload';
import type { EntityStore } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import { getRuns } from '../runs';
import { scanNewestUploads, type StoredUpload } from './store/upload';

/** After this many other uploads, a file is not being sent twice in a row. */
const MAX_SCANNED = 10_000;

/** What to record of a file that has the bytes and parameters of `first`. Undefined if it repeats `first`. */
export async function successorOf(
  entities: EntityStore,
  first: StoredUpload,
): Promise<Pick<StoredUpload, 'id' | 'follows'> | undefined> {
  if (!(await isUndated(entities, first))) return undefined;
  let scanned = 0;
  for await (const other of scanNewestUploads(entities)) {
    if (other.id === first.id) break;
    if (other.follows === first.id) return { id: other.id, follows: first.id };
    if (++scanned === MAX_SCANNED || goesToSamePlace(first, other)) {
      return { id: digestOf(first.id, other.id), follows: first.id };
    }
  }
  return undefined;
}

async function isUndated(entities: EntityStore, { runs = [], receivedAt, kind }: StoredUpload): Promise<boolean> {
  const [run] = kind === 'file' ? await getRuns(entities, runs.slice(0, 1)) : [];
  return run !== undefined && run.startedAt === microsecondsOf(receivedAt) && buildNameOf(run) === '';
}

function goesToSamePlace(first: StoredUpload, other: StoredUpload): boolean {
  const nameOf = ({ parameters, fileName }: StoredUpload) => parameters.module ?? fileName;
  const { module } = first.runs![0]!;
  const hasModule =
    other.life.status === 'queued' ? nameOf(other) === nameOf(first) : other.runs?.some((run) => run.module === module);
  const parts = ['branch', 'target', 'abi', 'type'] as const;
  return Boolean(hasModule) && parts.every((part) => first.parameters[part] === other.parameters[part]);
}
