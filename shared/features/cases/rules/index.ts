export {
  addRun,
  asLabFault,
  decodeEvidence,
  type Evidence,
  isFailure,
  isOwnFailure,
  runIndexOf,
  unfinishedRun,
  isWholeBuild,
  type Attempt,
} from './build-evidence';
export { byStart, bySuiteAndStart, verdictOfEvidence, sumCounts, withoutSuperseded } from './fold-runs';
export { appendedCrashes, crashLineOf, javaCrashOf, nativeCrashOf } from './crashes';
export type { Cause } from './clusters';
