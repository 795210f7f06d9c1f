import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { MAX_INDEXED_BYTES, MAX_UNINDEXED_BYTES, nameOf } from '../../shared/platform/entities';
import { Contention, KeyTaken, TransientFault } from '../../shared/platform/faults';
import { platforms, range } from './platforms';

const numbered = (index: number) => String(index).padStart(5, '0');
const runKey = (module: string, run: string) => ['Test', module, 'Run', run];
const namesOf = (found) => found.map(({ key }) => nameOf(key));
const byBytes = (left: string, right: string) => Buffer.compare(Buffer.from(left), Buffer.from(right));

describe.each(platforms)('entities on $name', ({ open }) => {
  let platform, entities;
  beforeEach(async () => {
    platform = await open();
    entities = platform.services.entities;
  });
  afterEach(() => platform.stop());

  it('lists its kinds, of roots and of children', async () => {
    expect(await entities.kinds()).toEqual([]);
    await entities.put([{ key: ['B', '1'] }, { key: ['B', '2'] }, { key: ['Absent', '1', 'A', '1'] }]);
    expect((await entities.kinds()).sort()).toEqual(['A', 'B']);
  });

  describe('by key', () => {
    it('gives back what was put', async () => {
      const entity = {
        key: runKey('Cts/Ünï 😀', 'a"b'),
        indexed: {
          text: '',
          zero: 0,
          no: false,
          low: -(2 ** 53 - 1),
          high: 2 ** 53 - 1,
          none: [],
          some: ['a', 1, true],
        },
        document: { whole: 2, huge: 1e21, part: 2.5, nested: [[null, { text: 'x'.repeat(5000) }]], half: '\ud83d' },
        bytes: randomBytes(3000),
      };
      await entities.put([entity]);
      expect(await entities.get([entity.key])).toEqual([entity]);
    });

    it('tells an empty document or empty bytes from none', async () => {
      const documents = [null, 0, false, ''].map((document, index) => ({ key: ['Thing', `${index}`], document }));
      await entities.put([...documents, { key: ['Thing', 'bytes'], bytes: Buffer.alloc(0) }]);
      const found = await entities.query({ kind: 'Thing', limit: 10 });
      expect(found.map(({ document }) => document)).toEqual([null, 0, false, '', undefined]);
      expect(found.map(({ bytes }) => bytes?.length)).toEqual([undefined, undefined, undefined, undefined, 0]);
    });

    it('answers any number of keys in order, with gaps and repeats', async () => {
      const keyOf = (index: number) => ['Thing', `${index}`];
      await entities.put(range(1200).map((index) => ({ key: keyOf(index * 2), document: index * 2 })));
      const asked = [...range(2400).reverse(), 2, 2];
      const found = await entities.get(asked.map(keyOf));
      expect(found.map((entity) => entity?.document)).toEqual(asked.map((index) => (index % 2 ? undefined : index)));
    });

    it('takes empty lists', async () => {
      await entities.put([]);
      await entities.delete([]);
      expect(await entities.get([])).toEqual([]);
    });

    it('replaces an entity whole, in its indexes too', async () => {
      await entities.put([{ key: ['Thing', 'a'], indexed: { old: true }, bytes: Buffer.from('old') }]);
      await entities.put([{ key: ['Thing', 'a'], indexed: { fresh: true } }]);
      expect(await entities.get([['Thing', 'a']])).toEqual([{ key: ['Thing', 'a'], indexed: { fresh: true } }]);
      expect(await entities.query({ kind: 'Thing', equal: { old: true }, limit: 1 })).toEqual([]);
    });

    it('stores more than a request can carry, in entities of the greatest size', async () => {
      const blocks = range(12).map((index) => ({
        key: ['Block', `${index}`],
        bytes: randomBytes(MAX_UNINDEXED_BYTES),
      }));
      await entities.put(blocks);
      const found = await entities.get(blocks.map(({ key }) => key));
      expect(found.map(({ bytes }, index) => bytes.equals(blocks[index].bytes))).toEqual(Array(12).fill(true));
    });

    it('takes names and indexed text up to the limit', async () => {
      const longest = 'é'.repeat(MAX_INDEXED_BYTES / 2);
      await entities.put([{ key: ['Thing', longest], indexed: { text: longest } }]);
      expect(await entities.queryKeys({ kind: 'Thing', equal: { text: longest }, limit: 2 })).toEqual([
        ['Thing', longest],
      ]);
    });

    it.each([
      ['a long name', { key: ['Thing', 'é'.repeat(751)] }],
      ['an empty name', { key: ['Thing', ''] }],
      ["an ancestor's empty name", { key: ['Test', '', 'Thing', 'a'] }],
      ['an indexed fraction', { indexed: { number: 2.5 } }],
      ['an indexed number past the safe integers', { indexed: { numbers: [1, 1e21] } }],
      ['long indexed text', { indexed: { text: 'é'.repeat(751) } }],
      ['long indexed text in an array', { indexed: { text: ['é'.repeat(751)] } }],
      ['too many bytes', { bytes: Buffer.alloc(MAX_UNINDEXED_BYTES + 1) }],
      ['too much in the document and bytes together', { document: 'x'.repeat(510_000), bytes: Buffer.alloc(510_000) }],
    ])('refuses %s for good', async (_, fault) => {
      const error = await entities.put([{ key: ['Thing', 'a'], ...fault }]).catch((error) => error);
      expect(error.message).toEqual(expect.any(String));
      expect(error).not.toBeInstanceOf(TransientFault);
      expect(await entities.queryKeys({ kind: 'Thing', limit: 1 })).toEqual([]);
    });

    it('takes half a character in a name or in indexed text, as JSON can hold it', async () => {
      const key = ['Thing', 'cut \ud83d'];
      await entities.put([{ key, indexed: { text: key[1] }, document: 1 }]);
      expect(await entities.get([key])).toMatchObject([{ document: 1 }]);
      const found = await entities.queryKeys({ kind: 'Thing', equal: { text: key[1] }, limit: 1 });
      expect(found).toHaveLength(1);
    });

    it('lets exactly one of several inserts win', async () => {
      const won = await Promise.all(range(5).map((document) => entities.insert({ key: ['Thing', 'a'], document })));
      expect(won.filter(Boolean)).toHaveLength(1);
      expect(await entities.get([['Thing', 'a']])).toMatchObject([{ document: won.indexOf(true) }]);
    });

    it('deletes any number of keys, present or not, and leaves their children', async () => {
      const keys = range(600).map((index) => ['Test', `${index}`]);
      await entities.put([...keys, runKey('0', 'child')].map((key) => ({ key })));
      await entities.delete([keys[0], ...keys, ['Test', 'absent']]);
      expect(await entities.queryKeys({ kind: 'Test', limit: 10 })).toEqual([]);
      expect(await entities.queryKeys({ kind: 'Run', limit: 10 })).toEqual([runKey('0', 'child')]);
    });
  });

  it('names each kind that has an entity, whatever its ancestors are', async () => {
    expect(await entities.kinds()).toEqual([]);
    await entities.put([['Thing', 'a'], ['Thing', 'b'], runKey('absent', '1')].map((key) => ({ key })));
    expect((await entities.kinds()).sort()).toEqual(['Run', 'Thing']);
  });

  describe('in key order', () => {
    it('keeps any names apart and sorts them by their bytes, even those that Datastore reserves', async () => {
      const unit = fc.constantFrom('a', 'B', '7', '_', '__', ' ', '/', '\u0001', 'é', '\uffff', '😀');
      const names = fc.uniqueArray(fc.string({ unit, minLength: 1, maxLength: 4 }), { maxLength: 30 });
      let round = 0;
      const property = fc.asyncProperty(names, async (names) => {
        const module = `__${round++}__`;
        await entities.put(names.map((name) => ({ key: runKey(module, name) })));
        const keys = await entities.queryKeys({ kind: 'Run', ancestor: ['Test', module], limit: 100 });
        expect(keys).toEqual(names.toSorted(byBytes).map((name) => runKey(module, name)));
      });
      const examples = [[['__init__', '__init__\u0001', '__init__ ', '__init_', '123', '99']]];
      await fc.assert(property, { seed: 1, numRuns: 25, examples });
    });

    it('finds descendants at any depth, and none of a module whose name begins the same', async () => {
      const deep = [...runKey('a', '1'), 'Run', '2'];
      await entities.put([runKey('a', '1'), deep, runKey('ab', '3'), runKey('a b', '4')].map((key) => ({ key })));
      expect(namesOf(await entities.query({ kind: 'Run', ancestor: ['Test', 'a'], limit: 9 }))).toEqual(['1', '2']);
      expect(namesOf(await entities.query({ kind: 'Run', limit: 9 }))).toEqual(['1', '2', '4', '3']);
    });

    it('matches every equality, by type, and any value of an array', async () => {
      await entities.put([
        { key: runKey('m', 'a'), indexed: { build: 1, hosts: ['x', 'y', 'y'] } },
        { key: runKey('m', 'b'), indexed: { build: '1', hosts: ['y'] } },
        { key: runKey('m', 'c'), indexed: { build: true, hosts: [] } },
        { key: runKey('m', 'd'), document: { build: 1 } },
      ]);
      const matching = async (equal) => namesOf(await entities.query({ kind: 'Run', equal, limit: 9 })).join('');
      expect(await matching({ build: 1 })).toBe('a');
      expect(await matching({ build: '1' })).toBe('b');
      expect(await matching({ build: true })).toBe('c');
      expect(await matching({ hosts: 'y' })).toBe('ab');
      expect(await matching({ hosts: 'x', build: '1' })).toBe('');
    });

    it('leaves out both bounds, which need not exist', async () => {
      await entities.put([...'acdeg'].map((run) => ({ key: runKey('m', run), indexed: { failed: run !== 'd' } })));
      const between = async (after, before, equal?) => {
        const bounds = { after: runKey('m', after), before: runKey('m', before) };
        return namesOf(await entities.query({ kind: 'Run', ancestor: ['Test', 'm'], equal, ...bounds, limit: 9 })).join(
          '',
        );
      };
      expect(await between('a', 'e')).toBe('cd');
      expect(await between('b', 'f', { failed: true })).toBe('ce');
      expect(await between('c', 'd')).toBe('');
    });

    it.each([1, 300, 301, 700, 5000])('returns as many as the limit of %i allows, and no more', async (limit) => {
      const keys = range(700).map((index) => runKey('m', numbered(index)));
      await entities.put(keys.map((key) => ({ key })));
      expect(await entities.queryKeys({ kind: 'Run', limit })).toEqual(keys.slice(0, limit));
    });
  });

  describe('in the order of a property', () => {
    const project = ['passCount', 'failCount', 'summary'];
    const indexedOf = (name: string) => ({ name, passCount: 2 ** 40, failCount: 0, summary: `{"of":"${name}"}` });
    const moduleOf = (name: string, index: number) => ({
      key: ['Test', `${999 - index}`],
      indexed: { ...indexedOf(name), other: true },
      document: 'bulky',
    });

    it('sorts by bytes, between exclusive bounds', async () => {
      const modules = ['B', 'a', 'b', '\uffff', '😀'].map(moduleOf);
      await entities.put([...modules, { key: ['Test', 'nameless'] }]);
      const sorted = (more) => entities.querySorted({ kind: 'Test', orderBy: 'name', limit: 9, ...more });
      expect(await sorted({})).toEqual(modules);
      expect(await sorted({ after: 'a', before: '😀' })).toEqual(modules.slice(2, 4));
      expect(await sorted({ after: '', limit: 2 })).toEqual(modules.slice(0, 2));
    });

    it('leaves out of a projection, and of its limit, an entity that lacks one of the properties', async () => {
      const lacking = { key: ['Test', 'lacking'], indexed: { name: 'a', passCount: 1, failCount: 0 } };
      await entities.put([lacking, ...['b', 'c'].map(moduleOf)]);
      const found = await entities.querySorted({ kind: 'Test', orderBy: 'name', project, limit: 1 });
      expect(found.map(({ indexed }) => indexed)).toEqual([indexedOf('b')]);
    });

    it('loads nothing but the projection', async () => {
      const modules = range(400).map(numbered).map(moduleOf);
      await entities.put(modules);
      const found = await entities.querySorted({ kind: 'Test', orderBy: 'name', project, after: '00009', limit: 350 });
      expect(found).toEqual(
        modules.slice(10, 360).map(({ key, indexed }) => ({ key, indexed: indexedOf(indexed.name) })),
      );
    });
  });

  describe('in a transaction', () => {
    const [first, second] = ['first', 'second'].map((name) => ['Counter', name]);
    const documentsOf = async (reader, ...keys) => (await reader.get(keys)).map((entity) => entity?.document);

    async function untilCommitted(work) {
      for (;;) {
        try {
          return await entities.transact(work);
        } catch (error) {
          if (!(error instanceof Contention)) throw error;
          // Where rivals wait for locks, all of them can time out together, and would again if they began together.
          await sleep(Math.random() * 50);
        }
      }
    }

    it('hides its writes until the end, and lets the last of a key win', async () => {
      await entities.put([{ key: second, document: 'old' }]);
      const seen = await entities.transact(async (transaction) => {
        transaction.delete([first]);
        transaction.put([first, second].map((key) => ({ key, document: 'new' })));
        transaction.delete([second]);
        return documentsOf(transaction, first, second);
      });
      expect(seen).toEqual([undefined, 'old']);
      expect(await documentsOf(entities, first, second)).toEqual(['new', undefined]);
    });

    it('may write without reading, or do nothing', async () => {
      await entities.transact(async (transaction) => transaction.put([{ key: first, document: 1 }]));
      expect(await entities.transact((transaction) => transaction.get([]))).toEqual([]);
      expect(await documentsOf(entities, first)).toEqual([1]);
    });

    it('writes nothing if the work throws, and throws the same', async () => {
      const fault = new Error('changed my mind');
      const attempt = entities.transact(async (transaction) => {
        await transaction.get([first]);
        transaction.put([{ key: first, document: 1 }]);
        throw fault;
      });
      await expect(attempt).rejects.toBe(fault);
      expect(await documentsOf(entities, first)).toEqual([undefined]);
    });

    it('writes nothing if one entity is refused', async () => {
      const attempt = entities.transact(async (transaction) =>
        transaction.put([
          { key: first, document: 1 },
          { key: second, bytes: Buffer.alloc(MAX_UNINDEXED_BYTES + 1) },
        ]),
      );
      await expect(attempt).rejects.toThrow();
      expect(await documentsOf(entities, first)).toEqual([undefined]);
    });

    it('writes nothing if it inserts an entity that exists, even in a race', async () => {
      const insert = (document) => async (transaction) => {
        transaction.put([{ key: second, document }]);
        transaction.insert([{ key: first, document }]);
      };
      const outcomes = await Promise.allSettled(range(3).map((document) => untilCommitted(insert(document))));
      const refusals = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason] : []));
      expect(refusals).toEqual([expect.any(KeyTaken), expect.any(KeyTaken)]);
      const winner = outcomes.findIndex(({ status }) => status === 'fulfilled');
      expect(await documentsOf(entities, first, second)).toEqual([winner, winner]);
    });

    it('loses no update in a race, even when it reads in parallel', async () => {
      const increment = (key) => async (transaction) => {
        const [, [count = 0]] = await Promise.all(
          [['Counter', 'unused'], key].map((key) => documentsOf(transaction, key)),
        );
        transaction.put([{ key, document: count + 1 }]);
      };
      await Promise.all(range(10).map((index) => untilCommitted(increment(index % 2 ? first : second))));
      expect(await documentsOf(entities, first, second)).toEqual([5, 5]);
    });

    it('guards what it only read, even an absence', async () => {
      const claim = (mine, theirs) => async (transaction) => {
        const [taken] = await documentsOf(transaction, theirs);
        if (!taken) transaction.put([{ key: mine, document: true }]);
      };
      await Promise.all([untilCommitted(claim(first, second)), untilCommitted(claim(second, first))]);
      expect((await documentsOf(entities, first, second)).filter(Boolean)).toHaveLength(1);
    });
  });
});
