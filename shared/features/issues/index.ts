export { knownIssueRoutes } from './routes';
export * from './rules';
export { applyIssueEvent, getIssue, listActiveIssues, listWaiverChanges } from './store';
