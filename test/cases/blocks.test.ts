import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { CaseSorter } from '../../shared/features/cases/sorting';
import { DURATIONS, MESSAGES, TRACES } from '../../shared/features/cases/store/columns';
import { findCases } from '../../shared/features/cases/store/find';
import { positionsOf } from '../../shared/features/cases/store/name-list';
import { packCases } from '../../shared/features/cases/store/pack';
import { RunCases } from '../../shared/features/cases/store/run-cases';
import { resultOfCode, verdictOfCode } from '../../shared/model/case-code';
import { Result } from '../../shared/model/cases';
import { BLOCK_REUSE_MS, blockKey, BlockWriter, readBlocks } from '../../shared/storage/blocks';
import { createServices } from '../../shared/storage/services';
import { foldedOf } from '../support/fold';
import { embeddedServices } from '../support/lab';

const ports = embeddedServices();
const services = createServices(ports);
const SEEDED = { seed: 20_260_307, numRuns: 100 };

function fold(results) {
  const sorter = new CaseSorter();
  for (const result of results) sorter.add(result);
  return foldedOf(sorter);
}

async function store(cases) {
  const blocks = new BlockWriter(services);
  const { columns } = await packCases(cases, blocks);
  await blocks.flush();
  return new RunCases(services.entities, columns);
}

const text = fc.string({ unit: 'binary', minLength: 1, maxLength: 8 });
const results = fc.array(
  fc.record(
    {
      name: fc.oneof(fc.constantFrom('', 'a', 'a [x]', 'a B', 'b'), text),
      result: fc.constantFrom(...Result.options),
      origin: fc.array(fc.constantFrom('', 'x', 'y', 'x, y'), { maxLength: 2 }),
      message: text,
      trace: text,
      durationMs: fc.nat(1_000_000),
    },
    { requiredKeys: ['name', 'result'] },
  ),
  { maxLength: 40, size: 'max' },
);

it.each([
  ['fail pass', 'flaky'],
  ['pass timeout', 'failed'],
  ['fail pass skip pass', 'flaky'],
  ['fail skip', 'failed'],
  ['skip pass', 'passed'],
  ['skip skip', 'skipped'],
])('folds %s to %s', (sequence, verdict) => {
  expect(fold(sequence.split(' ').map((result) => ({ name: 'a', result })))).toMatchObject([{ verdict }]);
});

it('reads back every column as it was packed', () =>
  fc.assert(
    fc.asyncProperty(results, async (list) => {
      const cases = fold(list);
      const run = await store(cases);
      const positions = await Promise.all(cases.map(({ name }) => run.positionOf(name)));
      const [names, codes] = [await run.namesAt(positions), await run.codes()];
      const details = await run.detailsAt(positions, [MESSAGES, TRACES, DURATIONS]);
      const read = positions.map((at) => ({
        name: names[at],
        verdict: verdictOfCode(codes[at]),
        result: resultOfCode(codes[at]),
        ...details[at],
      }));
      expect(read).toEqual(cases.map((folded) => ({ ...folded, message: folded.message || undefined })));
    }),
    SEEDED,
  ));

describe('a large run', () => {
  const cases = Array.from({ length: 300_000 }, (_, n) => ({
    name: `dEQP-VK.pipeline.blend#format_${String(n).padStart(7, '0')}`,
    ...(n % 50_000 === 49_999
      ? { verdict: 'failed', result: 'fail', message: `at ${n}` }
      : { verdict: 'passed', result: 'pass' }),
  }));

  it('changes one block of names when one case is added', async () => {
    const idsOf = async (list) => (await (await store(list)).nameBlocks()).map(({ id }) => id);
    const before = await idsOf(cases);
    const after = await idsOf(cases.toSpliced(1001, 0, { ...cases[1000], name: `${cases[1000].name}b` }));
    expect(before.length).toBeGreaterThan(20);
    expect(after.filter((id) => !before.includes(id))).toHaveLength(1);
  });

  it('is read across the edges of its blocks', async () => {
    const run = await store(cases);
    const { positions } = await findCases(run, { verdicts: ['failed'], words: ['0299'] }, 0, 10);
    expect(positions).toEqual([299_999]);
    expect(await run.detailsAt([49_999, 50_000, 299_999], [MESSAGES])).toEqual([
      { message: 'at 49999' },
      {},
      { message: 'at 299999' },
    ]);
    expect(
      [...(await run.codes(249_999, 300_000))].map(verdictOfCode).filter((verdict) => verdict === 'failed'),
    ).toHaveLength(2);
  });
});

describe('a block', () => {
  async function write(content) {
    const blocks = new BlockWriter(services);
    const id = blocks.add('Block', [content]);
    await blocks.flush();
    const [{ document }] = await services.entities.get([blockKey('Block', id)]);
    return { id, ...document };
  }

  it('may be larger than an entity', async () => {
    const content = randomBytes(2_500_000);
    const { id } = await write(content);
    const [read] = await readBlocks(
      services.entities,
      { kind: 'Block', name: 'raw', sections: [0], decode: ([bytes]) => bytes },
      [id],
    );
    expect(read.equals(content)).toBe(true);
  });

  it('is reused while it is young, and written again after that', async () => {
    const { writtenAt } = await write(Buffer.from('reused'));
    ports.clock.offset = BLOCK_REUSE_MS / 2;
    expect((await write(Buffer.from('reused'))).writtenAt).toBe(writtenAt);
    ports.clock.offset = BLOCK_REUSE_MS;
    expect((await write(Buffer.from('reused'))).writtenAt).toBeGreaterThanOrEqual(writtenAt + BLOCK_REUSE_MS);
  });
});

it('unpacks no block again for the few names that were picked from each of many', async () => {
  const names = Array.from({ length: 60_000 }, (_, at) => `${String(at).padStart(5, '0')}${'x'.repeat(100)}`);
  const cases = await store(fold(names.map((name) => ({ name, result: 'pass' }))));
  expect((await cases.nameBlocks()).length).toBeGreaterThan(8);
  const positions = names.flatMap((_, at) => (at % 997 === 0 ? at : []));
  const picked = positions.map((at) => names[at]);
  expect(await cases.namesAt(positions, 0)).toEqual(picked);

  const unreadable = { ...services.entities, get: () => Promise.reject(new Error('It was read.')) };
  expect(await new RunCases(unreadable, cases.columns).namesAt(positions)).toEqual(picked);
  expect([...(await positionsOf(unreadable, cases.columns.names, picked))]).toEqual(positions);
  const others = await positionsOf(services.entities, cases.columns.names, [...picked, names[1], 'none']);
  expect([...others]).toEqual([...positions, 1, -1]);
});
