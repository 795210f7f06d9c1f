export {
  appliesTo,
  failureMatcher,
  issueFinder,
  type IssueFinder,
  type IssueMemory,
  noteOf,
  waiversFirst,
} from './coverage';
export { advanceIssue, type Issue, statusOf } from './issue';
export { type BuildChanges, fixesToCheck, memoryAfterReview, memoryBeforeReview } from './memory';
