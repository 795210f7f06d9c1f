import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as api from '../../shared/model/api/access';
import { everyItem, type Connection } from '../../shared/model/api/client';
import { Problem } from '../../shared/model/errors';
import { readEnvironment, Settings } from '../../shared/model/settings';
import { callPatiently } from './retry';

/** The tokens of a server, or of a data folder, which is where the first one comes from. */
export interface TokenKeeper {
  /** Ends a sentence. */
  where: string;
  create(request: api.NewToken): Promise<api.CreatedToken>;
  list(): Promise<api.Token[]>;
  revoke(id: string): Promise<void>;
}

export function serverTokens(connection: Connection): TokenKeeper {
  return {
    where: `at ${connection.baseUrl}`,
    // Sent twice, it would make two; the one whose answer was lost is known to nobody, and so harmless.
    create: (body) => callPatiently(connection, api.createToken, { body }),
    list: () => everyItem((query) => callPatiently(connection, api.listTokens, { query })),
    revoke: (id) => callPatiently(connection, api.revokeToken, { params: { id } }),
  };
}

/** Works whether or not a server has the folder open. */
export async function folderTokens(folder: string, mayCreate: boolean): Promise<TokenKeeper> {
  const { DATABASE_FILE } = await import('../../shared/platform/embedded/data-folder');
  const { openCurrentFolder } = await import('../migrate');
  const { issueToken } = await import('../../shared/auth/api-tokens');
  const { revokeToken } = await import('../../shared/features/access');
  const { listTokens } = await import('../../shared/auth/store');
  const { createServices } = await import('../../shared/storage/services');
  const isNew = !existsSync(join(folder, DATABASE_FILE));
  if (isNew && !mayCreate) {
    throw new Problem(400, `${resolve(folder)} is not a data folder. Name one with --data, or a server with --url.`);
  }
  const ports = await openCurrentFolder(folder, readEnvironment(Settings, process.env));
  process.once('beforeExit', ports.close);
  const services = createServices(ports);
  return {
    where: `in ${isNew ? 'the new data folder ' : ''}${resolve(folder)}`,
    create: (request) => issueToken(services, request, 'Command line'),
    list: () => everyItem((query) => listTokens(services.entities, query)),
    revoke: (id) => revokeToken(services, id),
  };
}
