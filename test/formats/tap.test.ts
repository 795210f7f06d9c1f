import { read, readRun, resultsOf } from './read';

const log = (...lines) => readRun(lines.join('\n'), { fileName: 'kernel.log' });

describe('TAP', () => {
  it('maps each directive', async () => {
    const run = await log(
      'TAP version 13',
      '1..10',
      'ok 1 a # XFAIL',
      'not ok 2 b # SKIP no device',
      'ok 3 # SKIP c',
      'not ok 4 d # exit=1',
      'not ok 5 e # TIMEOUT 45 seconds',
      'not ok 6 # error f',
      'not ok 7 - g # TODO later',
      'not ok 8 - port #2 \\# SKIP',
      'not ok 9 i # skipping is broken',
      'ok 10',
    );
    expect(resultsOf(run).join(', ')).toBe(
      'a pass, b skip, c skip, d fail, e timeout, f exception, g skip, port #2 # SKIP fail, i fail, test 10 pass',
    );
    expect(run.incomplete).toBeUndefined();
  });

  it('names leaves by their path, and counts a parent only if it alone failed', async () => {
    const run = await log(
      'KTAP version 1',
      '1..2',
      '    KTAP version 1',
      '        KTAP version 1',
      '        # sum: EXPECTATION FAILED at a.c:3',
      '        not ok 1 odd',
      '    not ok 1 sum',
      'not ok 1 math',
      '\t# Subtest: io',
      '\t# read: ok 1 - a parameter',
      '\tok 1 read',
      'not ok 2 io',
    );
    expect(resultsOf(run)).toEqual(['math/sum/odd fail', 'io/read pass', 'io fail']);
    expect(run.cases[0].message).toBe('sum: EXPECTATION FAILED at a.c:3');
  });

  it("reads a kselftest program's own results, and nothing that a comment says", async () => {
    const run = await log(
      'TAP version 13',
      '1..3',
      '# not ok 9 a comment',
      '# selftests: net: a',
      '# selftests: a: [PASS]',
      '# ok',
      '# not ok 1 inner',
      'ok 1 selftests: net: a',
      '# selftests: net: b',
      '# 1..0 # SKIP needs root',
      'ok 2 selftests: net: b # SKIP',
      '# selftests: net: c',
      '# still waiting',
    );
    expect(resultsOf(run)).toEqual([
      'selftests: net: a/inner fail',
      'selftests: net: b skip',
      'selftests: net: c exception',
    ]);
    expect([run.cases[2].trace, run.incomplete]).toEqual([
      'still waiting',
      'The test "selftests: net: c" has no result.',
    ]);
  });

  it("reads Node's subtests and YAML blocks", async () => {
    const run = await log(
      'TAP version 13',
      '# Subtest: A',
      '    # Subtest: b',
      '    not ok 1 - b',
      '      ---',
      '      duration_ms: 1.5',
      '      error: |-',
      '        ok 7 is not a result',
      '      ...',
      '    1..1',
      'not ok 1 - A',
      '1..1',
    );
    expect(run.cases).toMatchObject([
      { name: 'A/b', result: 'fail', message: 'ok 7 is not a result', durationMs: 1.5 },
    ]);
    expect(run.incomplete).toBeUndefined();
  });

  it('takes the comments after a failure where there is no version line', async () => {
    const { cases } = await log('1..2', 'not ok 1 a', "# `false' failed", 'ok 2 a');
    expect(cases).toMatchObject([{ message: "`false' failed", repeats: 'distinct' }, { result: 'pass' }]);
  });

  it.each(['[    0.500000] ', '<6>[ 1234.500000][    T77] ', '<6>', 'Jan  5 08:00:00 heron kernel: '])(
    'finds several documents after a long boot log whose lines begin with "%s"',
    async (prefix) => {
      const boot = ['Linux version 6.6.0', ...Array(3000).fill('pci 0000:00:01.0: bridge window assigned')];
      const suite = (name) => ['KTAP version 1', '1..1', `    # Subtest: ${name}`, '    ok 1 x', `ok 1 ${name}`];
      const lines = [...boot, ...suite('a'), ...suite('b'), 'Kernel panic - not syncing: VFS: Unable to mount root fs'];
      const run = await log(...lines.map((line) => prefix + line));
      expect([...resultsOf(run), run.incomplete]).toEqual(['a/x pass', 'b/x pass', undefined]);
    },
  );

  it('parts a result from a kernel line that cuts into it', async () => {
    const run = await log('1..2', 'ok 1 a[   12.345678] usb 1-1: reset', 'login: [   12.400000] not ok 2 b');
    expect(resultsOf(run)).toEqual(['a pass', 'b fail']);
  });

  it.each([
    ['TAP version 13\n1..2\nok 1 a', 'Only 1 of 2 tests have a result.'],
    ['KTAP version 1\nok 1 a\nok 3 c', 'Only 2 of 3 tests have a result.'],
    ['TAP version 13\nok 1 a', 'has no plan'],
    ['1..1\nok 1 a\nBail out! no disk', 'Bail out! no disk'],
    ['KTAP version 1\n  KTAP version 1\n  ok 1 a', 'A parent test has no result'],
    ['KTAP version 1\n1..1\n  1..2\n  ok 1 a\nok 1 p', 'Only 1 of 2 tests of "p"'],
    ['TAP version 13\n1..0 # SKIP', 'The results list no cases.'],
  ])('is incomplete for %j', async (text, reason) => {
    expect((await log(text)).incomplete).toContain(reason);
  });

  it('refuses nesting past the limit', async () => {
    const lines = Array.from({ length: 300 }, (_, depth) => `${' '.repeat(depth)}KTAP version 1`);
    await expect(read(lines.join('\n'))).rejects.toThrow(/line 201: .*limit of 200 levels/);
  });
});
