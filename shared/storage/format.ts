// The format version of data on Google Cloud. A data folder has its own in the header of its database.
import { messageOf, Problem } from '../model/errors';
import type { Entities, Entity, EntityReader, Key } from '../platform/entities';
import { FORMAT_VERSION, refuseNewerFormat } from '../platform/format-version';
import type { Ports } from '../platform/ports';

export const FORMAT_KEY: Key = ['Format', 'version'];

export interface Format {
  version: number;
  /** An import has begun and not ended. */
  isImporting?: boolean;
}

export function formatEntity(isImporting?: boolean): Entity<Format> {
  return { key: FORMAT_KEY, document: { version: FORMAT_VERSION, isImporting } };
}

export async function getFormat(reader: EntityReader): Promise<Format | undefined> {
  return (await reader.get<Format>([FORMAT_KEY]))[0]?.document;
}

export function requireWhole({ version, isImporting }: Format): void {
  refuseNewerFormat('The database', version);
  if (isImporting) throw new Problem(400, 'An import into the database has not ended. If it broke off, run it again.');
}

async function checkFormat(entities: Entities): Promise<void> {
  const format = await getFormat(entities);
  if (!format) return void (await entities.insert(formatEntity()));
  try {
    requireWhole(format);
  } catch (error) {
    throw new Problem(503, messageOf(error));
  }
}

/** Before their first call, the entities record the version in a new database, or refuse one that cannot be served. */
export function withFormatCheck<Given extends Ports>(services: Given): Given {
  let checked: Promise<void> | undefined;
  const check = () =>
    (checked ??= checkFormat(services.entities).catch((error: unknown) => {
      checked = undefined;
      throw error;
    }));
  const entities = new Proxy(services.entities, {
    get(target, method: keyof Entities) {
      return (argument: never) => check().then((): unknown => target[method](argument));
    },
  });
  return { ...services, entities };
}
