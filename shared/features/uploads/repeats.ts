// A file without times or a build has the same bytes whenever its tests have the same outcome. So the same bytes are a
// repeat only until another upload has come for the same module and variant.
import { buildNameOf } from '../../model/run';
import { microsecondsOf } from '../../model/upload';
import type { EntityStore } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import type { Services } from '../../storage/services';
import { getRuns } from '../runs';
import { rawFileOf } from './raw-file';
import { scanNewestUploads, type StoredUpload } from './store/upload';

/** After this many other uploads, a file is not being sent twice in a row. */
const MAX_SCANNED = 10_000;

type Successor = Pick<StoredUpload, 'id' | 'follows'>;

/** What to record of a file that has the bytes and parameters of `first`. Undefined if it repeats `first`. */
export async function successorOf(services: Services, first: StoredUpload): Promise<Successor | undefined> {
  const { kind, parameters, life } = first;
  if (kind !== 'file' || parameters.build || parameters.testBuild || parameters.start) return undefined;
  const { entities, objects } = services;
  if (life.status !== 'queued') return (await hasUndatedRun(entities, first)) ? nextAfter(entities, first) : undefined;
  // Only the file can tell yet. Reading it is slow, so that comes last, and the readers are loaded only for it.
  const next = await nextAfter(entities, first);
  if (!next) return undefined;
  const { isUndatedFile } = await import('../../formats');
  return (await isUndatedFile(rawFileOf(objects, first), first)) ? next : undefined;
}

/** Undefined if no other upload has come for the same module and variant since `first`. */
async function nextAfter(entities: EntityStore, first: StoredUpload): Promise<Successor | undefined> {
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

async function hasUndatedRun(entities: EntityStore, { runs = [], receivedAt }: StoredUpload): Promise<boolean> {
  const [run] = await getRuns(entities, runs.slice(0, 1));
  return run !== undefined && run.startedAt === microsecondsOf(receivedAt) && buildNameOf(run) === '';
}

function goesToSamePlace(first: StoredUpload, other: StoredUpload): boolean {
  const nameOf = ({ parameters, fileName }: StoredUpload) => parameters.module ?? fileName;
  const module = first.runs?.[0]?.module ?? first.parameters.module;
  const isKnown = module !== undefined && other.life.status !== 'queued';
  const hasModule = isKnown ? other.runs?.some((run) => run.module === module) : nameOf(other) === nameOf(first);
  const parts = ['branch', 'target', 'abi', 'type'] as const;
  return Boolean(hasModule) && parts.every((part) => first.parameters[part] === other.parameters[part]);
}
