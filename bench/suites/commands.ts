// Every command of the CLI, from the start of its process to its end, beside a Node that does nothing.
import { median } from 'simple-statistics';
import { createToken } from '../../shared/model/api/access';
import { callApi } from '../../shared/model/api/client';
import { junitXml } from '../../testing/inputs';
import { buildOf } from '../../testing/inputs/cases';
import { describeSubjects, forEachSubject, labFolder, SMALL, timesRow, withSubjects, yearOf } from '../harness/labs';
import { runNode } from '../harness/processes';
import { figure, type Report, type Row } from '../harness/report';
import { scratchFile } from '../harness/scratch';
import { PROGRAM, startServer, upload } from '../harness/server';
import type { Subject } from '../harness/subject';
import { repeat, timed } from '../harness/timing';

const ROUNDS = 3;

let builds = 0;
const newFile = ({ run }: Subject) => scratchFile(junitXml({ cases: run.resultCount, ...buildOf(builds++) }));

/** The arguments that follow each command's name. */
const COMMANDS: Record<string, (subject: Subject) => string[] | Promise<string[]>> = {
  '--version': () => [],
  status: () => [],
  'status MODULE': ({ params }) => [params.module],
  compare: ({ builds: { base, head, target } }) => [base, head, '--target', target],
  gate: ({ run }) => [`upload:${run.uploadIds[0]}`],
  ready: ({ run }) => [run.build, '--product', run.product],
  doctor: () => [],
  'token create': () => ['bench'],
  'token list': () => [],
  'token revoke': async ({ server }) => [(await callApi(server, createToken, { body: { name: 'bench' } })).id],
  upload: async (subject) => [await newFile(subject), '--module', 'FromCli', '--type', 'local'],
  delete: async (subject) => [
    (await upload(subject.server, { file: await newFile(subject) }, { module: 'FromCli', type: 'local' })).id,
  ],
};
/** The benchmark `transfer` has these. */
const COPYING_COMMANDS = ['backup', 'restore', 'import', 'export', 'rebuild'];

const wordsOf = (command: string) => command.split(' ').filter((word) => !/^[A-Z]/.test(word));

async function measure(command: string, subject: Subject) {
  // The gate fails with 1 when it finds new failures, and otherwise says nothing on its standard output.
  const options = {
    settings: { VTS_URL: subject.server.baseUrl },
    codes: ['gate', 'ready'].includes(command) ? [0, 1] : [0],
  };
  const times = await repeat(ROUNDS, async () => {
    const { ms, code, stdout } = await runNode(
      [PROGRAM, ...wordsOf(command), ...(await COMMANDS[command]!(subject))],
      options,
    );
    if (code !== 0 && !stdout) throw new Error(`${command} gave no verdict.`);
    return ms;
  });
  return { ms: median(times) };
}

async function measureServe(folder: string) {
  const times = await repeat(ROUNDS, async () => {
    const [ms, server] = await timed(() => startServer(folder));
    await server.stop();
    return ms;
  });
  return { ms: median(times) };
}

/** As the program's own help lists them. */
async function allCommands(parents: string[] = []): Promise<string[]> {
  const [, list = ''] = (await runNode([PROGRAM, ...parents, '--help'])).stdout
    .split(/^Commands:|^Examples:/m)
    .slice(0, 2);
  const names = Array.from(list.matchAll(/^ {2}(?!help|vts-dashboard)(\S+)/gm), ([, name]) => name!);
  if (names.length === 0) return [parents.join(' ')];
  return (await Promise.all(names.map((name) => allCommands([...parents, name])))).flat();
}

export default async function commands(report: Report): Promise<void> {
  const rows: Row[] = [];
  await withSubjects(report, async (subjects) => {
    for (const command of Object.keys(COMMANDS)) {
      rows.push({
        Command: `\`${command}\``,
        ...timesRow(await forEachSubject(subjects, (subject) => measure(command, subject))),
      });
    }
  });
  const serve = {
    Small: await measureServe(await labFolder(SMALL)),
    Year: await measureServe(await labFolder(yearOf(report))),
  };
  rows.push({ Command: '`serve`, until it listens', ...timesRow(serve) });
  const floor = median(await repeat(3 * ROUNDS, async () => (await runNode(['--eval', ''])).ms));
  report.table(
    `${describeSubjects(report)} Milliseconds, as the median of ${ROUNDS}. Node alone starts and ends in ${figure(floor)} ms.`,
    rows.map((row) => ({ ...row, 'Small, over Node': Number(row.Small) / floor })),
  );
  report.requireAll('commands', await allCommands(), new Set([...Object.keys(COMMANDS), ...COPYING_COMMANDS, 'serve']));
}
