// Every route of the API, with a token, on small and large inputs.
import { join } from 'node:path';
import { median } from 'simple-statistics';
import { allRoutes } from '../../functions/api';
import type { Endpoint } from '../../shared/model/api/endpoint';
import { describeSubjects, forEachSubject, timesRow, withSubjects } from '../harness/labs';
import { runNode, startListening } from '../harness/processes';
import { figure, type Report, type Row } from '../harness/report';
import { using } from '../harness/scratch';
import { drained, PROGRAM, startServer } from '../harness/server';
import { millisecondsOf, repeat, timed } from '../harness/timing';
import { startSyncingServer } from '../peers/floors';
import { PROBES, type Context, type Probe } from './route-probes';

const ROUNDS = { get: 9, other: 3 };
const FLOOR_ROUNDS = 200;
const MAIL_SINK = join(import.meta.dirname, '../peers/mail-sink.js');

const nameOf = ({ method, path }: Endpoint) => `${method.toUpperCase()} ${path.replace('/api/v1', '')}`;

/** A public address makes the server ask for a token. Without a mail server, nobody could subscribe to the report. */
async function startWithSignIn(folder: string) {
  const command = [
    'token',
    'create',
    'bench',
    '--role',
    'administrator',
    '--email',
    'bench@example.com',
    '--data',
    folder,
  ];
  const token = (await runNode([PROGRAM, ...command])).stdout.trim();
  const mail = await startListening([MAIL_SINK]);
  const server = await startServer(folder, { VTS_PUBLIC_URL: 'http://vts.example.com', VTS_SMTP_URL: mail.baseUrl });
  return { ...server, token, stop: () => server.stop().then(mail.stop) };
}

async function measure({ endpoint, prepare }: Probe, context: Context) {
  const { baseUrl, token } = context.server;
  const method = endpoint.method.toUpperCase();
  const calls = await repeat(1 + (method === 'GET' ? ROUNDS.get : ROUNDS.other), async () => {
    const { path, body } = await prepare(context);
    const call = await timed(async () => {
      const response = await fetch(baseUrl + path, {
        method,
        body: body as BodyInit,
        headers: { authorization: `Bearer ${token}` },
      });
      if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
      return (await response.arrayBuffer()).byteLength;
    });
    if (method !== 'GET') await drained(context.server);
    return call;
  });
  const [[firstMs, bytes], ...later] = calls as [[number, number], ...typeof calls];
  return { ms: median(later.map(([ms]) => ms)), firstMs, kilobytes: bytes / 1000 };
}

export default async function routes(report: Report): Promise<void> {
  const rows: Row[] = [];
  const measured = new Set<string>();
  await using(startSyncingServer(), async ({ baseUrl: receiver }) => {
    const floor = await repeat(FLOOR_ROUNDS, () => millisecondsOf(async () => (await fetch(receiver)).text()));
    await withSubjects(
      report,
      async (subjects) => {
        for (const probe of PROBES) {
          const name = nameOf(probe.endpoint);
          try {
            const figures = await forEachSubject(subjects, (subject) => measure(probe, { ...subject, receiver }));
            const worst = (figure: 'firstMs' | 'kilobytes') =>
              Math.max(...Object.values(figures).map((each) => each[figure]));
            const route = `\`${name}\`${probe.note ? `, ${probe.note}` : ''}`;
            rows.push({ Route: route, ...timesRow(figures), 'First call': worst('firstMs'), kB: worst('kilobytes') });
          } catch (error) {
            report.problem(String(error));
          }
          measured.add(name);
        }
      },
      startWithSignIn,
    );
    report.table(
      `${describeSubjects(report)} Milliseconds, as the median after a first call; the first call and the answer's size ` +
        `are the largest of the three. A bare Node server answers in ${figure(median(floor))} ms.`,
      rows,
    );
  });
  report.requireAll(
    'routes',
    // The two that redirect take as long as the company's sign-in does.
    allRoutes(async () => ({})).flatMap(({ endpoint }) => (endpoint.status === 302 ? [] : nameOf(endpoint))),
    measured,
  );
}
