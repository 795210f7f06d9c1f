export {
  appliesTo,
  failureMatcher,
  issueFinder,
  issuesByModule,
  type IssueFinder,
  type IssueMemory,
  matcherOf,
  noteOf,
  waiversFirst,
} from './coverage';
export { advanceIssue, fieldsOf, type Issue, type IssueEvent, statusOf } from './issue';
export { type BuildChanges, fixesToCheck, memoryAfterReview, memoryBeforeReview } from './memory';
