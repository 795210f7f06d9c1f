export {
  appliesTo,
  failureMatcher,
  issueFinder,
  issuesByModule,
  type IssueFinder,
  type IssueMemory,
  noteOf,
  waiversFirst,
} from './coverage';
export { advanceIssue, type Issue, statusOf } from './issue';
export { type BuildChanges, fixesToCheck, memoryAfterReview, memoryBeforeReview } from './memory';
