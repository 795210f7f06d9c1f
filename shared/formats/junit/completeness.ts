// The signs, in each producer's words, that cases are missing from a file. Such a run must not look green.
import { isFailing, type CaseResult } from '../../model/cases';
import { quote } from '../../model/wording';
import { type ReadContext } from '../format';
import type { SharedRun } from '../shared-run';
import type { Attributes } from '../syntax/xml';

/** CTest counts a test that it could not start as failed, yet writes it as skipped, for one of these reasons. */
const COULD_NOT_START = new Set([
  'Unable to find executable',
  'Required Files Missing',
  'Fixture dependency failed',
  'Missing Configuration',
  'Failed to start',
]);
/** How the Android Gradle plugin begins a suite's `system-err` when the app or the device died. */
const BROKEN_OFF = /^\s*(Test run failed to complete|Instrumentation run failed)\b.{0,500}/;

export class Completeness {
  private caseCount = 0;
  private hasFailure = false;
  /** Why the run is incomplete if no case fails. */
  private unlistedFailure?: string;

  /** Signs of a failure so far, also those that leave their case a pass or a skip. Producers count them all. */
  private listed = 0;
  private readonly openSuites: { name: string; declared: number; listedBefore: number }[] = [];
  private readonly shared: SharedRun;

  constructor(
    private readonly fileName: string,
    { shared }: ReadContext,
  ) {
    this.shared = shared;
  }

  /** On `testsuites`, some producers count errors that belong to no test. */
  openSuite(isSuite: boolean, { name = '', failures, errors }: Attributes): void {
    const declared = (Number(failures) || 0) + ((isSuite && Number(errors)) || 0);
    this.openSuites.push({ name, declared, listedBefore: this.listed });
  }

  closeSuite(): void {
    const { name, declared, listedBefore } = this.openSuites.pop()!;
    if (declared <= 0 || this.listed > listedBefore) return;
    // The suites around it count the same failures.
    this.listed++;
    this.shared.noteUnlistedFailures(this.fileName, name, declared);
  }

  noteFailure(): void {
    this.listed++;
  }

  noteCase({ name, result, failedBefore, message = '' }: CaseResult): void {
    this.caseCount++;
    this.hasFailure ||= isFailing(result);
    if (failedBefore || isFailing(result)) this.listed++;
    if (result === 'skip' && COULD_NOT_START.has(message)) {
      this.listed++;
      this.shared.markIncomplete(`The case ${quote(name)} did not start: ${message}.`);
    }
  }

  /** Node writes no element for a test that fails after its subtests have passed, and counts it in a comment. */
  noteComment(text: string): void {
    if (/^ (fail|cancelled) [1-9]\d* $/.test(text)) this.unlistedFailure = 'A test failed outside its subtests.';
  }

  /** Of a package that does not compile, gotestsum leaves only this count on the root. */
  noteGoErrors(count: string | undefined): void {
    if (Number(count) > 0)
      this.unlistedFailure = 'Go reported errors outside its tests, as when a package does not compile.';
  }

  noteErrorLog(text: string): void {
    const reason = BROKEN_OFF.exec(text)?.[0];
    if (reason) this.shared.markIncomplete(reason.trim());
  }

  /** A suite that fails in its set-up has the failure as its own child. */
  noteSuiteFailure(suite: string, reason: string): void {
    this.shared.markIncomplete(
      `The suite ${suite.slice(0, 200)} failed outside its cases: ${reason.trim().slice(0, 500)}`,
    );
  }

  end(): void {
    if (this.unlistedFailure && !this.hasFailure) this.shared.markIncomplete(this.unlistedFailure);
    this.shared.noteCases(this.caseCount);
  }
}
