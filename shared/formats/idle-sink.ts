import type { ReportSink, RunSink } from '../model/report';

const ignore = () => {};

/** Keeps nothing, for a reading that only asks something of a file. `watch` is what it wants to hear of each run. */
export function idleSink(watch: Partial<RunSink>): ReportSink {
  const run = { addCase: ignore, addProfilingPoint: ignore, addCoverage: ignore, addHalCoverage: ignore };
  return {
    openRun: () => ({ ...run, settleCoverage: ignore, close: ignore, ...watch }),
    addPlan: ignore,
    addManifest: ignore,
    warn: ignore,
    noteFiles: ignore,
    drain: async () => {},
  };
}
