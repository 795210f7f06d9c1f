export { knownIssueRoutes } from './routes';
export { statusOf, type Issue, type IssueFinder, appliesTo, issueFinder, noteOf } from './rules/coverage';
export { reopenIssue, listActiveIssues, getIssue, changeIssue } from './store/known-issue';
