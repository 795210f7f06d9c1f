// Results in formats that have no reader. One that is passed over in silence could hide the only failure of a run.
import type { Head } from './format';
import { HEAD_BYTES } from './input/bytes';
import { FORMATS } from './registry';

const RESULTS_NAME = /(junit|ctrf|result|report|test)[^/]*$/i;
const COVERAGE_NAME = /(coverage|cobertura|jacoco)[^/]*$/i;

const BY_NAME: [name: string, fileName: RegExp][] = [
  ["the xTS console's protobuf", /test_result\.pb$/],
  ["the Android Gradle plugin's protobuf", /test-result\.pb$/],
];

const BY_ROOT: [name: string, root: RegExp, content: RegExp][] = [
  ['TRX', /^TestRun$/, /TeamTest|<UnitTestResult\b/],
  ['CppUnit', /^TestRun$/, /<FailedTests\b/],
  ['NUnit', /^test-(run|results)$/, /<test-(suite|case)\b|\stotal=/],
  ['xUnit.net', /^assembl(y|ies)$/, /\s(failed|test-framework)=/],
  ['TestNG', /^testng-results$/, /./],
  ['CTest', /^Site$/, /<Testing>/],
  ['Boost.Test', /^Test(Log|Result)$/, /<TestSuite\b/],
  ['Catch2 or doctest', /^(Catch|Catch2TestRun|doctest)$/, /./],
  ['Qt Test', /^TestCase$/, /<TestFunction\b/],
  ['CUnit', /^CUNIT_TEST_RUN_REPORT$/, /./],
  ['Robot Framework', /^robot$/, /<suite\b/],
  ['Open Test Reporting', /(^|:)(events|execution)$/, /opentest4j/],
  ['SonarQube', /^(testExecutions|unitTest)$/, /<testCase\b/],
  ['JUnit cases under another root', /./, /<(\w+:)?testcase\s/],
];

/** A file must have all the keys. */
const BY_JSON_KEYS: [name: string, ...keys: string[]][] = [
  ['LTP', 'results', 'test_fqn'],
  ['go test', 'Action', 'Package'],
  ['Jest', 'numFailedTests', 'numTotalTests'],
  ['Mocha', 'stats', 'passes', 'failures'],
  ['Playwright', 'config', 'suites', 'specs'],
  ['pytest', 'exitcode', 'summary', 'root'],
  ['RSpec', 'examples', 'full_description', 'status'],
  ['Cucumber', 'elements', 'steps', 'result'],
  ['Allure', 'uuid', 'historyId', 'status'],
  ['Chromium', 'tests', 'expected', 'actual'],
  // Their readers take only a file that shows its format in its head.
  ['late or unusual CTRF', 'results', 'tests', 'status', 'duration'],
  ['late or unusual GoogleTest', 'testsuites', 'testsuite'],
];
const JSON_KEY = new RegExp(`"(${BY_JSON_KEYS.flatMap(([, ...keys]) => keys).join('|')})"\\s*:`, 'g');

const BY_TEXT: [name: string, ...marks: RegExp[]][] = [
  ['the output of am instrument without -r, or of JUnit', /FAILURES!!!/, /Tests run: \d+, {2}Failures: [1-9]/],
  [
    'the output of am instrument inside other text',
    /INSTRUMENTATION_STATUS: class=\w/,
    /INSTRUMENTATION_STATUS_CODE: -?\d/,
  ],
];

/** Gathers what shows the format of a file. Results can follow any amount of settings or log, so it takes all the text. */
export class Signs {
  private readonly isJson: boolean;
  private readonly found = new Set<string | RegExp>();

  constructor(
    private readonly fileName: string,
    private readonly head: Head,
  ) {
    this.isJson = /^\s*(\[\s*)?\{/.test(head.text);
  }

  /** No sign is longer than a line. */
  note(printed: string): void {
    if (this.isJson) for (const [, key] of printed.matchAll(JSON_KEY)) this.found.add(key!);
    for (const [, ...marks] of BY_TEXT) for (const mark of marks) if (mark.test(printed)) this.found.add(mark);
  }

  /** The name of the format, if the file holds results. */
  get unreadFormat(): string | undefined {
    const { root, text } = this.head;
    if (root) return BY_ROOT.find(([, rootName, content]) => rootName.test(root) && content.test(text))?.[0];
    const isShown = ([, ...signs]: (string | RegExp)[]) => signs.every((sign) => this.found.has(sign));
    const json = BY_JSON_KEYS.find(isShown)?.[0];
    return json ? `${json} JSON` : (BY_TEXT.find(isShown) ?? BY_NAME.find(([, name]) => name.test(this.fileName)))?.[0];
  }
}

/** A sentence, if a file of no known format may have been results that were damaged, or are hidden by other text. */
export function whyDoubtful(name: string, { root, text }: Head): string | undefined {
  const extension = /\.(xml|json)(\.[gx]z)?$/i.exec(name)?.[1]!.toLowerCase();
  if (root || !extension || COVERAGE_NAME.test(name)) return undefined;
  const isLong = Buffer.byteLength(text) >= HEAD_BYTES - 3;
  // A crash can leave a file of zeros.
  if (/^[\s\0]*$/.test(text)) return RESULTS_NAME.test(name) ? 'The file is empty.' : undefined;
  if (extension === 'xml' ? isLong && !text.includes('\0') : hasResultsAfterLog(text))
    return 'Its results come after other text. Remove that.';
  const isCutOff = extension === 'xml' ? /^\s*</.test(text) : !isLong && isOpenJson(text);
  return isCutOff ? 'It is cut off before it shows its format.' : undefined;
}

function hasResultsAfterLog(text: string): boolean {
  const json = { text: text.slice(Math.max(text.search(/^\{/m), 0)) };
  return FORMATS.some((format) => format.recognizes(json));
}

function isOpenJson(text: string): boolean {
  const outsideStrings = text.replace(/"(?:[^"\\]|\\[^])*"?/g, '');
  return /^\s*[[{]/.test(text) && outsideStrings.split(/[[{]/).length > outsideStrings.split(/[\]}]/).length;
}
