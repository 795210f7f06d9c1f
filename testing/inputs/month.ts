// A month of a real lab: CTS on several products, each build run once and then retried. As Tradefed writes them, a
// retry's file repeats all that passed before. Most modules are tiny, and most have the same results every time.
import { DAY_MS, DEFAULTS, failureOf, type GeneratedCase, mix, modulesOf } from './cases';
import { escape, inPieces } from './xml';

export interface MonthShape {
  /** Each runs on both ABIs. */
  modules: number;
  /** In one file, both ABIs together, without dEQP's. */
  cases: number;
  /** Those of one more module, on both ABIs together. A real run has 2 million. */
  deqpCases: number;
  builds: number;
  products: number;
  /** After the first run of each build on each product. */
  retries: number;
  /** Decides what fails. Names do not depend on it. */
  seed: number;
  /** Of the first build's run, in milliseconds since the epoch. Builds are a day and a half apart. */
  firstStart: number;
}

/** One file. Each number counts from 0, and attempt 0 is the run before the retries. */
export interface Session {
  build: number;
  product: number;
  attempt: number;
}

export const MONTH: MonthShape = {
  modules: 1000,
  cases: 52_000,
  deqpCases: 0,
  builds: 20,
  products: 3,
  retries: 4,
  seed: 1,
  firstStart: DEFAULTS.start,
};

export const ABIS = ['arm64-v8a', 'armeabi-v7a'];
export const DEQP_MODULE = 'CtsDeqpTestCases';
const PRODUCTS = ['heron', 'egret', 'ibis'];
const DEVICES_A_PRODUCT = 4;
const HOUR_MS = 3600_000;
const TRACE_FRAMES = 25;

/** Shares of the cases. Nothing in dEQP but a hundredth of these fails. */
const SKIPPED = 0.02;
const ALWAYS_FAILING = 0.001;
const BREAKING = 0.002;
const FLAKY = 0.005;
const DEQP_FAULTS = 0.01;
/** The chance that a flaky case fails an attempt. */
const FLAKE_RATE = 0.4;

export const productName = (product: number) => PRODUCTS[product] ?? `product${product}`;
export const buildId = (build: number) => String(Number(DEFAULTS.build) + build);
/** Module 0 is the largest, and the sizes fall from there. */
export const moduleName = (module: number) => `CtsArea${module}TestCases`;

/** In the order in which a lab uploads them. */
export function* sessionsOf({ builds, products, retries }: MonthShape): Iterable<Session> {
  for (let build = 0; build < builds; build++) {
    for (let attempt = 0; attempt <= retries; attempt++) {
      for (let product = 0; product < products; product++) yield { build, product, attempt };
    }
  }
}

/** The `test_result.xml` of one session. */
export function sessionXml(shape: MonthShape, session: Session): Iterable<Buffer> {
  return inPieces(sessionLines(shape, session));
}

interface Module {
  name: string;
  size: number;
  /** The number of its first case among all of the suite's. */
  first: number;
}

/** Each module has one case, and shares the rest by Zipf's law, so half of 1,000 have fewer than 8. */
function suiteOf({ modules, cases, deqpCases }: MonthShape): Module[] {
  const weights = Array.from({ length: modules }, (_, rank) => 1 / (rank + 1));
  let weightLeft = weights.reduce((sum, weight) => sum + weight, 0);
  let first = 0;
  const suite = weights.map((weight, rank) => {
    const spare = Math.max(0, Math.floor(cases / ABIS.length) - first - (modules - rank));
    const module = { name: moduleName(rank), size: 1 + Math.round((spare * weight) / weightLeft), first };
    weightLeft -= weight;
    first += module.size;
    return module;
  });
  return deqpCases > 0 ? [...suite, { name: DEQP_MODULE, size: Math.floor(deqpCases / ABIS.length), first }] : suite;
}

function resultOf(shape: MonthShape, { build, product, attempt }: Session, module: Module, abi: number, at: number) {
  const id = mix(shape.seed, module.first + at);
  const chance = (salt: number) => mix(id, salt) / 2 ** 32;
  if (id / 2 ** 32 > 1 - SKIPPED) return 'skip';
  const fate = id / 2 ** 32 / (module.name === DEQP_MODULE ? DEQP_FAULTS : 1);
  if (fate >= ALWAYS_FAILING + BREAKING + FLAKY) return 'pass';
  if (fate >= ALWAYS_FAILING + BREAKING) {
    // A retry runs only what has failed so far.
    const run = mix(mix(build, product), abi);
    for (let tried = 0; tried <= attempt; tried++) if (chance(mix(run, tried)) >= FLAKE_RATE) return 'pass';
    return 'fail';
  }
  // Half of the lasting failures belong to one product. Those that begin in the month are mended after 2 to 11 builds.
  if (chance(1) < 0.5 && mix(id, 2) % shape.products !== product) return 'pass';
  const since = build - (mix(id, 3) % shape.builds);
  return fate < ALWAYS_FAILING || (since >= 0 && since < 2 + (mix(id, 4) % 10)) ? 'fail' : 'pass';
}

function tally(shape: MonthShape, session: Session, modules: Module[], abis = [...ABIS.keys()]) {
  const counts = { pass: 0, fail: 0, skip: 0 };
  for (const module of modules) {
    for (const abi of abis)
      for (let at = 0; at < module.size; at++) counts[resultOf(shape, session, module, abi, at)]++;
  }
  return counts;
}

function* sessionLines(shape: MonthShape, session: Session): Iterable<string> {
  const { build, product, attempt } = session;
  const suite = suiteOf(shape);
  const name = productName(product);
  const startOf = (tried: number) => shape.firstStart + build * 1.5 * DAY_MS + tried * 6 * HOUR_MS + product * 60_000;
  const times = (tried: number) => `start="${startOf(tried)}" end="${startOf(tried) + 5 * HOUR_MS}"`;
  const counts = (tried: number) => {
    const { pass, fail } = tally(shape, { ...session, attempt: tried }, suite);
    return `pass="${pass}" failed="${fail}"`;
  };
  const serial = `${name.toUpperCase()}000${(build + attempt) % DEVICES_A_PRODUCT}`;
  const host = `lab-host-${product}`;
  const runs = suite.length * ABIS.length;

  yield `<?xml version='1.0' encoding='UTF-8' standalone='no' ?>`;
  yield `<Result ${times(attempt)} suite_name="CTS" suite_version="14_r1" suite_plan="cts" suite_build_number="8000001" report_version="5.0" command_line_args="cts" devices="${serial}" host_name="${host}">`;
  yield `  <Build build_fingerprint="example/${name}/${name}:14/UP1A.231005.007/${buildId(build)}:user/release-keys" build_serial="${serial}" build_abis="${ABIS.join()}" build_version_sdk="34" build_version_security_patch="2026-01-05" />`;
  if (attempt > 0) {
    yield '  <RunHistory>';
    for (let tried = 0; tried < attempt; tried++) {
      yield `    <Run ${times(tried)} ${counts(tried)} command_line_args="cts" host_name="${host}" />`;
    }
    yield '  </RunHistory>';
  }
  yield `  <Summary ${counts(attempt)} modules_done="${runs}" modules_total="${runs}" />`;
  for (const abi of ABIS.keys()) for (const module of suite) yield* moduleLines(shape, session, module, abi);
  yield '</Result>';
}

function* moduleLines(shape: MonthShape, session: Session, module: Module, abi: number): Iterable<string> {
  const { pass } = tally(shape, session, [module], [abi]);
  const runtime = 1000 + (mix(module.first, session.build) % 5000) + module.size;
  yield `  <Module name="${module.name}" abi="${ABIS[abi]}" runtime="${runtime}" done="true" pass="${pass}" total_tests="${module.size}">`;
  let openClass: string | undefined;
  let at = 0;
  for (const { className, method } of namesOf(module)) {
    if (className !== openClass) yield `${openClass ? '    </TestCase>\n' : ''}    <TestCase name="${className}">`;
    openClass = className;
    const result = resultOf(shape, session, module, abi, at++);
    if (result === 'pass') yield `      <Test result="pass" name="${method}" />`;
    else if (result === 'skip') yield `      <Test result="IGNORED" name="${method}" skipped="true" />`;
    else {
      const { message, trace } = failureOf(`${className}.${method}`, module.first + at, session.build, TRACE_FRAMES);
      yield `      <Test result="fail" name="${method}">\n        <Failure message="${escape(escape(message))}">`;
      yield `          <StackTrace>${escape(escape(trace))}</StackTrace>\n        </Failure>\n      </Test>`;
    }
  }
  yield '    </TestCase>\n  </Module>';
}

function namesOf({ name, size }: Module): Iterable<GeneratedCase> {
  const [only] = modulesOf({ cases: size, failureShare: 0, family: name.slice('Cts'.length, -'TestCases'.length) });
  return only!.cases;
}
