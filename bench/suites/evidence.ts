// Cuts a large logcat, beside a bare read of its lines, and reads it as the viewer does.
import assert from 'node:assert/strict';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withZip } from '../../cli/client/zip';
import { callApi } from '../../shared/model/api/client';
import { getEvidence, listLogLines } from '../../shared/model/api/evidence';
import { listRuns } from '../../shared/model/api/runs';
import { writeInput } from '../../testing/inputs';
import { LogcatWriter } from '../../testing/inputs/logcat';
import { inPieces } from '../../testing/inputs/xml';
import { cpuMs, familyOf, peakMib, runNode } from '../harness/processes';
import type { Report, Row } from '../harness/report';
import { scratchFolder, using } from '../harness/scratch';
import { PROGRAM, startServer, upload } from '../harness/server';
import { millisecondsOf, timed } from '../harness/timing';

const STAMP = '2026.03.01_00.00.00';
const LINES_OF_TEST = 200;
const TESTS_PER_MB = 40;
const FAILS_EVERY = 40;
const READ_LINES = `let count = 0;
for await (const line of readline.createInterface(fs.createReadStream(process.argv[1]))) count++;`;

const nameOf = (test: number) => `android.bench.cts.Class${test >> 5}#test${test}`;
const hasFailed = (test: number) => test % FAILS_EVERY === FAILS_EVERY - 1;

function* logcatLines(tests: number): Iterable<string> {
  const log = new LogcatWriter(Date.UTC(2026, 2));
  for (let test = 0; test < tests; test++) {
    yield log.marker('started', nameOf(test));
    yield* log.chatter(LINES_OF_TEST);
    if (hasFailed(test)) yield* log.abort('cameraserver', `test ${test}`, ['/system/lib64/libcam.so (flush+4)']);
    if (hasFailed(test)) yield* log.failure(nameOf(test), 'It broke');
    yield log.marker('finished', nameOf(test));
  }
}

/** A failure without markers, as a GoogleTest's is, makes the server keep the whole file. */
function resultXml(tests: number, hasUnmarked: boolean): string {
  const names = Array.from({ length: tests }, (_, test) => test)
    .filter(hasFailed)
    .map(nameOf);
  const cases = [...names, ...(hasUnmarked ? ['Native#test'] : [])].map((name) => {
    const [className, method] = name.split('#');
    return `<TestCase name="${className}"><Test name="${method}" result="fail"><Failure message="It broke"/></Test></TestCase>`;
  });
  return `<Result start="1772323200000" suite_name="CTS" devices="S1"><Module name="M" abi="x86" done="true">${cases.join('')}</Module></Result>`;
}

export default async function evidence(report: Report): Promise<void> {
  const tests = report.sized(10, 200) * TESTS_PER_MB;
  const root = scratchFolder();
  const [results, logs] = [join(root, 'results', STAMP), join(root, 'logs', STAMP)];
  for (const folder of [results, logs]) mkdirSync(folder, { recursive: true });
  const logcat = join(logs, 'device_logcat_test_S1_1.txt');
  await writeInput(logcat, inPieces(logcatLines(tests)));
  const bare = await runNode(['--input-type=module', '-e', READ_LINES, logcat]);

  const rows: Row[] = [{ Work: 'A bare read of its lines, with `readline`', Seconds: bare.ms / 1000, Ratio: 1 }];
  const viewing: Row[] = [];
  const worst = { ratio: 0, mib: 0 };
  for (const hasUnmarked of [false, true]) {
    writeFileSync(join(results, 'test_result.xml'), resultXml(tests, hasUnmarked));
    await using(startServer(), async (server) => {
      const [ms, cpu] = await withZip([results, logs], {}, async (file) => {
        const before = cpuMs(server.pid);
        return [await millisecondsOf(() => upload(server, { file })), cpuMs(server.pid) - before];
      });
      const mib = peakMib(familyOf(server.pid));
      const Work = hasUnmarked ? 'Cut, and kept whole for a failure without markers' : 'Cut';
      rows.push({ Work, Seconds: ms / 1000, Ratio: ms / bare.ms, 'CPU, s': cpu / 1000, MiB: mib });
      Object.assign(worst, { ratio: Math.max(worst.ratio, ms / bare.ms), mib: Math.max(worst.mib, mib) });

      const { id } = (await callApi(server, listRuns, { params: { module: 'M' } })).items[0]!;
      const params = { module: 'M', id };
      const last = await callApi(server, getEvidence, { params, query: { name: nameOf(tests - 1) } });
      assert.equal(last.crashes[0]?.summary, `SIGABRT: 'test ${tests - 1}'`);
      if (!hasUnmarked) return;
      const lines = (query: object) =>
        callApi(server, listLogLines, { params, query: { name: 'Native#test', ...query } });
      const [windowMs] = await timed(() => lines({ from: (tests * LINES_OF_TEST) / 2, limit: 250 }));
      const [searchMs] = await timed(async () => {
        let page = await lines({ search: `'test ${tests - 1}'` });
        while (page.items.length === 0) page = await lines({ search: `'test ${tests - 1}'`, cursor: page.nextCursor! });
      });
      viewing.push({ Work: '250 lines from its middle', Milliseconds: windowMs });
      viewing.push({ Work: 'A search that finds a line at its end', Milliseconds: searchMs });
    });
  }
  await using(startServer(), async ({ baseUrl }) => {
    const { ms } = await runNode([PROGRAM, 'upload', results, '--url', baseUrl]);
    rows.push({ Work: 'The same by `upload`, which also zips it', Seconds: ms / 1000, Ratio: ms / bare.ms });
  });
  const megabytes = Math.round(statSync(logcat).size / 1e6);
  report.table(
    `A generated logcat of ${megabytes} MB, with ${tests / FAILS_EVERY} failures, from the post of a zip until it is ingested. Memory is the sum of the server's processes' peaks.`,
    rows,
  );
  report.table('The viewer on the whole file, with nothing cached.', viewing);
  report.atMost(`${megabytes} MB of logcat, cut`, worst.ratio, 5, 'times a bare read');
  report.atMost(`${megabytes} MB of logcat, memory`, worst.mib, 512, 'MiB');
}
