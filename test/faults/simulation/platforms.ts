import { mkdtempSync, existsSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { GrpcClient } from 'google-gax';
import { Database } from '../../../shared/platform/embedded/database';
import { SqliteEntities } from '../../../shared/platform/embedded/entities';
import { FileObjects } from '../../../shared/platform/embedded/objects';
import { SqliteTopic } from '../../../shared/platform/embedded/topic';
import { DatastoreEntities } from '../../../shared/platform/google/entities';
import { Database as Datastore } from '../../../testing/stand-ins/datastore/database';
import '../../../testing/environment';
import { below, happens, MINUTE, SECOND, sleep } from './world';

const SCRATCH = existsSync('/dev/shm') ? '/dev/shm' : tmpdir();

/** The three embedded adapters, with the database in memory. */
function openEmbedded(subscriber, log) {
  const folder = mkdtempSync(join(SCRATCH, 'vts-faults-'));
  const database = new Database(':memory:');
  const topic = new SqliteTopic(database);
  const anyMessage = database.sqlite.prepare('SELECT 1 FROM messages');
  topic.subscribe(subscriber, log);
  return {
    entities: new SqliteEntities(database),
    objects: new FileObjects(folder),
    topic,
    isDrained: () => anyMessage.get() === undefined,
    close() {
      database.close();
      rmSync(folder, { recursive: true });
    },
  };
}

const protos = createRequire(import.meta.url)('@google-cloud/datastore/build/protos/protos.json');
const DATASTORE_METHODS = Object.values(new GrpcClient().loadProtoJSON(protos).google.datastore.v1.Datastore.service);

/** The Datastore adapter and the stand-in, joined by the wire format without a socket. */
function openDatastore(legacy: boolean) {
  const datastore = new Datastore(legacy);
  const entities = new DatastoreEntities({ GOOGLE_CLOUD_PROJECT: 'faults', DATASTORE_EMULATOR_HOST: '127.0.0.1:1' });
  const callOf = (method) => async (request) => {
    const received = method.requestDeserialize(method.requestSerialize(request));
    await sleep(below(10));
    return [method.responseDeserialize(method.responseSerialize(datastore[method.originalName](received)))];
  };
  entities.connection.client = Object.fromEntries(DATASTORE_METHODS.map((each) => [each.originalName, callOf(each)]));
  return entities;
}

/** Stands for Cloud Storage, whose client cannot work without HTTP. */
function memoryObjects() {
  const stored = new Map();
  const infoOf = (name) => ({ name, size: stored.get(name).bytes.length, createdAt: stored.get(name).createdAt });
  return {
    async put(name, content) {
      const bytes = Buffer.isBuffer(content) ? content : await buffer(content);
      if (!stored.has(name)) stored.set(name, { bytes, createdAt: Date.now() });
    },
    async *read(name, range) {
      yield stored.get(name).bytes.subarray(range?.start, range?.end);
    },
    stat: async (name) => (stored.has(name) ? infoOf(name) : undefined),
    delete: async (name) => void stored.delete(name),
    async *list(folder) {
      yield* [...stored.keys()].filter((name) => name.startsWith(folder)).map(infoOf);
    },
  };
}

/** Stands for Pub/Sub, with the attempts and backoff that Terraform sets. */
function pushSubscription(subscriber) {
  let unacknowledged = 0;
  async function push(message, attempt = 0) {
    await (attempt < 10 ? subscriber.deliver(message) : subscriber.deadLetter(message)).catch(async () => {
      await sleep(Math.min(10 * SECOND * 2 ** attempt, 10 * MINUTE));
      return push(message, attempt + 1);
    });
  }
  async function publish(message) {
    unacknowledged++;
    void push(message).then(() => unacknowledged--);
  }
  return { topic: { publish }, isDrained: () => unacknowledged === 0 };
}

function openGoogle(subscriber) {
  const isLegacy = happens(0.5);
  return { entities: openDatastore(isLegacy), objects: memoryObjects(), ...pushSubscription(subscriber), close() {} };
}

export const PLATFORMS = { embedded: openEmbedded, google: openGoogle };
