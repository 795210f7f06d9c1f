// Which format the stored data has, and whether it may be served. A data folder also has the version in the header of
// its database, which is where older releases look, and has this entity only once it has been migrated.
import { messageOf, Problem } from '../model/errors';
import type { Entities, Entity, EntityReader, Key } from '../platform/entities';
import { FORMAT_VERSION, refuseNewerFormat } from '../platform/format-version';
import type { Ports } from '../platform/ports';

export const FORMAT_KEY: Key = ['Format', 'version'];

/** How far a list of steps has come. */
export interface Progress {
  /** The names of the steps that have ended. */
  done: string[];
  /** Where the next step goes on. */
  cursor?: string;
  /** How many things that step has dealt with. */
  count: number;
}

export interface Format {
  /** Raised when a migration begins, which keeps older releases out. */
  version: number;
  /** The database began at this version, so it holds nothing from an earlier release. */
  isOriginal?: boolean;
  /** An import has begun and not ended. */
  isImporting?: boolean;
  /** A migration has begun and not ended. The data is on its way from version `from` to the next. */
  migration?: Progress & { from: number };
}

/** A function may stay warm and idle for hours, while a command imports into its database. */
const RECHECK_AFTER_IDLE_MS = 30_000;
const RETRY_AFTER_SECONDS = 60;

export function formatEntity(format: Format): Entity<Format> {
  return { key: FORMAT_KEY, document: format };
}

export async function getFormat(reader: EntityReader): Promise<Format | undefined> {
  return (await reader.get<Format>([FORMAT_KEY]))[0]?.document;
}

export function requireWhole({ version, isImporting }: Format): void {
  refuseNewerFormat('The database', version);
  if (isImporting) throw new Problem(400, 'An import into the database has not ended. If it broke off, run it again.');
}

/** Records the version of data that has none, as `unrecorded`, and the start of a migration if it needs one. */
export async function openFormat(entities: Entities, unrecorded = FORMAT_VERSION): Promise<Format> {
  const seen = await getFormat(entities);
  if (seen?.version === FORMAT_VERSION && !seen.isImporting) return seen;
  return entities.transact(async (transaction) => {
    const stored = (await getFormat(transaction)) ?? { version: unrecorded, isOriginal: true };
    requireWhole(stored);
    const { version, migration = version < FORMAT_VERSION ? { from: version, done: [], count: 0 } : undefined } =
      stored;
    const opened = migration ? { version: FORMAT_VERSION, migration } : stored;
    transaction.put([formatEntity(opened)]);
    return opened;
  });
}

/** The data cannot be read for a while, though uploads can be stored. */
class Unavailable extends Problem {
  constructor(cause: string) {
    super(
      503,
      `${cause} Uploads are accepted meanwhile, and are read afterwards. Try again later.`,
      RETRY_AFTER_SECONDS,
    );
  }
}

export async function isReady({ requireReady }: Ports): Promise<boolean> {
  try {
    await requireReady?.();
    return true;
  } catch (error) {
    if (error instanceof Unavailable) return false;
    throw error;
  }
}

function refuseUnready({ version, migration }: Format): void {
  if (!migration) return;
  const progress = `steps done: ${migration.done.length}`;
  throw new Unavailable(`The stored data is being migrated to format version ${version} (${progress}).`);
}

/**
 * For the functions on Google Cloud, which may start at any moment. The entities refuse a database that a newer release
 * or an unfinished import wrote, and `requireReady` throws during a migration.
 */
export function withFormatCheck<Given extends Ports>(ports: Given): Given {
  let last: { format: Promise<Format>; until: number } | undefined;
  function check(): Promise<Format> {
    const until = ports.now() + RECHECK_AFTER_IDLE_MS;
    if (last && ports.now() < last.until) return Object.assign(last, { until }).format;
    const format = openFormat(ports.entities).catch((error: unknown) => {
      last = undefined;
      throw error instanceof Problem ? new Problem(503, messageOf(error)) : error;
    });
    last = { format, until };
    return format;
  }
  const entities = new Proxy(ports.entities, {
    get(target, method: keyof Entities) {
      return (argument: never) => check().then((): unknown => target[method](argument));
    },
  });
  return {
    ...ports,
    entities,
    async requireReady() {
      // An ingest that went by an old answer would leave its upload behind after the migration had ended.
      if ((await check()).migration) last = undefined;
      const format = await check();
      refuseUnready(format);
      return format;
    },
  };
}
