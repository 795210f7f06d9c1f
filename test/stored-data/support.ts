import { chance } from '../../testing/lab/chance';
import { entitiesOf } from '../upkeep/support';

/** Every entity, as text. The `version` that guards an entity against rival writers rises when a batch is repeated. */
export async function contentsOf(ports) {
  const contents = {};
  for (const kind of await ports.entities.kinds()) {
    const rows = (await entitiesOf(ports, kind)).map(({ key, indexed, document, bytes }) =>
      JSON.stringify([
        key,
        Object.entries(indexed ?? {}).sort(),
        { ...document, version: kind === 'Format' && document.version },
        bytes?.toString('hex'),
      ]),
    );
    if (rows.length > 0) contents[kind] = rows;
  }
  return contents;
}

/**
 * Each call of the answer starts a process, as ports. It dies before or after one of its calls of the entities, or in the
 * middle of a put, and makes no call afterwards. Each lives a little longer than the last may, so that the work ends.
 */
export function dyingAtRandom(ports, seed, firstLife) {
  let draws = 0;
  const random = () => chance(seed, draws++);
  let life = firstLife;
  return () => {
    let callsLeft = Math.floor(random() * (life *= 1.3));
    const entities = new Proxy(ports.entities, {
      get: (target, method) => async (argument) => {
        if (callsLeft-- > 0) return target[method](argument);
        if (callsLeft === -1 && random() < 0.5) {
          await target[method](method === 'put' ? argument.slice(0, Math.ceil(argument.length * random())) : argument);
        }
        throw new Error('killed');
      },
    });
    return { ...ports, entities };
  };
}

/** Answers with the number of kills. */
export async function untilItSurvives(ports, work) {
  for (let kills = 0; ; kills++) {
    try {
      await work();
      return kills;
    } catch (error) {
      if (!/killed/.test(error.message)) throw error;
      // As time would.
      await ports.entities.delete(await ports.entities.queryKeys({ kind: 'Lease', limit: 100 }));
    }
  }
}
