import { serveGrpc } from '../grpc-server';
import { Database, noUsage } from './database';
import { MAX_REQUEST_BYTES } from './limits';

const METHODS = ['lookup', 'runQuery', 'beginTransaction', 'commit', 'rollback'];

/** `legacy` adds the limits of entity-group mode: one write a second a group, 500 entities and 25 groups. */
export async function startDatastore({ legacy = false } = {}) {
  const database = new Database(legacy);
  const methods = Object.fromEntries(METHODS.map((method) => [method, (request) => database[method](request)]));
  const server = await serveGrpc({
    client: '@google-cloud/datastore',
    services: { 'google.datastore.v1.Datastore': methods },
    maxRequestBytes: MAX_REQUEST_BYTES,
    onCall: () => database.usage.calls++,
  });
  return {
    ...server,
    database,
    /** What has been used since the last time of asking. */
    takeUsage() {
      const { usage } = database;
      database.usage = noUsage();
      return usage;
    },
  };
}
