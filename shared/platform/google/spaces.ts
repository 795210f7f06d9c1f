import pMap from 'p-map';
import type { Objects } from '../objects';
import type { Spaces } from '../ports';
import type { DatastoreEntities } from './entities';

const PROJECTS_FOLDER = 'projects/';
const KEYS_PER_DELETION = 500;
const CONCURRENT_DELETIONS = 16;

/** A space is a namespace of the database, and a folder of the bucket. */
export function googleSpaces(database: DatastoreEntities, bucket: Objects): Spaces {
  const open = (id: string) => ({
    entities: database.inNamespace(id),
    objects: objectsIn(bucket, `${PROJECTS_FOLDER}${id}/`),
  });
  return {
    open,
    async erase(id, deadline) {
      const { entities, objects } = open(id);
      for (const kind of await entities.kinds()) {
        let keys = await entities.queryKeys({ kind, limit: KEYS_PER_DELETION });
        while (keys.length > 0) {
          if (Date.now() > deadline) return false;
          await entities.delete(keys);
          keys = await entities.queryKeys({ kind, after: keys.at(-1), limit: KEYS_PER_DELETION });
        }
      }
      async function* namesInTime() {
        for await (const { name } of objects.list('')) {
          if (Date.now() > deadline) return;
          yield name;
        }
      }
      await pMap(namesInTime(), (name) => objects.delete(name), { concurrency: CONCURRENT_DELETIONS });
      return Date.now() <= deadline;
    },
  };
}

/** With no folder, the lab's own objects, which are all but the projects'. */
export function objectsIn(bucket: Objects, folder = ''): Objects {
  return {
    put: (name, content) => bucket.put(folder + name, content),
    read: (name, range) => bucket.read(folder + name, range),
    stat: (name) => bucket.stat(folder + name).then((info) => info && { ...info, name }),
    delete: (name) => bucket.delete(folder + name),
    signPut: (name, maxBytes) => bucket.signPut!(folder + name, maxBytes),
    async *list(prefix) {
      for await (const info of bucket.list(folder + prefix)) {
        const name = info.name.slice(folder.length);
        if (!name.startsWith(PROJECTS_FOLDER)) yield { ...info, name };
      }
    },
  };
}
