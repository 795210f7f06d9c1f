import fc from 'fast-check';
import { CTS_V1, FINGERPRINT, moduleXml, resultXml } from './files';
import { read, readRun, resultsOf } from './read';

const PASS = '<Test result="pass" name="on"/>';
const GSI = 'Android/aosp_arm64/generic_arm64:15/AP3A/2002:user/release-keys';
const runOf = (tests, module?, options?) => readRun(resultXml(moduleXml(tests, module), options));

describe('a Tradefed result', () => {
  it('gives a run for each module and ABI, in one plan', async () => {
    const modules =
      moduleXml(PASS) + moduleXml(PASS, { abi: 'x86' }) + '<Module name="CtsLight[instant]" done="true"/>';
    const { runs } = await read(resultXml(modules));
    expect(runs.map((run) => [run.module, run.devices[0].abi, run.cases.length])).toEqual([
      ['CtsLight', 'arm64-v8a', 1],
      ['CtsLight', 'x86', 1],
      ['CtsLight[instant]', undefined, 0],
    ]);
    expect(new Set(runs.map((run) => run.plan)).size).toBe(1);
    expect(runs[0]).toMatchObject({
      startedAt: 1767600000000000,
      testBuild: '77',
      host: 'lab-1',
      plan: { name: 'cts' },
    });
    expect(runs[0].devices[0]).toMatchObject({ branch: 'android-14', target: 'heron-userdebug', build: '1001' });
  });

  it('is a plan run even if no module started', async () => {
    const { runs, plans } = await read(resultXml('', { head: '<Summary modules_total="4"/>' }));
    expect([runs, plans]).toMatchObject([[], [{ name: 'cts', modulesTotal: 4 }]]);
  });

  it.each([
    ['result="pass" skipped="true"', 'skip'],
    ['result="ASSUMPTION_FAILURE"', 'skip'],
    ['result="IGNORED" skipped="true"', 'skip'],
    ['result="WARNING"', 'skip'],
    ['result="fail" skipped="true"', 'fail'],
    ['result="TEST_ERROR"', 'exception'],
    ['result="constructor"', 'unknown'],
  ])('reads %s as %s, whatever its children', async (attributes, result) => {
    const run = await runOf(`<Test name="on" ${attributes}><Failure message="why"/></Test>`);
    expect(resultsOf(run)).toEqual([`a.Light#on ${result}`]);
    expect(run.incomplete).toBeUndefined();
  });

  it('marks a module incomplete when it is not done, or a case did not finish', async () => {
    const stopped = resultXml('<Module name="M" done="false"><Reason message="device lost"/></Module>');
    expect((await readRun(stopped)).incomplete).toBe('device lost');
    const run = await runOf('<Test result="INCOMPLETE" name="on"/>');
    expect([resultsOf(run), run.incomplete]).toEqual([['a.Light#on skip'], '1 of its cases did not finish.']);
  });

  it.each([
    ['cts --shard-count 4 -s X --max-testcase-run-count 2', false],
    ['cts --exclude-filter CtsOther', false],
    ['cts --exclude-filter &quot;CtsLight a.Light#off&quot;', true],
    ['cts -m CtsLight -t a.Light#on', true],
    ['cts -m CtsLight', false],
    ['cts --compatibility:include-filter=CtsLight', false],
    ['cts --include-filter &quot;arm64-v8a CtsLight&quot; --include-filter &quot;CtsOther a.B#c&quot; -s 1', false],
    ['cts --include-filter &quot;CtsLight a.Light#on&quot;', true],
    ['cts --include-filter x86 CtsLight a.Light', true],
    ['cts --include-filter Cts.*', true],
    ['cts -m CtsLight --module-arg CtsLight:positive-testname-filter:on', true],
    ['cts --shard-count 4 --shard-index 1', true],
  ])('takes "%s" as filtered: %s', async (command, filtered) => {
    expect((await runOf(PASS, {}, { result: { command_line_args: command } })).filtered).toBe(filtered);
  });

  it('undoes double escaping, but not for the writer that escapes once', async () => {
    const test = '<Test result="fail" name="on"><Failure message="got &amp;lt;1&amp;gt; &amp;amp;lt;&#13;"/></Test>';
    expect((await runOf(test)).cases[0].message).toBe('got <1> &lt;');
    const old = await runOf(test, { total_tests: undefined }, { result: { suite_version: '8.1_r2' } });
    expect(old.cases[0].message).toBe('got &lt;1&gt; &amp;lt;');
  });

  it('keeps the failure text of a case that passed on an automatic retry', async () => {
    const run = await runOf(
      '<Test result="pass" name="on"><Failure message="once"/><Metric key="is_flaky">true</Metric></Test>',
    );
    expect(run.cases).toEqual([{ name: 'a.Light#on', result: 'pass', failedBefore: true, message: 'once' }]);
  });

  it.each([
    { build_system_fingerprint: GSI, build_product: 'aosp_arm64', build_version_incremental: '2002' },
    { build_fingerprint: GSI, build_vendor_fingerprint: FINGERPRINT },
  ])('files a run on a generic system image under its hardware', async (build) => {
    const run = await runOf(PASS, {}, { build });
    expect(run).toMatchObject({ systemBuild: '2002', devices: [{ target: 'heron-userdebug+gsi', build: '1001' }] });
  });

  it("does not take a vendor's shared system image for a generic one", async () => {
    const build = { build_system_fingerprint: 'qti/qssi/qssi:14/UP1A/5:user/release-keys' };
    expect((await runOf(PASS, {}, { build })).devices[0].target).toBe('heron-userdebug');
  });

  it('turns metrics of both forms into profiling points', async () => {
    const old =
      '<Summary><Metric source="a#b:12" message="fps" score_type="higher_better" score_unit="fps"><Value>59</Value><Value>60</Value></Metric></Summary>';
    const embedded = `<?xml version='1.0'?>${old}`.replaceAll('<', '&amp;lt;').replaceAll('>', '&amp;gt;');
    const { points } = await runOf(`<Test result="pass" name="a">${old}</Test>
      <Test result="pass" name="b"><Metric key="COMPATIBILITY_TEST_RESULT">${embedded}</Metric>
      <Metric key="bootTimeInMs">7</Metric><Metric key="log">/sdcard/1</Metric><Metric key="imei">490154203237518</Metric></Test>`);
    expect(points.map((point) => [point.case, point.name, point.regressionMode, point.values])).toEqual([
      ['a.Light#a', 'fps', 'decreasing', [59, 60]],
      ['a.Light#b', 'fps', 'decreasing', [59, 60]],
      ['a.Light#b', 'bootTimeInMs', 'unknown', [7]],
    ]);
  });
});

it('reads plain passes alike on lines of their own and in any other spelling', () => {
  const pass = (name) => `\n  <Test result="pass" name="${name}" />`;
  const parts = fc.constantFrom(
    ...[pass('a'), `\r${pass('b')}`, pass('c&amp;d'), pass('😀'), '\n<Test result="fail" name="e" />', '\n</Oops>'],
    ...[`<!-- <x>${pass('hidden')} -->`, `<![CDATA[<x>${pass('hidden')}]]>`, `</TestCase><TestCase name="B">`],
    `</TestCase>${pass('outside')}<TestCase>`,
  );
  const outcomeOf = (xml, pieceBytes?) => read(xml, { pieceBytes }).catch((error) => error.message);
  return fc.assert(
    fc.asyncProperty(fc.array(parts), fc.integer({ min: 1, max: 300 }), async (tests, pieceBytes) => {
      const xml = resultXml(moduleXml(tests.join('')));
      expect(await outcomeOf(xml, pieceBytes)).toEqual(await outcomeOf(xml.replaceAll('"pass"', "'pass'")));
    }),
    { seed: 1, numRuns: 300 },
  );
});

describe('a Tradefed retry', () => {
  const head = (start, passedBefore) =>
    `<RunHistory><Run start="${start}" pass="${passedBefore}"/></RunHistory><Summary pass="2"/>`;
  const tests = `${PASS}<Test result="pass" name="off"><Metric key="cached">true</Metric></Test>`;

  it('names its earlier attempts and keeps the name of their plan', async () => {
    const run = await runOf(tests, {}, { head: head(1767500000000, 1), result: { suite_plan: 'cts-retry' } });
    expect(run).toMatchObject({ retryOf: [1767500000000000], plan: { name: 'cts', retryOf: [1767500000000000] } });
    expect(run.cases.map(({ copied }) => copied)).toEqual([undefined, true]);
  });

  it('has copied every pass if it gained none', async () => {
    const run = await runOf(tests, {}, { head: head(1767500000000, 2) });
    expect(run.cases.map(({ copied }) => copied)).toEqual([true, true]);
  });

  it('is not a run whose history lists only itself', async () => {
    const run = await runOf(PASS, {}, { head: head(1767600000000, 2) });
    expect([run.retryOf, run.cases[0].copied]).toEqual([[], undefined]);
  });
});

describe('a CTS v1 result', () => {
  it('gives a run for each package, incomplete if a case was not executed', async () => {
    const run = await readRun(CTS_V1);
    expect(resultsOf(run)).toEqual(
      ['on pass', 'off fail', 'dim timeout', 'blink skip'].map((text) => `android.light.LightTest#${text}`),
    );
    expect(run).toMatchObject({
      module: 'android.light',
      incomplete: '1 of its cases were not executed.',
      devices: [{ abi: 'x86', target: 'rook-user', build: '42' }],
      points: [
        { name: 'speed', values: [59.5] },
        { name: 'frame (details)', values: [16, 17], regressionMode: 'increasing' },
      ],
    });
  });

  it('passes on no IMEI or subscriber number, even from a failure', async () => {
    const report = await read(CTS_V1);
    expect(report.runs[0].cases[1].message).toBe('bad id [removed]');
    expect(JSON.stringify(report)).not.toMatch(/490154203237518|310260123456789/);
  });

  it.each([
    'Thu Jan 14 17:27:21 CST 2016',
    '星期四 一月 14 17:27:21 CST 2016',
    '목 1월 14 17:27:21 KST 2016',
    'jeu. janv. 14 10:27:21 GMT+01:00 2016',
  ])('reads the time %s', async (time) => {
    const run = await readRun(CTS_V1.replace(/starttime="[^"]*"/, `starttime="${time}"`), { zone: 'Asia/Shanghai' });
    expect(run.startedAt).toBe(Date.parse('2016-01-14T09:27:21Z') * 1000);
  });
});

it("removes the command line's secrets from failures and reasons that quote them without a label", async () => {
  const report = await read(`<Result start="1" suite_name="CTS" command_line_args="cts --wifi-psk correct-horse">
    <Module name="M" abi="x86" done="false"><Reason message="gave up on correct-horse"/><TestCase name="C">
    <Test result="fail" name="a"><Failure message="no join with correct-horse"><StackTrace>correct-horse</StackTrace></Failure></Test>
    </TestCase></Module></Result>`);
  expect(report.runs[0].cases[0].message).toBe('no join with [removed]');
  expect(JSON.stringify(report)).not.toContain('correct-horse');
});
