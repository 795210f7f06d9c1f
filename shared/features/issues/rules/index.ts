export { appliesTo, issueFinder, type IssueFinder, type IssueMemory, noteOf } from './coverage';
export { advanceIssue, type Issue, statusOf } from './issue';
export { type BuildChanges, fixesToCheck, memoryAfterReview, memoryBeforeReview } from './memory';
