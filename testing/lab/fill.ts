// Fills a server with the simulated lab, through the routes that hosts and people use.
import { waitForOutcome } from '../../cli/client/send';
import { callApi, type Connection } from '../../shared/model/api/client';
import { putFavorite } from '../../shared/model/api/favorites';
import { runAlerts } from '../../shared/model/api/jobs';
import { createKnownIssue } from '../../shared/model/api/known-issues';
import { postHostReport, postUpload } from '../../shared/model/api/uploads';
import { DAY_MS } from '../../shared/model/days';
import { sendCandidate } from './certification';
import { sendDevicePool } from './device-pool';
import { hostReport } from './host-report';
import { sendLogs } from './logs';
import { CTS_MODULES, HOSTED_MODULES, VTS_MODULES, type LabModule } from './modules';
import { nameOwners } from './owners';
import { DAYS, jobsOfDay, type Job } from './schedule';
import { resultFiles } from './tradefed';

/**
 * The alert job runs after each of the last days, so that they have notifications of their own. Run on older days
 * by today's clock, it would find every module gone quiet.
 */
const ALERTED_DAYS = 3;
const DAYS_WITH_TRENDS = 14;
const WAIT_SECONDS = 300;
const FAVORITES = [...CTS_MODULES, ...VTS_MODULES, ...HOSTED_MODULES]
  .map(({ name }) => name)
  .filter((name) =>
    /Audio|Binder|Bluetooth|Camera|Gnss|Graphics|KeyMint|Media|Net|Nfc|Sensors|View|Widget|Wifi/.test(name),
  );

export interface Filling {
  /** Only the last so many. */
  days?: number;
  onDay?(done: number): void;
  /** Runs the alert job with its clock set back. The last weeks then have trends, and reports of their own. */
  runJobAt?(timeMs: number): Promise<unknown>;
}

export async function fillLab(
  server: Connection,
  nowMs: number,
  { days = DAYS, onDay, runJobAt }: Filling = {},
): Promise<void> {
  const alertedDays = runJobAt ? DAYS_WITH_TRENDS : ALERTED_DAYS;
  await recordKnownIssue(server);
  await nameOwners(server);
  let unread: string[] = [];
  for (let age = days - 1; age >= 0; age--) {
    // One day is written and sent while the server reads the day before.
    const sent: string[] = [];
    for (const job of jobsOfDay(age, nowMs)) sent.push(...(await sendJob(server, job)));
    if (age === 0) sent.push(...(await sendCandidate(server, nowMs)));
    if (age === 0) sent.push(...(await sendDevicePool(server, nowMs)));
    await requireIngested(server, age < alertedDays ? [...unread, ...sent] : unread);
    unread = sent;
    if (age < alertedDays) await (runJobAt && age > 0 ? runJobAt(nowMs - age * DAY_MS) : callApi(server, runAlerts));
    onDay?.(days - age);
  }
  for (const module of FAVORITES) await callApi(server, putFavorite, { params: { module }, body: {} });
  await sendCutOffFile(server, jobsOfDay(0, nowMs)[0]!);
}

function modulesOf(modules: LabModule[], { product, age }: Job): LabModule[] {
  return modules.filter(({ products, quietDays = 0 }) => (products?.includes(product) ?? true) && age >= quietDays);
}

async function sendJob(server: Connection, job: Job): Promise<string[]> {
  const files = resultFiles('cts', modulesOf(CTS_MODULES, job), job);
  if (!job.isPresubmit) files.push(...resultFiles('vts', modulesOf(VTS_MODULES, job), job));
  const ids: string[] = [];
  for (const file of files) ids.push(await sendResult(server, file, job));
  if (job.age <= 1) await sendLogs(server, ids[0]!, modulesOf(CTS_MODULES, job), job);
  // A virtual device's timings say more about its host than about the build.
  if (job.isPresubmit || job.abi === 'x86_64') return ids;
  return [...ids, (await callApi(server, postHostReport, {}, { body: hostReport(HOSTED_MODULES, job) })).id];
}

async function sendResult(server: Connection, body: string, { branch }: Job): Promise<string> {
  return (await callApi(server, postUpload, { query: { branch, fileName: 'test_result.xml' } }, { body })).id;
}

async function requireIngested(server: Connection, ids: string[]): Promise<void> {
  for (const id of ids) {
    const { status, error } = await waitForOutcome(server, id, WAIT_SECONDS);
    if (status !== 'ingested') throw new Error(`An upload of the simulated lab was rejected: ${error}`);
  }
}

/** As from a host whose disk filled up, so that the list of uploads has a rejected one. */
async function sendCutOffFile(server: Connection, job: Job): Promise<void> {
  const [whole = ''] = resultFiles('vts', VTS_MODULES, job);
  await waitForOutcome(server, await sendResult(server, whole.slice(0, whole.length / 2), job), WAIT_SECONDS);
}

async function recordKnownIssue(server: Connection): Promise<void> {
  const body = {
    module: 'CtsBluetoothTestCases',
    case: '*BluetoothLeScanTest#testStartScan*',
    target: 'plover-userdebug',
    note: 'The controller firmware drops scan filters in low-power mode. A vendor fix is due with the next firmware.',
    link: 'https://issues.example.com/4821',
  };
  await callApi(server, createKnownIssue, { body });
}
