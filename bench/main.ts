// `npm run bench`: runs the benchmarks, prints Markdown and, with --write, puts it into the docs.
import { resolve } from 'node:path';
import { Argument, Command, Option } from 'commander';
import { writeIntoPages } from './harness/page';
import { describeMachine, markdownTable, Report, SIZES, type Benchmark, type Size } from './harness/report';
import { cleanUp } from './harness/scratch';

/** Each is a file whose default export is a `Benchmark`. Those in cloud/ run on the tests' stand-ins for Google. */
const BENCHMARKS = [
  'suites/hosts',
  'suites/junit',
  'suites/lab-ingest',
  'suites/large-runs',
  'suites/readers',
  'suites/evidence',
  'cloud/job',
  'cloud/datastore',
  'cloud/cost',
  'cloud/cold-start',
  'suites/month-reads',
  'suites/triage',
  'suites/readiness',
  'suites/search',
  'suites/report',
  'suites/history',
  'suites/routes',
  'suites/commands',
  'cloud/transfer',
  'suites/pages',
  'suites/large-pages',
  'suites/alerts',
  'suites/change-points',
  'suites/devices',
];
const files = new Map(BENCHMARKS.map((file) => [file.split('/')[1]!, `./${file}.ts`]));

const command = new Command('npm run bench --')
  .description('measure the built product beside its peers and floors; it needs Linux')
  .addArgument(new Argument('[names...]', 'the benchmarks to run; by default, all').choices([...files.keys()]))
  .addOption(
    new Option('--size <size>', 'quick judges no target; full has the largest inputs')
      .choices(SIZES)
      .default('default'),
  )
  .option('--baseline <folder>', 'a built checkout of version 0.1.0, for the targets that are relative to it')
  .option('--write', 'replace their tables in docs/benchmark-results.md, and their targets in docs/benchmarks.md')
  .parse();
const { size, write, baseline } = command.opts<{ size: Size; write?: boolean; baseline?: string }>();

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => cleanUp().finally(() => process.exit(130)));

const reports: Report[] = [];
console.log(`${describeMachine()} Size: ${size}.\n`);
for (const name of command.args.length > 0 ? command.args : files.keys()) {
  const report = new Report(name, size, baseline && resolve(baseline, 'dist/cli/main.js'));
  try {
    const { default: run } = (await import(files.get(name)!)) as { default: Benchmark };
    await run(report);
  } catch (error) {
    console.error(error);
    report.problem(`It stopped: ${String(error).split('\n')[0]}`);
  }
  console.log(`## ${name}\n\n${report.finish()}\n`);
  reports.push(report);
  if (write) await writeIntoPages(report, [...files.keys()]);
}
await cleanUp();

const targets = reports.flatMap((report) => report.targets);
if (targets.length > 0) console.log(`## Targets\n\n${markdownTable(targets)}`);
const problems = reports.flatMap(({ name, problems }) =>
  problems.map((problem) => `NOT MEASURED (${name}): ${problem}`),
);
for (const problem of problems) console.error(`\n${problem}`);
process.exit(problems.length > 0 ? 1 : 0);
