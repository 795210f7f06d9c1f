import { runKey } from '../../shared/features/runs';
import { removedRunEntity } from '../../shared/features/runs/store/pending-run';
import { requireRun } from '../../shared/features/runs/store/test-run';
import { modulePath } from '../../testing/client';
import { tradefedXml } from '../support/tradefed';

export const HOUR_MS = 3600_000;
export const DAY_MS = 24 * HOUR_MS;
export const startOfBuild = (build) => Date.UTC(2026, 0, 1) + build * DAY_MS;

/** `count` cases with one outcome. */
export const many = (count, outcome, prefix = 'case') =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${prefix}${at}`, outcome]));

let modules = 0;

/** One module of a lab, told a build at a time. Cases are named without their class. */
export function storyOf(lab, module = `Module${++modules}`) {
  const path = modulePath(module);
  const short = (name) => name.replace('C#', '');
  const seen = new Set();

  /** Answers with the run's ID. `hour` is the time of the build's day at which the run starts. */
  async function upload(build, cases, { hour = 0, done, abi, query, ...invocation } = {}) {
    const start = startOfBuild(Number(build)) + hour * HOUR_MS;
    const xml = tradefedXml({
      build: String(build),
      start,
      modules: [{ name: module, cases, done, abi }],
      ...invocation,
    });
    const { status, error, runs } = await lab.upload(xml, query);
    if (status !== 'ingested') throw new Error(error);
    return runs[0].id;
  }

  const notifications = () => lab.list('/notifications', { module });

  /** Runs the job, and answers with what it newly told, a line for each thing. */
  async function news() {
    await lab.runAlerts();
    const fresh = (await notifications()).filter(({ id }) => !seen.has(id));
    for (const { id } of fresh) seen.add(id);
    return fresh
      .flatMap(({ kind, broken, fixed }) => [
        ...(kind === 'cases' ? [] : [kind]),
        ...broken.map((item) => `broken ${short(item.case)}`),
        ...fixed.map((item) => `fixed ${short(item.case)}`),
      ])
      .sort();
  }

  async function run(build, cases, options) {
    await upload(build, cases, options);
    return news();
  }

  return {
    module,
    path,
    upload,
    news,
    run,
    notifications,
    /** One build for each letter, p or f, of the case `a`. Answers with all that was told, each line after its build. */
    async play(letters, firstBuild = 1) {
      const told = [];
      for (const [at, letter] of [...letters].entries()) {
        const lines = await run(firstBuild + at, { a: letter === 'p' ? 'pass' : 'fail' });
        told.push(...lines.map((line) => `${firstBuild + at}: ${line}`));
      }
      return told;
    },
    summary: () => lab.get(path),
    counts: () => lab.get(path).then(({ passCount, failCount }) => [passCount, failCount]),
    breakages: (query) => lab.list(`${path}/breakages`, query),
    /** Each breakage as `case lastPassed..firstFailed`. */
    ranges: async () =>
      (await lab.list(`${path}/breakages`)).map(
        (item) => `${short(item.case)} ${item.lastPassedBuild ?? ''}..${item.firstFailedBuild}`,
      ),
    states: (name) => lab.list(`${path}/case-states`, { name: `C#${name}` }),
    async remove(id, why) {
      const { entities, now } = lab.services;
      const removed = await requireRun(entities, module, id);
      await entities.transact(async (transaction) => {
        transaction.delete([runKey(module, id)]);
        transaction.put([removedRunEntity(removed, why, now())]);
      });
    },
  };
}
