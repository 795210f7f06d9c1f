import { InvalidUpload } from '../model/errors';
import type { ProfilingPoint, RegressionMode } from '../model/measurements';
import { quote } from '../model/wording';
import { type Format } from './format';
import { invalidFile } from './refusal';
import { asObject, asText, type JsonObject, readJson } from './syntax/json';

export const googleBenchmark: Format = {
  name: 'Google Benchmark JSON',
  // Other tools also call their list `benchmarks`, but only this one has `real_time`.
  recognizes: ({ text }) =>
    /^\s*\{/.test(text) && /"benchmarks"\s*:\s*\[/.test(text) && /"(real_time|cpu_time|mhz_per_cpu)"\s*:/.test(text),
  async read(file, { sink, shared, clock }) {
    const rows = new Rows();
    const context = asObject((await readJson(file, 'benchmarks', (row) => rows.add(row))).context);
    if (rows.count === 0) throw invalidFile(file.name, 'The file lists no benchmarks.');
    shared.addBenchmarks(asText(context.executable) ?? '', rows.points());
    if (rows.failed.length > 0) {
      sink.warn(
        `${rows.failed.length} benchmark rows report an error or a skip and were left out, first ${quote(rows.failed[0]!)}.`,
      );
    }
    shared.noteTime(clock.parse(asText(context.date)));
    shared.noteHost(asText(context.host_name));
    shared.noteTitle(asText(context.executable)?.split(/[/\\]/).at(-1));
  },
};

const NANOSECONDS_IN = new Map<unknown, number>(Object.entries({ ns: 1, us: 1e3, ms: 1e6, s: 1e9 }));
/** Old versions mark an aggregate only by its name. */
const AGGREGATE_SUFFIX = /_(mean|median|stddev|cv|BigO|RMS)$/;
/** Numbers in a row that measure nothing. All others are the benchmark's own counters. */
const BOOKKEEPING = new Set([
  'family_index',
  'per_family_instance_index',
  'repetitions',
  'repetition_index',
  'threads',
  'iterations',
]);
const MEASURES = new Map<string, { unit: string; mode: RegressionMode }>([
  ['real_time', { unit: 'ns', mode: 'increasing' }],
  ['cpu_time', { unit: 'ns', mode: 'increasing' }],
  ['bytes_per_second', { unit: 'bytes/s', mode: 'decreasing' }],
  ['items_per_second', { unit: 'items/s', mode: 'decreasing' }],
]);
/** Nothing says whether more of a counter is better. */
const COUNTER = { unit: '', mode: 'disabled' } as const;
/** Best first. An aggregate stands in only where the file has no repetitions. */
const SOURCES = [undefined, 'median', 'mean'];

class Rows {
  count = 0;
  readonly failed: string[] = [];
  private readonly benchmarks = new Map<string, { rank: number; samples: Map<string, number[]> }>();

  add(row: JsonObject): void {
    this.count++;
    const { name, aggregate } = identityOf(row);
    if (row.error_occurred === true || row.skipped === true) return void this.failed.push(name);
    const rank = SOURCES.indexOf(aggregate);
    let benchmark = this.benchmarks.get(name);
    if (rank < 0 || (benchmark && benchmark.rank < rank)) return;
    if (benchmark?.rank !== rank) this.benchmarks.set(name, (benchmark = { rank, samples: new Map() }));
    for (const [key, sample] of samplesIn(row, name)) {
      if (!benchmark.samples.has(key)) benchmark.samples.set(key, []);
      benchmark.samples.get(key)!.push(sample);
    }
  }

  *points(): Iterable<ProfilingPoint> {
    for (const [benchmark, { samples }] of this.benchmarks) {
      for (const key of [...samples.keys()].sort()) {
        const values = samples.get(key)!;
        const { unit, mode } = MEASURES.get(key) ?? COUNTER;
        const name = key === 'real_time' ? benchmark : `${benchmark} (${key})`;
        yield {
          name,
          type: 'unlabeled',
          regressionMode: mode,
          xLabel: '',
          yLabel: unit,
          options: [],
          labels: [],
          values,
        };
      }
    }
  }
}

/** What a row measured, by key. Times are in nanoseconds. */
function* samplesIn(row: JsonObject, name: string): Iterable<[key: string, sample: number]> {
  const nanoseconds = NANOSECONDS_IN.get(row.time_unit ?? 'ns');
  if (!nanoseconds) throw new InvalidUpload(`The time_unit of ${quote(name)} must be ns, us, ms or s.`);
  for (const [key, value] of Object.entries(row)) {
    const isTime = MEASURES.get(key)?.unit === 'ns';
    if (isTime && typeof value !== 'number' && value !== null) {
      throw new InvalidUpload(`The ${key} of ${quote(name)} must be a number.`);
    }
    if (typeof value !== 'number' || BOOKKEEPING.has(key)) continue;
    const sample = isTime ? value * nanoseconds : value;
    if (Number.isFinite(sample)) yield [key, sample];
  }
}

function identityOf(row: JsonObject): { name: string; aggregate?: string } {
  const rowName = asText(row.name);
  if (!rowName) throw new InvalidUpload('A benchmark has no name.');
  const runName = asText(row.run_name);
  if (row.run_type === 'iteration') return { name: runName || rowName };
  const suffix = AGGREGATE_SUFFIX.exec(rowName);
  const aggregate = asText(row.aggregate_name) ?? suffix?.[1] ?? (row.run_type === 'aggregate' ? 'other' : undefined);
  return { name: runName || rowName.slice(0, suffix?.index), aggregate };
}
