import { setTimeout as sleep } from 'node:timers/promises';
import { deploy } from '../../testing/cloud/deployment';
import { hostReportBody } from '../../testing/inputs';
import { modulesOf } from '../../testing/inputs/cases';
import { HOST_TOKEN } from '../../testing/stand-ins/identity';
import { afterTests } from '../support/scratch';
import { sized } from '../support/size';

const HOSTS = sized(20, 60);
/** The module's group takes one write a second, so this takes at least a second for each host. */
const TIMEOUT_MS = 900_000;

const reports = Array.from({ length: HOSTS }, (_, host) => ({
  module: 'Contended',
  token: HOST_TOKEN,
  cases: 50,
  failureShare: 0.2,
  skipShare: 0,
  seed: host + 1,
  build: String(1000 + host),
}));

function failuresIn(report): number {
  const [{ cases }] = modulesOf(report);
  return [...cases].filter(({ result }) => result === 'fail').length;
}

it(
  'keeps each run once, with the right counts, when many hosts upload one module under the legacy limits while the alert job runs',
  async () => {
    const lab = await deploy({ legacy: true, redelivery: { attempts: 10, backoffMs: 500 } });
    afterTests(lab.stop);
    let isBusy = true;
    const schedule = (async () => {
      while (isBusy) await lab.runScheduledJob().then(() => sleep(3000));
    })();
    const answers = await Promise.all(reports.map((report) => lab.postAsHost(hostReportBody(report))));
    await lab.cloud.pubsub.drained();
    isBusy = false;
    await schedule;
    await lab.api.runAlerts();

    expect(answers.map(({ ok }) => ok)).toEqual(Array(HOSTS).fill(true));
    expect(lab.cloud.datastore.database.conflicts).toBeGreaterThan(HOSTS);
    expect(lab.cloud.pubsub.usage.deadLetters).toBe(0);
    const runs = await lab.api.list('/tests/Contended/runs');
    expect(runs.map(({ build, failCount }) => `${build}: ${failCount}`).sort()).toEqual(
      reports.map((report) => `${report.build}: ${failuresIn(report)}`),
    );
    const failCount = failuresIn(reports.at(-1));
    expect(await lab.api.get('/tests/Contended')).toMatchObject({ passCount: 50 - failCount, failCount });
  },
  TIMEOUT_MS,
);
