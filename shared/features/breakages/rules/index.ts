export { isBrokenAfter } from './case-record';
export type { BriefBreakage } from './module-state';
