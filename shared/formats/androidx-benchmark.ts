import { InvalidUpload } from '../model/errors';
import type { ProfilingPoint, RegressionMode } from '../model/measurements';
import { quote } from '../model/wording';
import { caseName } from './case-text';
import { type Format } from './format';
import { invalidFile } from './refusal';
import { asList, asNumber, asObject, asText, type JsonObject, readJson } from './syntax/json';
import { deviceOf, parseFingerprint } from './xts/device';

export const androidxBenchmark: Format = {
  name: 'androidx Benchmark JSON',
  fileNames: /-benchmarkData\.json$/,
  // The top keys are the same as Google Benchmark's.
  recognizes: ({ text }) =>
    /^\s*\{/.test(text) &&
    /"benchmarks"\s*:\s*\[/.test(text) &&
    (/"cpuLocked"\s*:/.test(text) || (/"className"\s*:/.test(text) && /"metrics"\s*:\s*\{/.test(text))),
  async read(file, { sink, shared }) {
    let count = 0;
    let throttled: string | undefined;
    const root = await readJson(file, 'benchmarks', (benchmark) => {
      count++;
      const name = caseName(asText(benchmark.className), asText(benchmark.name));
      if (!asText(benchmark.name)) throw new InvalidUpload('A benchmark has no name.');
      for (const point of pointsOf(benchmark, name)) shared.run.addProfilingPoint(point);
      if (asNumber(benchmark.thermalThrottleSleepSeconds)) throttled ??= name;
    });
    if (count === 0) throw invalidFile(file.name, 'The file lists no benchmarks.');
    if (throttled) sink.warn(`The device overheated during ${quote(throttled)}, so its times may be too high.`);
    const build = parseFingerprint(asText(asObject(asObject(root.context).build).fingerprint));
    if (build) shared.noteBuild([deviceOf(build)]);
  },
};

/** Only the ending of a metric's name gives its unit. */
const UNITS = Object.entries({ Ns: 'ns', Us: 'us', Ms: 'ms', Kb: 'kB', allocationCount: 'allocations' });
/** Slow frames are what users notice, and they hardly move the median. */
const PERCENTILES = ['P90', 'P95', 'P99'];

function* pointsOf({ metrics, sampledMetrics }: JsonObject, benchmark: string): Iterable<ProfilingPoint> {
  for (const [metric, value] of [metrics, sampledMetrics].flatMap((group) => Object.entries(asObject(group)))) {
    const entry = asObject(value);
    const unit = UNITS.find(([ending]) => metric.endsWith(ending))?.[1];
    // Nothing says whether more of any other count is better.
    const regressionMode: RegressionMode = unit ? 'increasing' : 'disabled';
    const series: [string, unknown[]][] = [
      [metric, entry.runs === undefined ? [entry.median ?? entry.P50] : asList(entry.runs).flat()],
      ...PERCENTILES.map((key): [string, unknown[]] => [`${metric} ${key}`, [entry[key]]]),
    ];
    for (const [label, samples] of series) {
      const name = `${benchmark} (${label})`;
      if (samples.some((sample) => sample != null && asNumber(sample) === undefined)) {
        throw new InvalidUpload(`The values of ${quote(name)} must be numbers.`);
      }
      const values = samples.flatMap((sample) => asNumber(sample) ?? []);
      if (values.length === 0) continue;
      yield {
        name,
        type: 'unlabeled',
        regressionMode,
        xLabel: '',
        yLabel: unit ?? '',
        options: [],
        labels: [],
        values,
      };
    }
  }
}
