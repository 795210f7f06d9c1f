// JUnit XML does not name the tool that wrote it, yet what a repeated name means depends on the tool.
import type { CaseResult } from '../../model/cases';
import type { Attributes } from '../syntax/xml';

/** What a second case of one name is. */
export type Repeats = NonNullable<CaseResult['repeats']> | 'retries';

const JAVASCRIPT_RUNNER = /^(jest|vitest|mocha) tests$|\.[cm]?[jt]sx?$/i;
/** Firebase Test Lab and Flank name a merged suite after its device, and repeat it for each attempt. */
const TEST_LAB_DEVICE = /-\d+-[a-z]{2,3}(_\w+)?-(portrait|landscape)$/;

/** Undefined if the element does not show its producer. */
export function repeatsInSuite(attributes: Attributes): Repeats | undefined {
  const { name = '', file = '', hostname, disabled, doctest_version } = attributes;
  const isJasmine = hostname === 'localhost' && disabled !== undefined;
  const isJavaScript = isJasmine || JAVASCRIPT_RUNNER.test(name) || JAVASCRIPT_RUNNER.test(file);
  if (isJavaScript || name === 'Cucumber' || doctest_version !== undefined) return 'distinct';
  return name === 'pytest' || name === 'pytest tests' || TEST_LAB_DEVICE.test(name) ? 'retries' : undefined;
}

/** In `tests`, Catch2 and doctest count assertions, and pytest counts subtests that have no element. */
export function countsMoreThanCases({ name, hostname, doctest_version }: Attributes): boolean {
  return hostname === 'tbd' || doctest_version !== undefined || name === 'pytest';
}

/** Whether behave or jest wrote the case. Unless it is told otherwise, jest-junit repeats the name as the class. */
export function isTitledFreely({ classname, name = '', status }: Attributes): boolean {
  return status === 'passed' || status === 'failed' || (classname === name && name.includes(' '));
}

/** Node's runner writes a bare `testsuites`, and gives each group these counts and a host. */
export function isNodeGroup(root: Attributes, { disabled, skipped, hostname }: Attributes): boolean {
  return disabled !== undefined && skipped !== undefined && hostname !== undefined && Object.keys(root).length === 0;
}
