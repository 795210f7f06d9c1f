// Each reader of a format that names no module, at two sizes: its time should grow as its input does.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { callApi } from '../../shared/model/api/client';
import { listRuns } from '../../shared/model/api/runs';
import { androidxJson, jacocoXml, plainCases, RESULT_WRITERS } from '../../testing/inputs/lab-formats';
import { inPieces } from '../../testing/inputs/xml';
import { familyOf, peakMib } from '../harness/processes';
import { figure, type Report, type Row } from '../harness/report';
import { scratchFile, using } from '../harness/scratch';
import { startServer, upload } from '../harness/server';
import { timed } from '../harness/timing';

interface Input {
  name: string;
  unit: 'cases' | 'lines' | 'values';
  write(count: number): Iterable<string>;
  /** The compressor that `tar` packs it with. */
  packer?: string;
}

const results = (name: string, format: keyof typeof RESULT_WRITERS, packer?: string): Input => {
  return { name, unit: 'cases', write: (count) => RESULT_WRITERS[format](plainCases(count), count), packer };
};
const INPUTS: Input[] = [
  results('Mobly', 'mobly'),
  results('`am instrument -r`', 'instrumentation'),
  results('KTAP', 'ktap'),
  results('dEQP', 'qpa'),
  results('CTRF', 'ctrf'),
  { name: 'JaCoCo', unit: 'lines', write: jacocoXml },
  { name: 'androidx Benchmark', unit: 'values', write: androidxJson },
  results('KTAP in a .tar.gz', 'ktap', 'gzip -1'),
  results('KTAP in a .tar.xz', 'ktap', 'xz -0'),
];
const GROWTH = 4;
const MODULE = 'generated';

async function fileOf({ write, packer }: Input, count: number): Promise<string> {
  const file = await scratchFile(inPieces(write(count), ''));
  if (!packer) return file;
  execFileSync('tar', ['-I', packer, '-cf', `${file}.tar`, '-C', dirname(file), basename(file)]);
  rmSync(file);
  return `${file}.tar`;
}

async function measure(input: Input, count: number) {
  const file = await fileOf(input, count);
  const megabytes = statSync(file).size / 1e6;
  return using(startServer(), async (server) => {
    const [ms, { counts, coverage }] = await timed(() => upload(server, { file }, { module: MODULE }));
    const mib = peakMib(familyOf(server.pid));
    const [run] = (await callApi(server, listRuns, { params: { module: MODULE } })).items;
    const read = { cases: counts?.results, lines: coverage?.lines, values: run!.profilingPointCount * 50 };
    assert.deepEqual([read[input.unit], run!.incomplete], [count, undefined]);
    return { megabytes, ms, mib };
  }).finally(() => rmSync(file));
}

export default async function readers(report: Report): Promise<void> {
  const count = report.sized(20_000, 1_000_000);
  const rows: Row[] = [];
  const worst = { mib: 0, growth: 0 };
  for (const input of INPUTS) {
    const small = await measure(input, count / GROWTH);
    const { megabytes, ms, mib } = await measure(input, count);
    worst.mib = Math.max(worst.mib, mib);
    worst.growth = Math.max(worst.growth, ms / small.ms);
    rows.push({
      Format: input.name,
      Input: `${figure(count)} ${input.unit}`,
      MB: megabytes,
      'A quarter, s': small.ms / 1000,
      'All, s': ms / 1000,
      Ratio: ms / small.ms,
      MiB: mib,
    });
  }
  report.table("Each upload has a new server. Memory is the sum of its processes' peaks.", rows);
  report.atMost(`${figure(count)} cases or lines, memory in the worst format`, worst.mib, 512, 'MiB');
  report.atMost('Four times the input, in the worst format', worst.growth, 1.25 * GROWTH, 'times as long');
}
