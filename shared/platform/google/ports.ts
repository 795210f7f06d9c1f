import { readEnvironment, Settings } from '../../model/settings';
import { createLog } from '../log';
import type { Ports } from '../ports';
import { DatastoreEntities } from './entities';
import { BucketObjects } from './objects';
import { GoogleSettings } from './settings';
import { googleSpaces, objectsIn } from './spaces';
import type { PubSubTopic } from './topic';

export interface GooglePorts extends Ports {
  close(): Promise<void>;
}

export function openGooglePorts(environment: Record<string, string | undefined>): GooglePorts {
  const settings = readEnvironment(Settings, environment);
  const google = readEnvironment(GoogleSettings, environment);
  const entities = new DatastoreEntities(google);
  const bucket = new BucketObjects(google);
  // Most requests publish nothing, so that client is loaded by the first that does.
  let topic: Promise<PubSubTopic> | undefined;
  const loadTopic = () => (topic ??= import('./topic').then(({ PubSubTopic }) => new PubSubTopic(google)));
  return {
    entities,
    objects: objectsIn(bucket),
    spaces: googleSpaces(entities, bucket),
    topic: { publish: async (message) => (await loadTopic()).publish(message) },
    settings,
    log: createLog(settings),
    now: Date.now,
    close: async () => void (await Promise.all([entities.close(), (await topic)?.close()])),
  };
}
