import { judgeCase } from '../../shared/features/devices/rules/suspicion';

/** One word a build. A capital is a failure on that device, and a small letter a pass. */
const leadsIn = (history) =>
  judgeCase(
    history.split(' ').flatMap((runs, build) =>
      [...runs].map((letter, invocation) => ({
        runId: `${build}-${invocation}`,
        build,
        invocation,
        serial: letter.toLowerCase(),
        verdict: letter < 'a' ? 'failed' : 'passed',
      })),
    ),
  ).leads.map(({ serial }) => serial);

it.each([
  ['fails beside a sibling that passes', 'aB aB aB aB aB', ['b']],
  ['went bad after a good record', 'abc abc abc abc abc abc abC abC abC abC', ['c']],
  ['has been mended', 'abC abC abC abC abC abC abc abc abc', []],
  ['failed only twice', 'ab ab ab ab ab ab ab ab ab ab ab ab abC abC', []],
  ['alone ran the builds of a breakage', 'ab ab ab ab ab ab C C C C C C ab ab', []],
  ['ran a broken build many times', 'ab ab ab ab ab ab ab ab ab ab ACCCCCC', []],
  ['has no sibling', 'A A A A A A', []],
])('judges a device that %s', (_, history, suspects) => {
  expect(leadsIn(history)).toEqual(suspects);
});
