// The lab's line and HAL coverage, with made-up sources to show it on.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Fields } from '../inputs/protobuf';
import { around, chance, digest } from './chance';
import { DAYS, MAIN, type Job } from './schedule';

const PROJECT = 'platform/hardware/interfaces';

interface Hal {
  module: string;
  name: string;
  version: [major: number, minor: number];
  /** The methods of each class. The first class implements the interface. */
  classes: Record<string, string>;
  untested: RegExp;
  /** What the main branch stopped reaching, and how many days ago. */
  fall?: { age: number; methods: RegExp };
}

const HALS: Hal[] = [
  {
    module: 'VtsHalSensorsV2_0Target',
    name: 'sensors',
    version: [2, 0],
    classes: {
      Sensors:
        'getSensorsList setOperationMode activate initialize batch flush injectSensorData registerDirectChannel unregisterDirectChannel configDirectReport',
      'multihal/HalProxy': 'loadSubHals postEvents handleWakelocks startThreads stopThreads debug',
      'multihal/ScopedWakelock': 'acquire release',
      'direct/DirectChannel': 'mapDirectMemory writeDirectEvent closeDirectChannel',
    },
    untested: /debug|setOperationMode/,
    fall: { age: 1, methods: /Direct/ },
  },
  {
    module: 'VtsHalVibratorV1_3Target',
    name: 'vibrator',
    version: [1, 3],
    classes: {
      Vibrator: 'on off perform supportsAmplitudeControl setAmplitude supportsExternalControl setExternalControl',
      'effects/Waveform': 'load scale play',
    },
    untested: /supportsExternalControl|scale/,
  },
  {
    module: 'VtsHalLightV2_0Target',
    name: 'light',
    version: [2, 0],
    classes: { Light: 'setLight getSupportedTypes' },
    untested: /^$/,
  },
];

/** When a line runs: never, being no code; on every call; or on one of two paths that only some tests take. */
type Reach = 'none' | 'call' | 'invalid' | 'failure';

function linesOf(file: string, method: string): [Reach, string][] {
  const capitalized = method.charAt(0).toUpperCase() + method.slice(1);
  return [
    ['call', `Return<Result> ${file.split('/').at(-1)}::${method}(const Request& request) {`],
    ['call', '    std::lock_guard<std::mutex> lock(mLock);'],
    ['call', '    if (!isValid(request)) {'],
    ['invalid', '        return Result::BAD_VALUE;'],
    ['none', '    }'],
    ['call', `    const status_t status = mDevice->do${capitalized}(request);`],
    ['call', '    if (status != OK) {'],
    ['failure', `        ALOGE("${method} failed: %s", strerror(-status));`],
    ['failure', '        return Result::INVALID_OPERATION;'],
    ['none', '    }'],
    ['call', '    return Result::OK;'],
    ['none', '}'],
    ['none', ''],
  ];
}

function filesOf({ name, version, classes }: Hal) {
  return Object.entries(classes).map(([file, methods]) => ({
    path: `${name}/${version.join('.')}/default/${file}.cpp`,
    lines: methods
      .split(' ')
      .flatMap((method) => linesOf(file, method).map(([reach, text]) => ({ method, reach, text }))),
  }));
}

export function writeSources(checkout: string): void {
  for (const { path, lines } of HALS.flatMap(filesOf)) {
    const file = join(checkout, PROJECT, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, lines.map(({ text }) => text).join('\n'));
  }
}

function isCalled({ untested, fall }: Hal, method: string, { age, branch }: Job): boolean {
  return !untested.test(method) && !(fall && branch === MAIN && age <= fall.age && fall.methods.test(method));
}

/** Tests of the error paths are added as the month goes on, so coverage creeps up. */
function countOf(hal: Hal, method: string, reach: Reach, job: Job): number {
  if (reach === 'none') return -1;
  if (!isCalled(hal, method, job)) return 0;
  if (reach === 'call') return around(60, 0.95, method);
  return chance(method, reach) < 0.65 - (0.4 * job.age) / DAYS ? around(3, 0.7, method, reach) : 0;
}

/** A module's `CoverageReportMessage`s. */
export function lineCoverageOf(module: string, job: Job): Fields[] {
  return HALS.filter((hal) => hal.module === module).flatMap((hal) =>
    filesOf(hal).map(({ path, lines }) => ({
      11: path,
      12: PROJECT,
      13: digest(job.build),
      23: lines.map(({ method, reach }) => countOf(hal, method, reach, job)),
    })),
  );
}

/** A module's `ApiCoverageReportMessage`s. */
export function halCoverageOf(module: string, job: Job): Fields[] {
  return HALS.filter((hal) => hal.module === module).map((hal) => {
    const [implementation, methods] = Object.entries(hal.classes)[0]!;
    return {
      1: { 1: `android.hardware.${hal.name}`, 2: hal.version[0], 3: hal.version[1], 4: `I${implementation}` },
      11: methods.split(' '),
      12: methods.split(' ').filter((method) => isCalled(hal, method, job)),
    };
  });
}
