import { DEFAULTS, type InputOptions, modulesOf } from './cases';

const PIECE_CHARACTERS = 64 * 1024;

export function escape(text = ''): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function* inPieces(lines: Iterable<string>, ending = '\n'): Iterable<Buffer> {
  let piece = '';
  for (const line of lines) {
    piece += line + ending;
    if (piece.length < PIECE_CHARACTERS) continue;
    yield Buffer.from(piece);
    piece = '';
  }
  yield Buffer.from(piece);
}

/** A `test_result.xml` as the suite formatter writes it. */
export function tradefedXml(options: InputOptions): Iterable<Buffer> {
  return inPieces(tradefedLines(options));
}

/** One JUnit file, with a suite for each class. */
export function junitXml(options: InputOptions): Iterable<Buffer> {
  return inPieces(junitLines(options));
}

function* tradefedLines(options: InputOptions): Iterable<string> {
  const { build = DEFAULTS.build, start = DEFAULTS.start, abi = DEFAULTS.abi, modules = 1 } = options;
  const { product = DEFAULTS.product } = options;
  yield `<?xml version='1.0' encoding='UTF-8' standalone='no' ?>`;
  yield `<Result start="${start}" end="${start + 3_600_000}" suite_name="CTS" suite_version="14_r1" suite_plan="cts" suite_build_number="8000001" report_version="5.0" command_line_args="cts" devices="BENCH0001" host_name="bench-host">`;
  yield `  <Build build_fingerprint="example/${product}/${product}:14/UP1A.231005.007/${build}:userdebug/dev-keys" />`;
  yield `  <Summary modules_done="${modules}" modules_total="${modules}" />`;
  for (const { name, size, cases } of modulesOf(options)) {
    yield `  <Module name="${name}" abi="${abi}" runtime="60000" done="true" total_tests="${size}">`;
    let openClass: string | undefined;
    for (const { className, method, result, message, trace } of cases) {
      if (className !== openClass) yield `${openClass ? '    </TestCase>\n' : ''}    <TestCase name="${className}">`;
      openClass = className;
      if (result === 'pass') yield `      <Test result="pass" name="${method}" />`;
      else if (result === 'skip') yield `      <Test result="IGNORED" name="${method}" skipped="true" />`;
      else {
        yield `      <Test result="fail" name="${method}">\n        <Failure message="${escape(escape(message))}">`;
        yield `          <StackTrace>${escape(escape(trace))}</StackTrace>\n        </Failure>\n      </Test>`;
      }
    }
    yield `${openClass ? '    </TestCase>\n' : ''}  </Module>`;
  }
  yield '</Result>';
}

function* junitLines(options: InputOptions): Iterable<string> {
  const timestamp = new Date(options.start ?? DEFAULTS.start).toISOString();
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>';
  let openClass: string | undefined;
  for (const { cases } of modulesOf(options)) {
    for (const { className, method, result, durationMs, message, trace } of cases) {
      if (className !== openClass) {
        yield `${openClass ? '  </testsuite>\n' : ''}  <testsuite name="${className}" timestamp="${timestamp}" hostname="bench-host">`;
      }
      openClass = className;
      const start = `    <testcase classname="${className}" name="${method}" time="${durationMs / 1000}"`;
      if (result === 'pass') yield `${start}/>`;
      else if (result === 'skip') yield `${start}><skipped/></testcase>`;
      else yield `${start}><failure message="${escape(message)}">${escape(trace)}</failure></testcase>`;
    }
  }
  yield `${openClass ? '  </testsuite>\n' : ''}</testsuites>`;
}
