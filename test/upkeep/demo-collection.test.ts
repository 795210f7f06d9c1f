import { z } from 'zod';
import { queryRoutes } from '../../functions/query';
import { readList } from '../../shared/features/measurements/store/lists';
import { getRuns } from '../../shared/features/runs/store/test-run';
import { rootsOf } from '../../shared/features/upkeep/step';
import { Problem } from '../../shared/model/errors';
import { beginCollection, continueCollection } from '../../shared/storage/collection';
import { digestOf } from '../../shared/storage/keys';
import { createServices } from '../../shared/storage/services';
import { fillLab } from '../../testing/lab/fill';
import { DAYS } from '../../testing/lab/schedule';
import { startLab } from '../support/lab';
import { sized } from '../support/size';
import { DAY_MS } from './support';

const isList = ({ endpoint }) => Number(Boolean(endpoint.query?.shape.limit));
const READS = queryRoutes.filter(({ endpoint }) => endpoint.method === 'get' && endpoint.response instanceof z.ZodType);
// Lists first, since they give the names that other reads need.
READS.sort((left, right) => isList(right) - isList(left));
const caller = { id: 'tester', role: 'administrator', name: 'Tester' };

/** A digest of each read of every module, run, plan run and so on, found by following the IDs that the lists give. */
async function everyAnswer(shared, time) {
  // New services have an empty cache of blocks.
  const services = createServices({ ...shared, now: () => time });
  const answers = new Map();

  async function ask({ endpoint, handle }, params, known) {
    const shape = endpoint.query?.shape ?? {};
    const given = Object.entries(known).filter(([name]) => name in shape);
    const query = endpoint.query?.safeParse({ ...Object.fromEntries(given), ...(shape.limit && { limit: 1000 }) });
    if (query?.error) return [];
    const answer = await handle({ params, query: query?.data, caller, request: { baseUrl: '' } }, services).catch(
      (error) => {
        if (!(error instanceof Problem)) throw error;
      },
    );
    if (answer) answers.set(`${endpoint.path} ${Object.values(params)}`, digestOf(answer));
    return answer?.items ?? [];
  }

  async function firstFile({ module, id }) {
    const [run] = await getRuns(services.entities, [{ module, id }]);
    return (await readList(services.entities, run.measurements?.files))[0]?.path;
  }

  async function askBelow(prefix, params, known) {
    for (const read of READS) {
      const { path } = read.endpoint;
      if (!path.startsWith(prefix) || path.slice(prefix.length).includes(':')) continue;
      const items = await ask(read, params, known);
      if (path.endsWith('/cases')) known.name = (items.find(({ verdict }) => verdict === 'failed') ?? items[0])?.name;
      if (path.endsWith(':id/coverage')) known.path = await firstFile(params);
      const below = READS.map(({ endpoint }) => endpoint.path.match(`^${path}/:(\\w+)`)).find(Boolean);
      for (const { id, name } of below ? items : []) {
        const own = below[1] === 'module' ? name : id;
        await askBelow(below[0], { ...params, [below[1]]: own }, { ...known });
      }
    }
  }
  await askBelow('/api/v1', {}, {});
  return answers;
}

it('answers everything as before once the demo lab has been collected', async () => {
  const { url, services } = await startLab();
  await fillLab({ baseUrl: url }, Date.now(), { days: sized(10, DAYS) });
  const time = Date.now();
  const before = await everyAnswer(services, time);
  for (const part of ['/case ', '/coverage/file ', '/values ', '/performance/', '/breakages ', '/modules ', '/grid ']) {
    expect([part, [...before.keys()].some((read) => read.includes(part))]).toEqual([part, true]);
  }

  const later = createServices({ ...services, now: () => time + 9 * DAY_MS });
  const { deletedBlocks } = await continueCollection(
    later,
    rootsOf(later),
    await beginCollection(later, rootsOf(later)),
    Infinity,
  );
  expect(deletedBlocks).toBeGreaterThan(100);
  const after = await everyAnswer(services, time);
  expect([...before.keys()].filter((read) => before.get(read) !== after.get(read))).toEqual([]);
}, 600_000);
