import { androidxBenchmark } from './androidx-benchmark';
import { cobertura } from './cobertura';
import { ctrf } from './ctrf';
import { deqp } from './deqp';
import type { Format } from './format';
import { googleBenchmark } from './google-benchmark';
import { googleTestJson } from './googletest-json';
import { instrumentation } from './instrumentation';
import { jacoco } from './jacoco';
import { junit } from './junit';
import { lcov } from './lcov';
import { mobly } from './mobly';
import { repoManifest } from './repo-manifest';
import { tap } from './tap';
import { ctsV1 } from './xts/cts-v1';
import { tradefed } from './xts/tradefed';

/** The first that recognizes a file reads it. The formats of lines come last, since any file can quote them. */
export const FORMATS: readonly Format[] = [
  tradefed,
  ctsV1,
  junit,
  googleTestJson,
  googleBenchmark,
  androidxBenchmark,
  ctrf,
  lcov,
  cobertura,
  jacoco,
  repoManifest,
  mobly,
  deqp,
  instrumentation,
  tap,
];
