// The signs, in each producer's words, that cases are missing from a file. Such a run must not look green.
import { isFailing, type CaseResult } from '../../model/cases';
import { quote } from '../../model/wording';
import { type ReadContext } from '../format';
import type { SharedRun } from '../shared-run';
import type { Attributes } from '../syntax/xml';
import { TestCount } from './test-count';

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
  private hasUnlistedFailures = false;
  private commentCountsFailures = false;

  /** Signs of a failure so far, also those that leave their case a pass or a skip. Producers count them all. */
  private listed = 0;
  private readonly openSuites: { name: string; declared: number; listedBefore: number }[] = [];
  private readonly testCount = new TestCount();
  private readonly shared: SharedRun;

  constructor(
    private readonly fileName: string,
    { shared }: ReadContext,
  ) {
    this.shared = shared;
  }

  /** The root's `errors` count too: gotestsum leaves nothing else of a package that does not compile. */
  openSuite(attributes: Attributes): void {
    const { name = '', failures, errors } = attributes;
    const declared = (Number(failures) || 0) + (Number(errors) || 0);
    this.testCount.openSuite(attributes);
    this.openSuites.push({ name, declared, listedBefore: this.listed });
  }

  closeSuite(): void {
    this.testCount.closeSuite();
    const { name, declared, listedBefore } = this.openSuites.pop()!;
    if (declared <= 0 || this.listed > listedBefore) return;
    // The suites around it count the same failures.
    this.listed++;
    this.hasUnlistedFailures = true;
    this.shared.noteUnlistedFailures(this.fileName, name, declared);
  }

  /** `element` is one of `REASONS`, other than a skip. */
  noteFailure(element: string): void {
    if (element !== 'failure' && element !== 'error') this.testCount.noteTest(false);
    this.listed++;
  }

  noteCase({ name, result, failedBefore, message = '' }: CaseResult): void {
    this.caseCount++;
    this.testCount.noteTest(result === 'skip');
    this.hasFailure ||= isFailing(result);
    if (failedBefore || isFailing(result)) this.listed++;
    if (result === 'skip' && COULD_NOT_START.has(message)) {
      this.listed++;
      this.shared.markIncomplete(`The case ${quote(name)} did not start: ${message}.`);
    }
  }

  /** Node writes no element for a test that fails after its subtests have passed, and counts it in a comment. */
  noteComment(text: string): void {
    this.commentCountsFailures ||= /^ (fail|cancelled) [1-9]\d* $/.test(text);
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
    if (this.commentCountsFailures && !this.hasFailure)
      this.shared.markIncomplete('A test failed outside its subtests.');
    if (!this.hasUnlistedFailures) this.shared.noteUnlistedTests(this.fileName, this.testCount.unlisted);
    this.shared.noteCases(this.caseCount);
  }
}
