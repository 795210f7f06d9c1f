// Which known issues and waivers cover what is open.
import { matcherOf } from '../../../model/wildcard';
import { appliesTo, failureMatcher, waiversFirst, type Issue } from '../../issues/rules';
import type { Cell, OpenCell } from './findings';

/** Gives the issue to show beside a failure of the cell: a waiver, if it has one. */
export type Cover = (
  cell: Cell,
) => (failure: { name: string; message?: string; cluster?: string; suiteVersion?: string }) => Issue | undefined;

export function coverOf(issues: readonly Issue[]): Cover {
  const tests = waiversFirst(issues).map((issue) => ({
    issue,
    hasModule: matcherOf(issue.module),
    matches: failureMatcher(issue),
  }));
  return ({ module, subject }) => {
    const ofModule = tests.filter(({ hasModule }) => hasModule(module));
    return (failure) => {
      const failedOn = { ...subject, suiteVersion: failure.suiteVersion ?? subject.suiteVersion };
      return ofModule.find(({ issue, matches }) => matches(failure) && appliesTo(issue, module, failedOn))?.issue;
    };
  };
}

export function isUnfinished(cell: OpenCell, cover: Cover): boolean {
  if (!cell.unfinished) return false;
  const issueOf = cover(cell);
  // A filter that names no method leaves out a whole class.
  const isWaived = (name: string) => issueOf({ name })?.waiver ?? issueOf({ name: `${name}#*` })?.waiver;
  return !cell.unfinished.unless.some((leftOut) => leftOut.every(isWaived));
}
