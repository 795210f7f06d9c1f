import fc from 'fast-check';
import { modulePath } from '../../testing/client';
import { countingReads, DAY_MS, junitOf, resultOf, START_MS } from '../plans/inputs';
import { range } from '../platform/platforms';
import { startLab } from '../support/lab';
import { sized } from '../support/size';

const day = (at) => new Date(START_MS + at * DAY_MS).toISOString();
const LETTERS = { pass: 'p', fail: 'f', skip: 's' };

/** The grid of `runs`, oldest first, worked out the slow way. */
function expectedRows(runs) {
  const columns = runs.map((cases) => new Map(cases)).reverse();
  const names = [...new Set(runs.flat().map(([name]) => name))].sort();
  const rows = names.map((name) => ({ name, cells: columns.map((run) => LETTERS[run.get(name)] ?? '.').join('') }));
  const rank = ({ cells }) => (/^[.s]*f/.test(cells) ? 0 : cells.includes('f') ? 1 : 2);
  return rows.sort((left, right) => rank(left) - rank(right));
}

async function allRows(lab, module, query = {}) {
  const rows = [];
  for (;;) {
    const grid = await lab.get(`${modulePath(module)}/grid`, { ...query, offset: rows.length, limit: 70 });
    rows.push(...grid.rows);
    if (rows.length >= grid.rowCount) return rows;
  }
}

describe('the grid', () => {
  it('lines up runs whatever cases each has, over many blocks of names', async () => {
    const lab = await startLab();
    // Long names, so that 200 of them fill several blocks.
    const nameOf = (number) => `${number}`.padEnd(9000, '_');
    const word = fc.constantFrom('pass', 'pass', 'pass', 'pass', 'fail', 'skip');
    const run = fc.record({
      from: fc.constantFrom(0, 0, 0, 90),
      to: fc.constantFrom(200, 200, 200, 120, 3, 0),
      edits: fc.array(fc.tuple(fc.nat(230), fc.option(word)), { maxLength: 12 }),
    });
    let modules = 0;
    const property = fc.asyncProperty(fc.array(run, { minLength: 1, maxLength: 4 }), async (shapes) => {
      const module = `m${modules++}`;
      const runs = shapes.map(({ from, to, edits }) =>
        [
          ...new Map([
            ...range(to)
              .slice(from)
              .map((number) => [number, 'pass']),
            ...edits,
          ]),
        ]
          .filter(([, result]) => result)
          .map(([number, result]) => [nameOf(number), result]),
      );
      for (const [at, cases] of runs.entries()) await lab.upload(junitOf(cases), { module, start: day(at) });
      const short = (rows) => rows.map(({ name, cells }) => [parseInt(name), cells]);
      const expected = expectedRows(runs);
      expect(short(await allRows(lab, module))).toEqual(short(expected));
      const matching = expected.filter(({ name }) => name.includes('1_'));
      expect(short(await allRows(lab, module, { search: '1_' }))).toEqual(short(matching));
    });
    await fc.assert(property, { seed: 7, numRuns: sized(6, 20) });
  });

  it('shows one variant, pages back in time, and holds still while runs arrive', async () => {
    const lab = await startLab();
    await lab.upload(resultOf({ A: { other: 'fail' } }, { build: '1', product: 'egret' }));
    for (const build of ['2', '3', '4'])
      await lab.upload(resultOf({ A: { a: 'pass', b: build === '3' ? 'timeout' : 'pass' } }, { build }));
    const builds = ({ runs }) => runs.map(({ build }) => build);
    const first = await lab.get('/tests/A/grid', { runs: 2 });
    expect(first).toMatchObject({ rowCount: 2, failingRowCount: 0, unsteadyRowCount: 1 });
    expect(first.rows).toEqual([
      { name: 'C#b', cells: 'pt' },
      { name: 'C#a', cells: 'pp' },
    ]);
    await lab.upload(resultOf({ A: { a: 'fail' } }, { build: '5' }));
    const variant = JSON.stringify(Object.values(first.variant));
    expect(await lab.get('/tests/A/grid', { runs: 2, variant, cursor: first.cursor })).toEqual(first);
    expect(builds(await lab.get('/tests/A/grid', { variant, cursor: first.nextCursor }))).toEqual(['2']);
    expect(builds(await lab.get('/tests/A/grid', { product: 'egret' }))).toEqual(['1']);
    expect(builds(await lab.get('/tests/A/grid', { failCount: '>0' }))).toEqual(['5', '3']);
    expect(await lab.get('/tests/A/grid', { host: 'none' })).toMatchObject({ runs: [], rows: [] });
    expect(await lab.get('/filter-values', { module: 'A' })).toMatchObject({ product: ['heron', 'egret'] });
    await expect(lab.get('/tests/B/grid')).rejects.toThrow('404');
    await expect(lab.get('/tests/A/grid', { variant: 'main' })).rejects.toThrow('400');
  });
});

describe("a case's history", () => {
  it('lists its runs across variants, whole or as transitions', async () => {
    const lab = await startLab();
    const send = (build, a, options = {}) =>
      lab.upload(resultOf({ A: a ? { a, z: 'pass' } : { z: 'pass' } }, { build, ...options }));
    const heron = ['pass', 'pass', 'IGNORED', undefined, ['fail', 'boom'], 'fail', 'pass'];
    for (const [at, result] of heron.entries()) await send(`${at + 1}`, result);
    await send('8', 'fail', { product: 'egret' });
    await send('P9', 'fail', { start: START_MS });
    const history = (query) => lab.list('/tests/A/history', { name: 'C#a', limit: 2, ...query });
    const whole = await history({});
    expect(whole.map(({ run, verdict }) => `${run.build} ${verdict}`).join()).toBe(
      'P9 failed,8 failed,7 passed,6 failed,5 failed,3 skipped,2 passed,1 passed',
    );
    expect(whole[4].message).toBe('boom');
    const changes = async (query) =>
      (await history({ transitions: true, ...query })).map(
        ({ run, previous }) => `${previous?.build ?? ''}>${run.build}`,
      );
    expect(await changes({})).toEqual(['>P9', '>8', '6>7', '2>5', '>1']);
    expect(await changes({ from: '2026-01-06', product: 'heron', type: 'postsubmit' })).toEqual(['6>7', '2>5']);
  });

  it('has its transitions in order of builds, however late a build was tested', async () => {
    const lab = await startLab();
    const tested = { 1: 'pass', 5: 'fail', 6: 'pass', 3: 'fail', 2: 'pass' };
    for (const [at, build] of ['1', '5', '6', '3', '2'].entries()) {
      await lab.upload(resultOf({ A: { a: tested[build] } }, { build, start: START_MS + at }));
    }
    for (const limit of [1, 100]) {
      const changes = await lab.list('/tests/A/history', { name: 'C#a', transitions: true, limit });
      expect(changes.map(({ run, previous }) => `${previous?.build ?? ''}>${run.build}`)).toEqual(['5>6', '2>3', '>1']);
    }
  });
});

it('reads no more entities with ten times the history', async () => {
  const reads = countingReads();
  const lab = await startLab({ adapt: reads.adapt });
  const upload = (at) => lab.upload(resultOf({ A: { a: 'pass', b: 'fail' } }, { build: `${at + 1}` }));
  const requests = [
    ['/tests/A/grid', { runs: 5 }],
    ['/tests/A/history', { name: 'C#b', limit: 5 }],
    ['/plan-runs', { limit: 5 }],
    ['/plans', {}],
  ];
  const readAll = () => Promise.all(requests.map(([path, query]) => lab.get(path, query)));
  for (const at of range(8)) await upload(at);
  await readAll();
  const short = await reads.during(readAll);
  for (const at of range(80).slice(8)) await upload(at);
  expect(await reads.during(readAll)).toEqual(short);
});
