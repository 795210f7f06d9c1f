import { junitOf } from '../plans/inputs';
import { startLab } from '../support/lab';

it('ends a page of the grid where names that never repeat would make it mostly blank', async () => {
  const lab = await startLab();
  for (let build = 1; build <= 14; build++) {
    const cases = Array.from({ length: 9000 }, (_, at) => [`${at}@${build}`, 'pass']);
    await lab.upload(junitOf(cases), { module: 'M', build });
  }
  const first = await lab.get('/tests/M/grid', { limit: 2 });
  expect(first).toMatchObject({ rowCount: 12 * 9000, rows: [{ name: '0@10', cells: '....p.......' }, {}] });
  const rest = await lab.get('/tests/M/grid', { cursor: first.nextCursor });
  expect(rest.runs.map(({ build }) => build)).toEqual(['2', '1']);
  expect(rest.nextCursor).toBeUndefined();
});
