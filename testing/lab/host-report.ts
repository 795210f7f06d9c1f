// What the lab's VTS hosts post. The field numbers are those of AOSP's VtsReportMessage.proto.
import { encodeMessage, type Fields } from '../inputs/protobuf';
import { halCoverageOf, lineCoverageOf } from './coverage';
import { outcomesOf } from './faults';
import type { LabModule } from './modules';
import { profilingOf } from './profiling';
import { MINUTE_MS, type Job } from './schedule';

const RESULT_NUMBERS = { pass: 1, flaky: 1, fail: 2, skip: 3 };
const MODULE_MS = 3 * MINUTE_MS;
/** After the device's other plans. */
const DELAY_MS = 140 * MINUTE_MS;

/** The reports of the modules, and of the plan that they make up. */
export function hostReport(modules: LabModule[], job: Job): string {
  const starts = modules.map((_, at) => (job.startMs + DELAY_MS + at * MODULE_MS) * 1000);
  const plan = { 11: modules.map(({ name }) => name), 12: starts, 21: 'vts-profiling' };
  const reports = modules.map((module, at) => moduleReport(module, job, starts[at]!));
  return encodeMessage({ 2: reports, 3: plan }).toString('base64');
}

function moduleReport({ name, cases }: LabModule, job: Job, start: number): Fields {
  const outcomeOf = outcomesOf(name, job);
  const isInstrumented = job.product === 'heron';
  return {
    2: name,
    4: { 2: job.product, 11: `${job.product}-userdebug`, 12: job.build, 22: job.branch, 51: job.abi, 101: job.serial },
    5: { 1: job.testBuild },
    7: { 1: job.host },
    11: cases.map((each) => ({ 1: `${each.className}.${each.method}`, 11: RESULT_NUMBERS[outcomeOf(each).result] })),
    21: profilingOf(name, job),
    101: start,
    102: start + 0.9 * MODULE_MS * 1000,
    103: isInstrumented ? lineCoverageOf(name, job) : [],
    104: halCoverageOf(name, job),
  };
}
