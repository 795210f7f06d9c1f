import { Contention } from '../../shared/platform/faults';
import { batching } from '../../shared/storage/batching';
import { createServices } from '../../shared/storage/services';
import { startLab } from '../support/lab';

let stored, commits, busyGroup, entities;
beforeEach(async () => {
  const { services } = await startLab();
  [stored, commits, busyGroup] = [services.entities, [], undefined];
  const transact = (work) =>
    stored.transact(async (transaction) => {
      const keys = [];
      const put = (list) => (keys.push(...list.map(({ key }) => key)), transaction.put(list));
      const answer = await work({ ...transaction, put });
      if (keys.some(([, group]) => group === busyGroup)) throw new Contention('busy');
      commits.push({ writes: keys.length, groups: new Set(keys.map(([, group]) => group)).size });
      return answer;
    });
  entities = batching(
    createServices({ ...services, entities: Object.assign(Object.create(stored), { transact }) }).entities,
  );
});

const upTo = (count) => Array.from({ length: count }, (_, at) => `${at}`);
const countsOf = async (groups) => (await stored.get(groups.map((name) => ['Group', name]))).map((it) => it?.document);

function increment(group, { children = 0, then = (_transaction) => {} } = {}) {
  return entities.transact(async (transaction) => {
    const key = ['Group', group];
    const [old] = await transaction.get([key]);
    transaction.put([{ key, document: (old?.document ?? 0) + 1 }]);
    transaction.put(upTo(children).map((name) => ({ key: [...key, 'Child', name] })));
    then(transaction);
    return group;
  });
}

describe('transactions that are asked for together', () => {
  it('share commits of 25 groups, and each gets its own answer', async () => {
    expect(await Promise.all(upTo(60).map((group) => increment(group)))).toEqual(upTo(60));
    expect(commits.map(({ groups }) => groups)).toEqual([25, 25, 10]);
  });

  it('share commits of at most 500 entities', async () => {
    await Promise.all(upTo(6).map((group) => increment(group, { children: 199 })));
    expect(commits.map(({ writes }) => writes)).toEqual([400, 400, 400]);
  });

  it("see each other's writes to one group", async () => {
    await Promise.all(['a', 'a', 'b', 'a'].map((group) => increment(group)));
    expect(await countsOf(['a', 'b'])).toEqual([3, 1]);
  });

  it.each([
    ['throws', () => JSON.parse('')],
    [
      'writes too much',
      (transaction) => transaction.put([{ key: ['Group', 'b', 'Big', 'x'], bytes: Buffer.alloc(2e6) }]),
    ],
  ])('store nothing of one that %s, and all of the others', async (_, then) => {
    const outcomes = await Promise.allSettled([increment('a'), increment('b', { then }), increment('c')]);
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(await countsOf(['a', 'b', 'c'])).toEqual([1, undefined, 1]);
  });

  it('do not wait for a group that stays busy', async () => {
    busyGroup = 'b';
    const [busy, ...others] = ['b', 'a', 'c'].map((group) => increment(group));
    await Promise.all(others);
    expect(await countsOf(['a', 'b', 'c'])).toEqual([1, undefined, 1]);
    busyGroup = undefined;
    expect(await busy).toBe('b');
  });
});
