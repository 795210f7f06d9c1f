import { DEFAULTS, type InputOptions, mix, modulesOf } from './cases';
import { encodeMessage, type Fields } from './protobuf';

const RESULT_NUMBERS = { pass: 1, fail: 2, skip: 3 };
const UNLABELED_VECTOR = 3;

export interface HostReportOptions extends InputOptions {
  /** In place of the generated name of the first module. */
  module?: string;
  token?: string;
  /** Source files of 200 lines each, in every module. */
  coverageFiles?: number;
  /** Profiling points in every module. The first has `pointValues` values, and the others 20. */
  points?: number;
  pointValues?: number;
  /** HAL interfaces of 20 methods each, in every module. */
  hals?: number;
  /** Adds the report of a plan of this name, which has every module. */
  plan?: string;
}

function pointsOf({ points = 0, pointValues = 20, seed = 1 }: HostReportOptions): Fields[] {
  return Array.from({ length: points }, (_, point) => ({
    1: `latency${point}`,
    2: UNLABELED_VECTOR,
    22: Array.from({ length: point === 0 ? pointValues : 20 }, (_, at) => 90_000 + (mix(seed + point, at) % 20_000)),
  }));
}

function halsOf({ hals = 0 }: HostReportOptions): Fields[] {
  const methods = Array.from({ length: 20 }, (_, at) => `method${at}`);
  return Array.from({ length: hals }, (_, hal) => ({
    1: { 1: `android.hardware.generated${hal}`, 2: 1, 3: 0, 4: 'IGenerated' },
    11: methods,
    12: methods.slice(hal % 5),
  }));
}

/** The body that a VTS host posts to `/api/datastore`. It is built whole, as a host builds it. */
export function hostReportBody(options: HostReportOptions): string {
  const { build = DEFAULTS.build, start = DEFAULTS.start, abi = DEFAULTS.abi, coverageFiles = 0, seed = 1 } = options;
  const { product = DEFAULTS.product } = options;
  const coverage = Array.from({ length: coverageFiles }, (_, file) => {
    const counts = Array.from({ length: 200 }, (_, line) => ((line * 7 + file + seed) % 5) - 1);
    const [executable, covered] = [0, 1].map((least) => counts.filter((count) => count >= least).length);
    return {
      11: `src/file${file}.cpp`,
      12: 'platform/generated',
      13: 'f'.repeat(40),
      23: counts,
      101: executable,
      102: covered,
    };
  });
  const reports = Array.from(modulesOf({ ...options, traceFrames: 0 }), ({ name, cases }, index) => ({
    2: (index === 0 && options.module) || name,
    4: { 2: product, 11: `aosp_${product}-userdebug`, 12: build, 22: 'git_main', 51: abi, 101: 'BENCH0001' },
    5: { 1: '8000001' },
    7: { 1: 'bench-host' },
    11: Array.from(cases, ({ className, method, result }) => ({
      1: `${className}.${method}`,
      11: RESULT_NUMBERS[result],
    })),
    21: pointsOf(options),
    101: start * 1000,
    102: (start + 60_000) * 1000,
    103: coverage,
    104: halsOf(options),
  }));
  const plan = options.plan && {
    11: reports.map((each) => each[2]),
    12: reports.map(() => start * 1000),
    21: options.plan,
  };
  return encodeMessage({ 1: options.token ?? 'bench-token', 2: reports, 3: plan }).toString('base64');
}
