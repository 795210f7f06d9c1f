// The uploads of a lab that tests a build a day on four devices.
import { buildOf, DAY_MS } from './cases';
import { hostReportBody } from './host-report';
import { tradefedXml } from './xml';

export const PRODUCTS = ['heron', 'crane', 'egret', 'stork'];

export interface LabShape {
  days: number;
  /** With a run on each day and device. All but one are CTS modules, and that one has measurements. */
  modules: number;
  /** In each of those runs. */
  cases: number;
  /** The cases of one more module, in a plan of its own that ran on the last days. Measurements grow with it. */
  largeCases?: number;
}

/** The modules that stand for the daily runs, and for the large ones. */
export const DAILY = { module: 'CtsGenerated0TestCases', measured: 'VtsMeasured' };
export const LARGE = { module: 'CtsLarge0TestCases', measured: 'VtsLargeMeasured' };
export const LARGE_DAYS = 3;
export const LARGE_PLAN_MODULES = 400;

/** Labs of any length have the same results in their last days, so that only their histories differ. */
export function* uploadsOfDay({ days, modules, cases, largeCases }: LabShape, age: number, endMs: number) {
  const build = { build: buildOf(-age).build, start: endMs - age * DAY_MS - days };
  for (const [at, product] of PRODUCTS.entries()) {
    const run = { ...build, product, seed: age * PRODUCTS.length + at, failureShare: 0.02, traceFrames: 10 };
    const measurements = { points: 3, coverageFiles: 5, hals: 2 };
    yield {
      file: Buffer.concat([...tradefedXml({ ...run, cases: cases * (modules - 1), modules: modules - 1 })]),
      report: Buffer.from(hostReportBody({ ...run, ...measurements, cases, module: DAILY.measured, plan: 'vts' })),
    };
  }
  if (!largeCases || age >= LARGE_DAYS) return;
  const run = { ...build, product: 'ibis', seed: age, family: 'Large' };
  const plan = { modules: LARGE_PLAN_MODULES, cases: largeCases + 20 * LARGE_PLAN_MODULES, largestModule: largeCases };
  const measurements = { points: largeCases / 200, pointValues: largeCases, coverageFiles: largeCases / 50, hals: 200 };
  yield {
    file: Buffer.concat([...tradefedXml({ ...run, ...plan, changingNames: 0.001, shuffled: true })]),
    report: Buffer.from(hostReportBody({ ...run, ...measurements, cases, module: LARGE.measured, plan: 'vts-large' })),
  };
}
