// Files of the formats that name no module, for tests and benchmarks. Each writer takes the cases one at a time.

export interface PlainCase {
  suite: string;
  name: string;
  result: 'pass' | 'fail' | 'skip';
}
type Writer = (cases: Iterable<PlainCase>, count: number) => Iterable<string>;

const START = 1_767_600_000_000;
const MESSAGE = 'expected 2 but was 3';
const FINGERPRINT = 'example/heron/heron:14/UP1A.231005.007/1001:userdebug/dev-keys';

/** One in a hundred fails, and one is skipped. */
export function* plainCases(count: number): Iterable<PlainCase> {
  for (let at = 0; at < count; at++) {
    const result = at % 100 === 7 ? 'fail' : at % 100 === 8 ? 'skip' : 'pass';
    yield { suite: `com.example.Suite${Math.floor(at / 50)}Test`, name: `test_behaviour_${at}`, result };
  }
}

function* mobly(cases: Iterable<PlainCase>, count: number) {
  yield '---\nRequested Tests: []\nType: TestNameList\n...\n';
  for (const { suite, name, result } of cases) {
    yield `---\nBegin Time: ${START}\nDetails: ${result === 'pass' ? null : MESSAGE}\nEnd Time: ${START + 5}
Extra Errors: {}\nExtras: null\nParent: null\nResult: ${result.toUpperCase()}\nRetry Parent: null
Signature: ${name}-${START}\nStacktrace: null\nTermination Signal Type: null\nTest Class: ${suite}
Test Name: ${name}\nType: Record\nUID: null\n...\n`;
  }
  yield `---\nRequested: ${count}\nType: Summary\n`;
}

function* instrumentation(cases: Iterable<PlainCase>, count: number) {
  let current = 0;
  for (const { suite, name, result } of cases) {
    const values = [`class=${suite}`, `current=${++current}`, `numtests=${count}`, 'stream=', `test=${name}`];
    const bundle = values.map((value) => `INSTRUMENTATION_STATUS: ${value}\n`).join('');
    yield `${bundle}INSTRUMENTATION_STATUS_CODE: 1\n${bundle}`;
    if (result === 'fail') yield `INSTRUMENTATION_STATUS: stack=${MESSAGE}\n\tat ${suite}.${name}(Test.java:7)\n\n`;
    yield `INSTRUMENTATION_STATUS_CODE: ${{ pass: 0, fail: -2, skip: -3 }[result]}\n`;
  }
  yield 'INSTRUMENTATION_RESULT: stream=\n\nTime: 1,204.5\n\nINSTRUMENTATION_CODE: -1\n';
}

/** As KUnit writes it into the kernel's log, with all cases in one suite. */
function* ktap(cases: Iterable<PlainCase>, count: number) {
  const logged = (...lines: string[]) => lines.map((line) => `[    1.250000] ${line}\n`).join('');
  yield logged('KTAP version 1', '1..1', '    KTAP version 1', '    # Subtest: all', `    1..${count}`);
  let number = 0;
  for (const { suite, name, result } of cases) {
    if (result === 'fail') yield logged(`    # ${MESSAGE}`);
    yield logged(
      `    ${result === 'fail' ? 'not ' : ''}ok ${++number} ${suite}.${name}${result === 'skip' ? ' # SKIP' : ''}`,
    );
  }
  yield logged('ok 1 all');
}

function* qpa(cases: Iterable<PlainCase>) {
  yield '#sessionInfo releaseName vulkan-cts-1.4\n#beginSession\n';
  for (const { suite, name, result } of cases) {
    const status = { pass: 'Pass', fail: 'Fail', skip: 'NotSupported' }[result];
    yield `\n#beginTestCaseResult ${suite}.${name}\n<?xml version="1.0" encoding="UTF-8"?>
<TestCaseResult CasePath="${suite}.${name}" Version="0.3.4" CaseType="SelfValidate">
 <Number Name="TestDuration" Description="Test case duration in microseconds" Tag="Time" Unit="us">5000</Number>
 <Result StatusCode="${status}">${result === 'fail' ? MESSAGE : status}</Result>\n</TestCaseResult>\n\n#endTestCaseResult\n`;
  }
  yield '\n#endSession\n';
}

function* ctrf(cases: Iterable<PlainCase>, count: number) {
  yield `{"reportFormat": "CTRF", "results": {"tool": {"name": "jest"}, "summary": {"tests": ${count}}, "tests": [`;
  let comma = '';
  for (const { suite, name, result } of cases) {
    const status = { pass: 'passed', fail: 'failed', skip: 'skipped' }[result];
    const message = result === 'fail' ? MESSAGE : undefined;
    yield `${comma}\n${JSON.stringify({ name, suite: [suite], status, duration: 5, message })}`;
    comma = ',';
  }
  yield '\n]}}\n';
}

export const RESULT_WRITERS = { mobly, instrumentation, ktap, qpa, ctrf } satisfies Record<string, Writer>;

/** A hundred lines a file, of which every other one is covered. */
export function* jacocoXml(lines: number): Iterable<string> {
  yield `<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report name="app"><sessioninfo id="host" start="${START}" dump="${START + 5}"/><package name="com/example">\n`;
  for (let at = 0; at < lines; at++) {
    if (at % 100 === 0) yield `<sourcefile name="File${at / 100}.kt">`;
    yield `<line nr="${(at % 100) + 1}" mi="1" ci="${(at % 2) * 3}" mb="0" cb="0"/>\n`;
    if (at % 100 === 99 || at === lines - 1) yield '</sourcefile>';
  }
  yield '</package></report>\n';
}

/** Fifty values a benchmark, each on a line of its own. */
export function* androidxJson(values: number): Iterable<string> {
  yield `{"context": {"build": {"fingerprint": "${FINGERPRINT}"}, "cpuLocked": true}, "benchmarks": [`;
  for (let at = 0; at < values; at += 50) {
    const runs = Array.from({ length: Math.min(50, values - at) }, (_, run) => 1000 + run);
    const benchmark = {
      name: `scroll${at / 50}`,
      className: 'com.example.ListBenchmark',
      metrics: { timeNs: { runs } },
    };
    yield (at > 0 ? ',' : '') + JSON.stringify(benchmark, null, 4);
  }
  yield ']}\n';
}
