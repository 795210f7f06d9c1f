import { readUpload } from '../../shared/formats';

export function sourceOf(content, pieceBytes = 65536) {
  const bytes = Buffer.from(content);
  return {
    size: bytes.length,
    async *read({ start, end } = { start: 0, end: bytes.length }) {
      for (let at = start; at < end; at += pieceBytes) yield bytes.subarray(at, Math.min(at + pieceBytes, end));
    },
  };
}

/** A sink that keeps all it is given. */
export function recorder() {
  const report = { runs: [], plans: [], warnings: [] };
  const sink = {
    openRun() {
      const run = { cases: [], points: [], coverage: [], hals: [] };
      let settled = 0;
      return {
        addCase: (result) => run.cases.push(result),
        addProfilingPoint: (point) => run.points.push(point),
        addCoverage: (record) => run.coverage.push(record),
        settleCoverage: (isKept) => (settled = run.coverage.length = isKept ? run.coverage.length : settled),
        addHalCoverage: (hal) => run.hals.push(hal),
        close: (header) => report.runs.push({ ...header, ...run }),
      };
    },
    addPlan: (plan) => report.plans.push(plan),
    warn: (message) => report.warnings.push(message),
    noteFiles() {},
    addManifest() {},
    drain: async () => {},
  };
  return { report, sink };
}

/** What the readers make of `content`. Options other than these three are upload parameters. */
export async function read(content, { kind = 'file', fileName = 'results.xml', pieceBytes, ...parameters } = {}) {
  const { report, sink } = recorder();
  await readUpload(sourceOf(content, pieceBytes), { kind, fileName, parameters }, sink);
  return report;
}

export async function readRun(content, options) {
  const { runs } = await read(content, options);
  expect(runs).toHaveLength(1);
  return runs[0];
}

export const resultsOf = (run) => run.cases.map(({ name, result }) => `${name} ${result}`);
