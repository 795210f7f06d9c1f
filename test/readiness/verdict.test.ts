import { CANDIDATE, sendCandidate } from '../../testing/lab/certification';
import { verdictsBetween } from '../../shared/features/readiness';
import { createServices } from '../../shared/storage/services';
import { at, fingerprintOf, HOUR_MS, labRequiring, result } from './support';

const CLEAN = { M: { a: 'pass' } };
const FAILING = { M: { a: 'fail' } };

describe('requirements', () => {
  it('are asked for by a first build, and inferred for the next', async () => {
    const lab = await labRequiring();
    await lab.send(1, CLEAN);
    await lab.send(2, CLEAN, { plan: 'gts' });
    await lab.send(3, CLEAN, { build: '8' });
    expect(await lab.verdict()).toMatchObject({ ready: false, requirements: 'none' });
    expect(await lab.verdict('8')).toMatchObject({ requirements: 'inferred', summary: 'Blocked: GTS has not run' });
    await lab.require('cts');
    expect(await lab.verdict('8')).toMatchObject({ ready: true, requirements: 'set', blockers: [] });
    expect(await lab.blockers('9')).toEqual(['missing-plan cts']);
    await lab.require({ plan: 'cts', minVersion: '14_r10' });
    expect(await lab.blockers('8')).toEqual(['mismatch cts']);
  });
});

describe('which runs count', () => {
  const twin = { fingerprint: fingerprintOf(7, 'userdebug/test-keys') };
  const gsi = { fingerprint: 'google/gsi_arm64/generic_arm64:14/UP1A/99:user/release-keys', patch: '2025-01-05' };
  const vendor = fingerprintOf('V3', undefined, '12/SP1A');
  it.each([
    ['other keys', { fingerprint: fingerprintOf(7, 'user/dev-keys') }, {}, 'ran on other keys'],
    ['a twin', twin, {}, 'ran on the userdebug build'],
    ['an allowed twin', twin, { userdebug: true }, undefined],
    [
      'a twin on another patch level',
      { ...twin, patch: '2026-02-05' },
      { userdebug: true },
      'ran on another patch level',
    ],
    [
      'another release ID',
      { fingerprint: fingerprintOf(7, 'user/dev-keys', '14/X') },
      {},
      'ran on another fingerprint',
    ],
    ['an old suite', { version: '14_r2' }, { minVersion: '14_r3' }, 'ran with too old a suite'],
    ['a system image', { ...gsi, vendor: fingerprintOf(7) }, {}, undefined],
    ['a system image on a vendor build with its own ID', { ...gsi, vendor }, {}, undefined],
    ['a system image on other keys', { ...gsi, vendor: fingerprintOf(7, 'user/dev-keys') }, {}, 'ran on other keys'],
  ])('%s, which came first', async (_, options, terms, phrase) => {
    const lab = await labRequiring('cts', { plan: 'sts', ...terms });
    await lab.send(1, CLEAN, { plan: 'sts', ...options });
    await lab.send(2, CLEAN, { vendor });
    const { summary, fingerprint } = await lab.verdict();
    expect(fingerprint).toBe(fingerprintOf(7));
    expect(summary).toMatch(phrase ? `Blocked: STS ${phrase}` : 'Ready');
  });

  it('lets a run that does not count neither mend nor add a failure', async () => {
    const lab = await labRequiring('cts');
    await lab.send(1, { M: { a: 'fail', b: 'pass' } });
    await lab.send(2, { M: { a: 'pass', b: 'fail' } }, twin);
    const { plans } = await lab.verdict();
    expect(plans[0].uncounted).toMatchObject([{ reason: expect.stringContaining('userdebug/test-keys') }]);
    expect(await lab.list('/readiness/failures', { product: 'heron', build: 7 })).toMatchObject([{ case: 'C#a' }]);
  });

  it('never takes a filtered run for the whole plan', async () => {
    const lab = await labRequiring('cts');
    const filters = [
      ...['-m M', '--abi arm64-v8a', '-a x86', '--primary-abi-only', '--module-parameter instant_app'],
      ...['--module-metadata-include-filter component camera', '--no-enable-parameterized-modules'],
    ];
    for (const [hour, args] of filters.entries()) await lab.send(hour, CLEAN, { args });
    expect(await lab.blockers()).toEqual(['missing-plan cts']);
    await lab.upload(result(9, CLEAN, { args: '--abi arm64-v8a' }).replace('<Build', '<Build build_abis="arm64-v8a"'));
    expect(await lab.blockers()).toEqual([]);
  });

  it('takes no pass from a run that only listed its cases', async () => {
    const lab = await labRequiring('cts');
    await lab.upload(
      result(1, CLEAN, { args: '--collect-tests-only' }).replace(/<Test (.*?)><\/Test>/, '\n<Test $1/>'),
    );
    expect(await lab.blockers()).toEqual(['unfinished cts']);
    await lab.send(2, FAILING);
    await lab.send(3, CLEAN, { args: '-m M --collect-tests-only' });
    expect(await lab.blockers()).toEqual(['failure cts']);
  });

  it("lets neither a presubmit run nor a system image mend the build's own failure", async () => {
    const lab = await labRequiring('cts');
    await lab.send(1, FAILING);
    await lab.upload(result(2, CLEAN), { type: 'presubmit' });
    await lab.send(3, CLEAN, { ...gsi, vendor: fingerprintOf(7) });
    expect(await lab.blockers()).toEqual(['failure cts']);
    expect((await lab.verdict()).plans[0].uncounted).toHaveLength(2);
  });

  it('finds a plan that is required in capitals', async () => {
    const lab = await labRequiring('CTS');
    await lab.send(1, CLEAN);
    expect(await lab.verdict()).toMatchObject({ ready: true, plans: [{ plan: 'cts' }] });
  });

  it("files a system image's run with the build whose vendor has an ID of its own", async () => {
    const lab = await labRequiring('cts', 'vts');
    await lab.send(1, CLEAN, { vendor });
    await lab.runAlerts();
    const onGsi = { ...gsi, vendor, plan: 'vts' };
    const { plans } = await lab.send(2, { M: { a: 'fail', done: false } }, onGsi);
    expect(await lab.list('/readiness/builds')).toMatchObject([{ build: '7' }]);
    const { subplan } = (await lab.verdict()).plans[1];
    const { headers } = await lab.request(`/plan-runs/${plans[0].id}/subplan`);
    expect(headers.get('content-disposition')).toContain(`${subplan}.xml`);
    await lab.send(3, CLEAN, { ...onGsi, args: `--subplan ${subplan}` });
    expect(await lab.blockers()).toEqual([]);
    await lab.runAlerts();
    expect(await lab.list('/notifications', { kind: 'readiness' })).toMatchObject([
      { verdict: { build: '7', ready: true } },
    ]);
  });

  it.each([
    ['-m M', { a: 'pass', b: 'pass', c: 'pass' }, '', true],
    ['-m M -t C#b', { b: 'pass' }, '', false],
    ['--subplan theirs', { b: 'pass' }, 3, false],
    ['--subplan theirs', { b: 'pass', c: 'pass' }, 3, true],
    ['--subplan theirs', { a: 'pass' }, '', false],
    ['--subplan theirs', { b: 'pass', c: 'pass', done: false }, 3, false],
    ['--subplan theirs', { a: 'pass', b: 'pass' }, '', false],
    ['--subplan renamed', { b: 'pass' }, '', true],
    ['--subplan vts-left-cts-heron-6', { b: 'pass' }, '', false],
    ['-m M --exclude-filter "M C#a"', { b: 'pass', c: 'pass' }, '', true],
    ['-m M --exclude-filter "M C#b"', { a: 'pass', c: 'pass' }, '', false],
    ['-m M --exclude-filter "M C#waived"', { a: 'pass', b: 'pass' }, 3, true],
  ])('%s with %j, of %j cases, finishes a module: %s', async (args, cases, total, finishes) => {
    const lab = await labRequiring('cts');
    await lab.waive({ case: 'C#waived' });
    await lab.send(1, { M: { a: 'pass', done: false, total } });
    await lab.send(2, { M: cases }, { args });
    expect(await lab.blockers()).toEqual(finishes ? [] : ['unfinished cts']);
  });

  it('takes no subplan for what was left if it repeats a clean module, or ran before the plan did', async () => {
    const lab = await labRequiring('cts');
    await lab.send(1, { M: { b: 'pass' } }, { args: '--subplan vts-left-cts-heron-7' });
    await lab.send(2, { Done: { a: 'pass' }, M: { a: 'pass', done: false } });
    expect(await lab.blockers()).toEqual(['unfinished cts']);
    await lab.send(3, { Done: { a: 'pass' }, M: { c: 'pass' } }, { args: '--subplan smoke' });
    expect(await lab.blockers()).toEqual(['unfinished cts']);
  });

  it.each([
    ['-m X', 'X', 'unknown', false],
    ['--subplan renamed', 'X', 'unknown', true],
    ['--subplan vts-left-cts-heron-6', 'X', 'unknown', false],
    ['-m N', 'N', 'known', true],
    ['-m X', 'X', 'known', false],
    ['-m N', 'x86 N', 'known', false],
    ['--subplan theirs', 'X', 'known', false],
  ])('%s, adding %s to a plan of %s modules, supplies the absent one: %s', async (args, module, list, supplies) => {
    const lab = await labRequiring('cts');
    if (list === 'known') await lab.send(0, { ...CLEAN, N: { a: 'pass' } }, { build: '6' });
    await lab.send(1, CLEAN, { total: 2 });
    await lab.send(2, { [module]: { a: 'pass' } }, { args });
    expect(await lab.blockers()).toEqual(supplies ? [] : ['unfinished cts']);
  });

  it('waits for every shard', async () => {
    const lab = await labRequiring('cts');
    await lab.send(1, CLEAN, { args: '--shard-count 2 --shard-index 0' });
    expect((await lab.verdict()).summary).toBe('Blocked: CTS is unfinished (only 1 of its 2 shards have arrived)');
    await lab.send(2, { N: { b: 'pass' } }, { args: '--shard-count 2 --shard-index 1' });
    expect(await lab.blockers()).toEqual([]);
  });
});

describe('a failure', () => {
  it('blocks under a plain known issue, and under a waiver for something else or one that has expired', async () => {
    const lab = await labRequiring('cts');
    await lab.send(1, FAILING);
    for (const fields of [{ waiver: false }, { product: 'ibis' }, { suiteVersion: '14_r2' }, { abi: 'x86' }])
      await lab.waive({ module: 'M', ...fields });
    expect(await lab.blockers()).toEqual(['failure cts']);
    await lab.waive({ module: 'M', suiteVersion: '14_*', expiresAt: new Date(Date.now() + HOUR_MS).toISOString() });
    expect((await lab.verdict()).summary).toBe('Ready: its plan ran to its end, with 1 failure waived');
    lab.clock.offset = 2 * HOUR_MS;
    expect(await lab.blockers()).toEqual(['failure cts']);
  });

  it('is waived by the suite version on which it failed, and not by that of its neighbours', async () => {
    const lab = await labRequiring('cts');
    await lab.waive({ module: 'M', suiteVersion: '14_r3' });
    await lab.send(1, { M: { a: 'fail', b: 'pass' } });
    await lab.send(2, { M: { b: 'fail' } }, { args: '-m M -t C#b', version: '14_r4' });
    expect((await lab.verdict()).plans[0].failures).toMatchObject({ waived: 1, left: 1 });
  });

  it('is one row for both ABIs, with its attempts and its last pass', async () => {
    const lab = await labRequiring('cts');
    const onBoth = (cases) => ({ M: cases, 'x86 M': cases });
    await lab.send(0, onBoth({ a: 'pass', b: 'fail', c: 'pass' }), { build: '6' });
    await lab.send(1, onBoth({ a: 'fail', b: 'fail', c: 'fail' }));
    const { plans } = await lab.send(2, onBoth({ a: 'fail', b: 'fail', c: 'pass' }), { retryOf: [1] });
    await lab.runAlerts();
    const row = { abis: ['arm64-v8a', 'x86'], failedAttempts: 2, cause: 'boom *', groupSize: 2 };
    expect(await lab.list(`/plan-runs/${plans[0].id}/failures`)).toMatchObject([
      { ...row, case: 'C#a', lastPassedBuild: '6' },
      { ...row, case: 'C#b', lastPassedBuild: null },
    ]);
    expect(await lab.list(`/plan-runs/${plans[0].id}/failures`, { search: '#B' })).toHaveLength(1);
    expect((await lab.verdict()).plans[0]).toMatchObject({
      failures: { atFirst: 3, recovered: 1, waived: 0, left: 2 },
      attempts: [{ failing: 3 }, { failing: 2 }],
    });
  });
});

describe('the subplan', () => {
  it('includes failures and unfinished modules, less what passed or is waived, and run clean ends the work', async () => {
    const lab = await labRequiring('cts');
    await lab.waive({ case: 'C#w' });
    const first = await lab.send(1, {
      Done: { a: 'pass' },
      F: { 'x"<y> z': 'fail', w: 'fail', p: 'pass' },
      U: { p: 'pass', w: 'fail', f: 'fail', done: false },
    });
    expect(await lab.subplan(first)).toEqual([
      'include arm64-v8a F C#x&quot;&lt;y&gt; z',
      'include arm64-v8a U',
      'exclude arm64-v8a U C#p',
      'exclude arm64-v8a U C#w',
    ]);
    await lab.send(2, { F: { 'x"<y> z': 'pass' }, U: { f: 'pass' } }, { args: '--subplan vts-left-cts-heron-7' });
    expect(await lab.blockers()).toEqual([]);
    expect(await lab.subplan(first)).toEqual([]);
  });

  it('finishes a module that has fewer cases than on the build before, as no other subplan does', async () => {
    const lab = await labRequiring('cts');
    await lab.send(0, { M: { a: 'pass', b: 'pass', gone: 'pass' } }, { build: '6' });
    await lab.send(1, { M: { a: 'pass', done: false } });
    await lab.send(2, { M: { b: 'pass' } }, { args: '--subplan theirs' });
    expect(await lab.blockers()).toEqual(['unfinished cts']);
    await lab.send(3, { M: { b: 'pass' } }, { args: '--subplan vts-left-cts-heron-7' });
    expect(await lab.blockers()).toEqual([]);
  });

  it('reaches modules that no result names by excluding the rest', async () => {
    const lab = await labRequiring('cts');
    const first = await lab.send(1, { Done: { a: 'pass' }, F: { f: 'fail', p: 'pass' } }, { total: 3 });
    await lab.send(1.5, { Absent: { a: 'pass' } }, { args: '-m Absent' });
    expect(await lab.subplan(first)).toEqual(['exclude arm64-v8a Done', 'exclude arm64-v8a F C#p']);
    await lab.send(2, { F: { f: 'pass' }, Absent: { a: 'pass' } }, { args: '--subplan vts-left-cts-heron-7' });
    expect(await lab.blockers()).toEqual([]);
  });
});

it('tells once when a build becomes ready, and when it stops being so', async () => {
  const lab = await labRequiring('cts');
  async function told() {
    await lab.runAlerts();
    return (await lab.list('/notifications', { kind: 'readiness' })).map(({ verdict }) => verdict.ready).reverse();
  }
  expect(await lab.call('PUT', '/favorites/Builds of heron', {})).toMatchObject({ muted: false });
  const upload = await lab.send(1, FAILING);
  expect(await told()).toEqual([]);
  await lab.waive({ module: 'M', expiresAt: new Date(Date.now() + HOUR_MS).toISOString() });
  expect([await told(), await told()]).toEqual([[true], [true]]);
  lab.clock.offset = 2 * HOUR_MS;
  expect(await told()).toEqual([true, false]);
  await lab.send(2, CLEAN, { args: '-m M' });
  expect(await told()).toEqual([true, false, true]);
  await lab.call('DELETE', `/uploads/${upload.id}`);
  expect(await told()).toEqual([true, false, true, false]);
});

it('lists each build once, newest first, with the verdict of its own page', async () => {
  const lab = await labRequiring();
  for (const [hour, build] of [9, 10, 8, 9, 11, 8].entries())
    await lab.send(hour, hour === 1 ? FAILING : CLEAN, { build, plan: hour === 3 ? 'gts' : 'cts' });
  const all = await lab.list('/readiness/builds');
  expect(all.map(({ build, ready }) => `${build} ${ready}`)).toEqual(['11 false', '10 false', '9 true', '8 false']);
  for (const listed of all) expect(await lab.verdict(listed.build)).toMatchObject(listed);
  const paged = await lab.list('/readiness/builds', { limit: 1 });
  expect(paged.sort((left, right) => right.build - left.build)).toEqual(all);
  const [from, to] = [1, 3].map((hour) => new Date(at(hour)).toISOString());
  expect((await verdictsBetween(createServices(lab.services), { from, to })).map(({ build }) => build)).toEqual([
    '10',
    '8',
  ]);
});

it("takes the demo's product through six plans", async () => {
  const lab = await labRequiring();
  await Promise.all((await sendCandidate({ baseUrl: lab.url }, Date.now())).map(lab.outcome));
  expect((await lab.list('/readiness/builds', { product: CANDIDATE })).map(({ summary }) => summary)).toEqual([
    'Blocked: GTS has not run, 3 failures have no waiver, STS ran on another patch level',
    'Ready: its 6 plans ran to their end, with 1 failure waived',
    'Blocked: 2 failures have no waiver',
    'Blocked: 10 failures have no waiver',
  ]);
});
