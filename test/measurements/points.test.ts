import { RunMeasurements } from '../../shared/features/measurements/ingest/collect';
import { startLab } from '../support/lab';
import { MODULE, point, post, range } from './reports';

it('gives a labeled point as a line, and any other as percentiles and a histogram', async () => {
  const lab = await startLab();
  const points = [
    point({ name: 'throughput', labels: ['4', '64', '4', '__proto__'], values: [10, 30, 20, 5] }),
    point({ values: [...range(1, 100), 5_000_000_123] }),
    point({ name: 'silent', values: [] }),
  ];
  const { path } = await post(lab, { points });
  const [latency, silent, throughput] = await lab.list(`${path}/profiling`, { limit: 2 });
  expect(latency.spread).toEqual({ count: 101, min: 1, p25: 26, median: 51, p75: 76, max: 5_000_000_123 });
  expect(await lab.get(`${path}/profiling/${silent.id}`)).toMatchObject({ percentiles: [], histogram: [] });

  const { line } = await lab.get(`${path}/profiling/${throughput.id}`);
  expect(line.map(({ label, median }) => [label, median])).toEqual([
    ['4', 15],
    ['64', 30],
    ['__proto__', 5],
  ]);
  expect(await lab.get(`${path}/profiling/${throughput.id}/values`)).toEqual({
    values: [10, 30, 20, 5],
    labels: ['4', '64', '4', '__proto__'],
  });

  const { percentiles, histogram } = await lab.get(`${path}/profiling/${latency.id}`, { trim: 1 });
  expect(percentiles).toContainEqual({ percentile: 90, value: 91 });
  expect([histogram[0].from, histogram.at(-1).to]).toEqual([2, 100]);
  expect(histogram.reduce((sum, { count }) => sum + count, 0)).toBe(99);
  await expect(lab.get(`${path}/profiling/none`)).rejects.toThrow('404 There is no profiling point');
});

it('keeps points of one name apart by case and options, and pools their repeats', async () => {
  const lab = await startLab();
  const { path } = await post(lab, {
    points: [
      point({ values: [1], options: ['a=1', 'b=2'] }),
      point({ values: [3], options: ['b=2', 'a=1'] }),
      point({ values: [50], options: ['a=2'] }),
    ],
    cases: ['first', 'second'].map((name, at) => ({ name, points: [point({ values: [700 + at] })] })),
  });
  expect(await lab.get(path)).toMatchObject({ profilingPointCount: 4 });
  await lab.runAlerts();
  const medians = (await lab.list(`${MODULE}/performance`)).map(({ latest }) => latest.median);
  expect(medians.sort((a, b) => a - b)).toEqual([2, 50, 700, 701]);
});

it('takes two reports that differ only in one value as two runs', async () => {
  const lab = await startLab();
  const values = range(1, 9);
  const first = await post(lab, { points: [point({ values })] });
  const second = await post(lab, { points: [point({ values: values.with(1, 3) })] });
  expect(second.id).not.toBe(first.id);
});

it('refuses a point whose name is past the limit', async () => {
  const lab = await startLab();
  const benchmarks = [{ name: 'x'.repeat(200_000), real_time: 1 }];
  const upload = await lab.upload(JSON.stringify({ context: { mhz_per_cpu: 1 }, benchmarks }), { module: 'VtsLight' });
  expect(upload).toMatchObject({ status: 'rejected', error: expect.stringContaining('limit of 128 KiB') });
});

it('refuses more values than a run may hold', () => {
  const measurements = new RunMeasurements();
  const values = Array(20_000_001);
  expect(() => measurements.addProfilingPoint({ name: 'latency', options: [], labels: [], values })).toThrow(
    'limit of 20,000,000 profiling values',
  );
});
