/** What to generate. The same options always give the same bytes. */
export interface InputOptions {
  /** In all modules together. */
  cases: number;
  /** Default 1. For JUnit these are top-level groups of one module. */
  modules?: number;
  /** Cases in the first module; the others share the rest. Default: an even share. */
  largestModule?: number;
  /** Decides which cases fail, and their order if shuffled. Names do not depend on it. Default 1. */
  seed?: number;
  /** From 0 to 1. Default 0.02. */
  failureShare?: number;
  skipShare?: number;
  /** Frames in each failure's trace. Default 25. */
  traceFrames?: number;
  /** Characters in a method name, at least. Default 24. */
  nameLength?: number;
  /** Lists each module's cases in a scattered order. */
  shuffled?: boolean;
  /** The share of cases whose name differs from seed to seed. Default 0. */
  changingNames?: number;
  /** The device's build ID. */
  build?: string;
  /** Milliseconds since the epoch. */
  start?: number;
  abi?: string;
  product?: string;
  /** A word in the name of each module and case. Default `Generated`. */
  family?: string;
}

export interface GeneratedCase {
  className: string;
  method: string;
  result: 'pass' | 'fail' | 'skip';
  durationMs: number;
  message?: string;
  trace?: string;
}

export const DEFAULTS = {
  build: '9000001',
  start: Date.UTC(2026, 0, 5, 8),
  abi: 'arm64-v8a',
  product: 'heron',
  family: 'Generated',
};

export const DAY_MS = 24 * 3600_000;

/** The options that tell one daily build from the next. */
export function buildOf(day: number, firstStart = DEFAULTS.start) {
  return { seed: day, build: String(Number(DEFAULTS.build) + day), start: firstStart + day * DAY_MS };
}

const CASES_IN_CLASS = 100;
/** Larger than any module, so stepping by it visits every case once. */
const PRIME_STRIDE = 15_485_863;
const WORDS = [
  'Buffer',
  'Surface',
  'Codec',
  'Sensor',
  'Layout',
  'Texture',
  'Stream',
  'Window',
  'Focus',
  'Format',
  'Query',
  'Render',
];
const MESSAGES = [
  (n: number) => `java.lang.AssertionError: expected:<${n % 97}> but was:<${n % 89}>`,
  (n: number) => `java.lang.NullPointerException: Attempt to read a field of a null object at slot ${n % 13}`,
  (n: number) => `java.util.concurrent.TimeoutException: No frame after ${1000 + (n % 9000)} ms`,
  (n: number) => `android.os.DeadObjectException: Transaction failed on binder 0x${n.toString(16)}`,
  (n: number) => `java.io.FileNotFoundException: /data/local/tmp/run-${n % 5000}/input.bin`,
];

/** A well-mixed 32-bit number. Having no state, it gives a case the same fate in any order. */
export function mix(a: number, b: number): number {
  let value = Math.imul(a, 0x9e3779b1) ^ Math.imul(b + 1, 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  value = Math.imul(value ^ (value >>> 15), 0x846ca68b);
  return (value ^ (value >>> 16)) >>> 0;
}

export function* modulesOf(
  options: InputOptions,
): Iterable<{ name: string; size: number; cases: Iterable<GeneratedCase> }> {
  const { cases, modules = 1, largestModule, family = DEFAULTS.family } = options;
  let first = 0;
  for (let index = 0; index < modules; index++) {
    const share = Math.ceil((cases - first) / (modules - index));
    const size = index === 0 && modules > 1 ? (largestModule ?? share) : share;
    yield { name: `Cts${family}${index}TestCases`, size, cases: casesOf(index, first, size, options) };
    first += size;
  }
}

function* casesOf(module: number, first: number, size: number, options: InputOptions): Iterable<GeneratedCase> {
  const {
    seed = 1,
    failureShare = 0.02,
    skipShare = 0,
    traceFrames = 25,
    nameLength = 24,
    changingNames = 0,
  } = options;
  const javaPackage = `android.${(options.family ?? DEFAULTS.family).toLowerCase()}${module}.cts`;
  for (let position = 0; position < size; position++) {
    const index = options.shuffled ? (position * PRIME_STRIDE + mix(seed, module)) % size : position;
    const id = first + index;
    const group = Math.floor(index / CASES_IN_CLASS);
    const className = `${javaPackage}.${WORDS[mix(module, group) % WORDS.length]}${group}Test`;
    let method = 'test';
    while (method.length < nameLength - 3) method += WORDS[mix(id, method.length) % WORDS.length];
    method += `_${index % CASES_IN_CLASS}`;
    if (mix(id, -2) / 2 ** 32 < changingNames) method += `[${mix(seed, id).toString(16)}]`;
    const luck = mix(id, seed + 1000);
    const durationMs = luck % 2000;
    if (luck / 2 ** 32 >= failureShare) {
      yield { className, method, durationMs, result: luck / 2 ** 32 < failureShare + skipShare ? 'skip' : 'pass' };
      continue;
    }
    const message = MESSAGES[id % MESSAGES.length]!(luck);
    yield {
      className,
      method,
      durationMs,
      result: 'fail',
      message,
      trace: traceOf(message, `${className}.${method}`, id, traceFrames),
    };
  }
}

/** A case fails in the same way each time, but for the numbers in its message, which `luck` decides. */
export function failureOf(test: string, id: number, luck: number, frames: number) {
  const message = MESSAGES[id % MESSAGES.length]!(mix(id, luck));
  return { message, trace: traceOf(message, test, id, frames) };
}

function traceOf(message: string, test: string, id: number, frames: number): string {
  let trace = message;
  for (let frame = 0; frame < frames; frame++) {
    const word = WORDS[(frame + (id % MESSAGES.length)) % WORDS.length];
    trace +=
      frame === 1
        ? `\n\tat ${test}(Test.java:${id % 900})`
        : `\n\tat android.runner.${word}Rule.evaluate(${word}Rule.java:${40 + frame})`;
  }
  return trace;
}
