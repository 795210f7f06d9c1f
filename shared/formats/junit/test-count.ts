// Holds the `tests` that a file's suites declare against what they list, allowing for how producers count.
import type { Attributes } from '../syntax/xml';
import { countsMoreThanCases } from './producers';

interface Tally {
  tests: number;
  skips: number;
}

interface OpenSuite {
  declared: Tally;
  listedBefore: Tally;
  /** What the suites in it declare and do not list. */
  unlistedWithin: Tally;
  /** It, or a suite in it, counts something other than cases. */
  isUncountable: boolean;
}

export class TestCount {
  /** In the documents that have ended. */
  unlisted = 0;
  private readonly listed: Tally = { tests: 0, skips: 0 };
  private readonly openSuites: OpenSuite[] = [];

  openSuite(attributes: Attributes): void {
    const { tests, skipped, skips, disabled, ignored } = attributes;
    this.openSuites.push({
      declared: { tests: countOf(tests), skips: countOf(skipped ?? skips) + countOf(disabled) + countOf(ignored) },
      listedBefore: { ...this.listed },
      unlistedWithin: { tests: 0, skips: 0 },
      isUncountable: countsMoreThanCases(attributes),
    });
  }

  /** Skips are set off only at the root, since Mocha counts those that it leaves out nowhere else. */
  closeSuite(): void {
    const { declared, listedBefore, unlistedWithin, isUncountable } = this.openSuites.pop()!;
    const unlisted = (key: keyof Tally) =>
      Math.max(isUncountable ? 0 : declared[key] - (this.listed[key] - listedBefore[key]), unlistedWithin[key]);
    const outer = this.openSuites.at(-1);
    if (outer) {
      outer.unlistedWithin.tests += unlisted('tests');
      outer.unlistedWithin.skips += unlisted('skips');
      outer.isUncountable ||= isUncountable;
    } else this.unlisted += Math.max(unlisted('tests') - unlisted('skips'), 0);
  }

  /** A case, or a further attempt at one, which Surefire counts as a test. */
  noteTest(isSkip: boolean): void {
    this.listed.tests++;
    if (isSkip) this.listed.skips++;
  }
}

const countOf = (text: string | undefined) => Number(text) || 0;
