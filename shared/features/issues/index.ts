export { knownIssueRoutes } from './routes';
export * from './rules';
export { applyIssueEvent, getIssue, listActiveIssues, listWaiverChanges, maskKnownIssues } from './store';
