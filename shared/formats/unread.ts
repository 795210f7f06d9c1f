// Results in formats that have no reader. One that is passed over in silence could hide the only failure of a run.
import type { Head } from './format';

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
];

/** The name of the format, if the file holds results. */
export function unreadFormatOf({ root, text }: Head): string | undefined {
  if (root) return BY_ROOT.find(([, rootName, content]) => rootName.test(root) && content.test(text))?.[0];
  if (!/^\s*(\[\s*)?\{/.test(text)) return undefined;
  const hasKey = (key: string) => new RegExp(`"${key}"\\s*:`).test(text);
  const name = BY_JSON_KEYS.find(([, ...keys]) => keys.every(hasKey))?.[0];
  return name && `${name} JSON`;
}
