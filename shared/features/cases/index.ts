export { applyCaseLimits } from './limits';
export {
  addRun,
  CLEAN_PASS,
  ranClean,
  isWholeBuild,
  unfinishedRun,
  isFailure,
  runIndexOf,
} from './rules/build-evidence';
export { verdictOfEvidence, byStart, countVerdicts } from './rules/fold-runs';
export { startOfMessage } from './rules/messages';
export { appendedCrashes, crashLineOf, withCrash } from './rules/crashes';
export { saysDeviceLost, saysLabFault, maskReason, linesOfCause } from './rules/reasons';
export { clusterIdOf, isVague, reasonOf, siteOf } from './rules/clusters';
export { readClusters, readSites } from './store/clusters';
export { CaseSorter } from './sorting';
export { messagesAt, codesAt, placesOfCase, allCodes } from './store/across-runs';
export { Alignment } from './store/alignment';
export { MESSAGES, type CaseDetails, DURATIONS, TRACES, type CaseColumns } from './store/columns';
export { findCases } from './store/find';
export { evidenceOf } from './store/fold';
export { nameList, positionsOf, rangesOf, readNameBlocks } from './store/name-list';
export { nameCrashes } from './store/name-crashes';
export { newSorter, packResults } from './store/pack';
export { RunCases } from './store/run-cases';
export { uniteNames } from './store/unite-names';
