// The functions' peak memory, which docs/deploy.md rests on. After a build: npx tsx bench/cloud/measure.ts
import { acceptContent } from '../../shared/features/uploads/accept';
import { deploy } from '../../testing/cloud/deployment';
import { hostReportBody, tradefedXml } from '../../testing/inputs';

const DAY_MS = 24 * 3600_000;

const lab = await deploy();
const { cloud, api, functions } = lab;
const buildOf = (day: number) => ({ build: `${1000 + day}`, start: Date.now() - (30 - day) * DAY_MS, seed: day });

async function memory() {
  const peaks = {};
  async function note(load: string, work: () => Promise<unknown>) {
    const began = performance.now();
    await work();
    peaks[load] = { seconds: Math.round((performance.now() - began) / 1000) };
    for (const [name, { peakMemory }] of Object.entries(functions)) peaks[load][name] = (await peakMemory()) >> 20;
  }

  await note('at rest', async () => {});
  const largestReport = Buffer.alloc(32_000_000, hostReportBody({ cases: 300, token: 'anonymous' }).replace(/=+$/, ''));
  await note('80 anonymous reports of 32 MB at once', () =>
    Promise.allSettled(Array.from({ length: 80 }, () => lab.postAsHost(largestReport))),
  );
  for (const [cases, modules] of [
    [2_200_000, 300],
    [5_000_000, 1],
  ]) {
    for (const day of [modules, modules + 1]) {
      const file = Buffer.concat([...tradefedXml({ ...buildOf(day % 20), cases, modules, failureShare: 0.005 })]);
      await acceptContent(cloud.services, { kind: 'file', parameters: {}, uploadedBy: 'measure' }, file);
      await note(`ingest of ${cases} cases in ${modules} modules (${day})`, cloud.pubsub.drained);
      await note(`its alert job (${day})`, api.runAlerts);
      cloud.storage.objects.clear();
    }
  }
  console.log('Peak MiB so far:');
  console.table(peaks);
}

await memory().finally(lab.stop);
