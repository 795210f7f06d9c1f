// Inputs that other dashboards were reported to misread, sent through the whole product.
import { modulePath } from '../../testing/client';
import { junitXml } from '../../testing/inputs';
import { encodeMessage } from '../../testing/inputs/protobuf';
import { serve } from '../support/cli';
import { startLab } from '../support/lab';
import { sized } from '../support/size';
import { CTS_V1, moduleXml, resultXml, suiteXml, zipOf } from './files';

const lab = await startLab();
let uploads = 0;

async function runOf(upload) {
  expect(upload).toMatchObject({ status: 'ingested', runCount: 1 });
  const path = `${modulePath(upload.runs[0].module)}/runs/${upload.runs[0].id}`;
  return { upload, path, run: await lab.get(path), cases: await lab.list(`${path}/cases`) };
}

const ingest = async (content, parameters = {}) =>
  runOf(await lab.upload(content, { module: `module${++uploads}`, ...parameters }));
const suites = (...elements) => `<testsuites>${elements.join('')}</testsuites>`;
const verdictsOf = ({ cases }) => Object.fromEntries(cases.map(({ name, verdict }) => [name, verdict]));
const PASS = '<testcase classname="C" name="t"/>';
const FAIL = '<testcase classname="C" name="t"><failure message="went wrong">at C.t</failure></testcase>';

it('keeps 176 results under 108 names, and shows both counts', async () => {
  const elements = Array.from({ length: 176 }, (_, index) => `<testcase name="t${index % 108}"/>`);
  const { upload, run, cases } = await ingest(suiteXml(elements.join('')), { repeats: 'retries' });
  expect([upload.counts.results, run.resultCount, run.passCount]).toEqual([176, 176, 108]);
  expect(cases.flatMap(({ attempts, result }) => attempts ?? [result])).toHaveLength(176);
});

it('keeps awkward names exactly, in storage and in URLs', async () => {
  const names = [
    'test[a/b]',
    'abs(1)',
    'abs(-1)',
    '100%',
    '%2F',
    'a#b',
    '..',
    `"it's"`,
    'テスト',
    'a+b ',
    '__proto__',
    'x'.repeat(300),
  ];
  const elements = names.map((name) => `<testcase name="${name.replaceAll('"', '&quot;')}"/>`);
  const module = '../suite/100% #1?';
  const { run, path, cases } = await ingest(suiteXml(elements.join(''), { name: 'a/b' }), { module });
  expect(run.module).toBe(module);
  expect(cases.map(({ name }) => name).sort()).toEqual([...names].sort());
  for (const name of names) expect((await lab.get(`${path}/case`, { name })).name).toBe(name);
});

it.each([
  ['JUnit', (text) => suiteXml(`<testcase name="t"><failure message="${text}"><![CDATA[\0]]></failure></testcase>`)],
  [
    'Tradefed',
    (text) =>
      resultXml(
        moduleXml(
          `<Test name="t" result="fail"><Failure message="${text}"><StackTrace>\0</StackTrace></Failure></Test>`,
        ),
      ),
  ],
])('keeps a %s run that has characters which XML forbids', async (_, fileWith) => {
  const { cases } = await ingest(fileWith('\x1b[31mred&#0;&#x1B;&#xFFFF;'));
  expect(cases).toMatchObject([{ verdict: 'failed', message: '\\x1b[31mred\\x00\\x1b\ufffd', trace: '\\x00' }]);
});

it("reads a local time in the upload's zone, whatever the server's is", async () => {
  const server = await serve({ environment: { TZ: 'Pacific/Auckland' } });
  async function startOf(module, timestamp, parameters = {}) {
    await server.upload(suiteXml(PASS, { timestamp }), { module, ...parameters });
    return (await server.list(`/tests/${module}/runs`))[0].startedAt;
  }
  expect(await startOf('a', '2026-07-01T12:00:00')).toBe('2026-07-01T12:00:00.000Z');
  expect(await startOf('b', '2026-07-01T12:00:00', { zone: 'America/New_York' })).toBe('2026-07-01T16:00:00.000Z');
  expect(await startOf('c', '2026-07-01T12:00:00+02:00', { zone: 'America/New_York' })).toBe(
    '2026-07-01T10:00:00.000Z',
  );
});

it('starts a merged file at its earliest suite', async () => {
  const { run } = await ingest(
    suites(
      suiteXml(PASS, { timestamp: '2026-07-01T12:00:05Z' }),
      suiteXml(PASS, { name: 'b', timestamp: '2026-07-01T12:00:00Z' }),
    ),
  );
  expect(run.startedAt).toBe('2026-07-01T12:00:00.000Z');
});

it('counts cases at any depth, and needs no times', async () => {
  const { upload, run } = await ingest(suites(suiteXml(`${suiteXml(suiteXml(FAIL))}<testcase name="outer"/>`)));
  expect(run).toMatchObject({ passCount: 1, failCount: 1, startedAt: upload.receivedAt });
});

it.each([
  ['a flakyFailure', suiteXml(FAIL.replaceAll('failure', 'flakyFailure'))],
  ['a failure and then a pass', suiteXml(FAIL + PASS)],
  [
    'attempts listed out of order',
    suites(suiteXml(PASS, { timestamp: '2026-07-01T12:01:00' }), suiteXml(FAIL, { timestamp: '2026-07-01T12:00:00' })),
  ],
])('makes one flaky verdict of %s, with the failure text', async (_, file) => {
  expect((await ingest(file, { repeats: 'retries' })).cases).toMatchObject([
    { name: 'C#t', verdict: 'flaky', message: 'went wrong', trace: 'at C.t' },
  ]);
});

describe('a pass never hides a failure', () => {
  const on = (device) => `<properties><property name="device" value="${device}"/></properties>`;

  it.each([
    ['in another suite', () => suites(suiteXml(FAIL, { name: 'x' }), suiteXml(PASS, { name: 'y' }))],
    ['on another host', () => suites(suiteXml(FAIL, { hostname: 'x' }), suiteXml(PASS, { hostname: 'y' }))],
    ['on another device', () => suites(suiteXml(on('x') + FAIL), suiteXml(on('y') + PASS))],
    ['in another file', () => zipOf({ 'day1/x': suiteXml(FAIL), 'day1/y': suiteXml(PASS) })],
  ])('%s', async (_, make) => {
    expect(verdictsOf(await ingest(await make()))).toEqual({ 'C#t [x]': 'failed', 'C#t [y]': 'passed' });
  });

  it('of a jest test with the same title', async () => {
    const { run } = await ingest(`<testsuites name="jest tests">${suiteXml(FAIL + PASS)}</testsuites>`);
    expect(run).toMatchObject({ passCount: 1, failCount: 1, flakyCount: 0 });
  });

  it("of the same name in a host's report", async () => {
    const body = encodeMessage({
      2: {
        2: 'VtsTwice',
        11: [
          { 1: 't', 11: 2 },
          { 1: 't', 11: 1 },
        ],
      },
    }).toString('base64');
    const { run, cases } = await runOf(await lab.postReport(body));
    expect(run).toMatchObject({ passCount: 1, failCount: 1, flakyCount: 0 });
    expect(verdictsOf({ cases })['t [2]']).toBe('passed');
  });
});

it('stores no IMEI or subscriber number of a CTS v1 result', async () => {
  const answers = await runOf(await lab.upload(CTS_V1));
  expect(answers.run.failCount).toBe(2);
  expect(JSON.stringify(answers)).not.toMatch(/490154203237518|310260123456789/);
});

it('takes many cases in a small heap, and lists them by the page', async () => {
  // The heap cannot hold the larger number.
  const cases = sized(30_000, 800_000);
  const server = await serve({ environment: { NODE_OPTIONS: '--max-old-space-size=192' } });
  const upload = await server.upload(Buffer.concat([...junitXml({ cases, traceFrames: 2 })]), {
    module: 'big',
  });
  expect(upload.counts.results).toBe(cases);
  const path = `/tests/big/runs/${upload.runs[0].id}/cases`;
  const page = await server.get(path, { limit: 1000 });
  expect([page.items.length, typeof page.nextCursor]).toEqual([1000, 'string']);
  expect(await server.list(path, { verdict: 'failed' })).toHaveLength(upload.counts.fail);
});
