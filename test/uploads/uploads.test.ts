import { gzipSync } from 'node:zlib';
import { createIngest } from '../../shared/features/uploads/ingest';
import { changeUpload } from '../../shared/features/uploads/store/upload';
import { Contention } from '../../shared/platform/faults';
import { hostReportBody, tradefedXml as generatedXml } from '../../testing/inputs';
import { zipOf } from '../formats/files';
import { embeddedServices, startLab } from '../support/lab';
import { sized } from '../support/size';
import { tradefedXml } from '../support/tradefed';
import { labOver } from '../upkeep/support';

const modules = [{ name: 'M', cases: { a: 'pass', b: ['fail', 'boom'] } }];
const XML = tradefedXml({ modules });
const HOUR_MS = 3600_000;

/** The services, with some methods of one port replaced. */
const replacing = (port, methodsOf) => (services) => ({
  ...services,
  [port]: Object.assign(Object.create(services[port]), methodsOf(services[port])),
});
const storedKeys = async ({ services }, kind) => services.entities.queryKeys({ kind, limit: 10_000 });

describe('one run', () => {
  it('comes of an upload that is sent many times at once', async () => {
    const lab = await startLab();
    const uploads = await Promise.all([1, 2, 3, 4].map(() => lab.upload(XML)));
    expect(new Set(uploads.map(({ id }) => id)).size).toBe(1);
    expect(await lab.list('/tests/M/runs')).toHaveLength(1);
    const objects = [];
    for await (const object of lab.services.objects.list('uploads/')) objects.push(object);
    expect(objects).toHaveLength(1);
  });

  it('comes of an upload that is delivered twice at once, and ingested again later', async () => {
    const lab = await startLab({ adapt: replacing('topic', () => ({ publish: async () => {} })) });
    const uploadId = await lab.send(XML);
    const { deliver } = createIngest(lab.services);
    await Promise.all([deliver({ uploadId }), deliver({ uploadId })]);
    await lab.call('POST', `/uploads/${uploadId}/ingest`);
    await deliver({ uploadId });
    expect(await lab.list('/tests/M/runs')).toMatchObject([{ passCount: 1, failCount: 1 }]);
    expect(await lab.list('/uploads')).toMatchObject([{ status: 'ingested', counts: { results: 2 } }]);
  });

  it('comes of a file, its gzip and its zip', async () => {
    const lab = await startLab();
    const ids = [];
    for (const body of [XML, gzipSync(XML), await zipOf({ 'results/test_result.xml': XML })])
      ids.push((await lab.upload(body)).id);
    const runs = await lab.list('/tests/M/runs');
    expect(runs).toHaveLength(1);
    expect((await lab.get(`/tests/M/runs/${runs[0].id}`)).uploadIds).toEqual(ids);
  });

  it('comes of a file with no start time, however often it is ingested', async () => {
    const lab = await startLab();
    const { id, receivedAt } = await lab.upload('<testsuite name="s"><testcase name="a"/></testsuite>', {
      module: 'M',
    });
    lab.clock.offset = HOUR_MS;
    await lab.call('POST', `/uploads/${id}/ingest`);
    await lab.outcome(id);
    expect(await lab.list('/tests/M/runs')).toMatchObject([{ startedAt: receivedAt }]);
  });
});

it('keeps apart names that differ only in half a surrogate pair', async () => {
  const lab = await startLab();
  const cases =
    '<testcase name="a&#55357;"><failure/></testcase><testcase name="a&#55358;"/><testcase name="a&#55357;&#56832;"/>';
  const { runs } = await lab.upload(`<testsuite>${cases}</testsuite>`, { module: 'M' });
  expect(await lab.list(`/tests/M/runs/${runs[0].id}/cases`)).toMatchObject([
    { name: 'a\\ud83d', verdict: 'failed' },
    { name: 'a\\ud83e', verdict: 'passed' },
    { name: 'a😀', verdict: 'passed' },
  ]);
});

it('keeps apart the hosts and ABIs that start in the same microsecond', async () => {
  const lab = await startLab();
  await lab.upload(tradefedXml({ modules: [...modules, { ...modules[0], abi: 'armeabi-v7a' }] }));
  await lab.upload(tradefedXml({ modules, host: 'host-2' }));
  const runs = await lab.list('/tests/M/runs');
  expect(new Set(runs.map(({ startedAt }) => startedAt)).size).toBe(1);
  expect(runs.map(({ host, abi }) => `${host} ${abi}`).sort()).toEqual([
    'host-1 arm64-v8a',
    'host-1 armeabi-v7a',
    'host-2 arm64-v8a',
  ]);
});

it('shows a run of many cases and coverage files whole or not at all', async () => {
  const [cases, coverageFiles] = sized([5000, 1100], [100_000, 2000]);
  const runsSeen = [];
  // Each write fails the first time, as if the function had died there.
  let writes = 0;
  let furthest = 0;
  const failOnce = (write) => async (argument) => {
    if (++writes <= furthest) return write(argument);
    runsSeen.push((await storedKeys(lab, 'TestRun')).length);
    [furthest, writes] = [writes, 0];
    throw new Error('died');
  };
  const lab = await startLab({ adapt: replacing('topic', () => ({ publish: async () => {} })) });
  const body = hostReportBody({ module: 'M', cases, coverageFiles });
  const { id } = await (await fetch(`${lab.url}/api/datastore`, { method: 'POST', body })).json();
  const dying = replacing('entities', (entities) => ({ put: failOnce((list) => entities.put(list)) }))(lab.services);
  while ((await storedKeys(lab, 'TestRun')).length === 0)
    await createIngest(dying)
      .deliver({ uploadId: id })
      .catch(() => {});

  expect(runsSeen.length).toBeGreaterThan(2);
  expect(runsSeen.slice(0, -1)).not.toContain(1);
  const [run] = await lab.list('/tests/M/runs');
  expect(await lab.list(`/tests/M/runs/${run.id}/cases`)).toHaveLength(cases);
  expect(run.coverage.files).toBe(coverageFiles);
  expect(await storedKeys(lab, 'Coverage')).toHaveLength(coverageFiles);
});

it('keeps the plan run at every step while an upload is ingested again', async () => {
  const planRunsSeen = [];
  const lab = await startLab({ adapt: replacing('topic', () => ({ publish: async () => {} })) });
  const uploadId = await lab.send(XML, { plan: 'nightly' });
  await createIngest(lab.services).deliver({ uploadId });
  await lab.call('POST', `/uploads/${uploadId}/ingest`);
  const watched = replacing('entities', (entities) => ({
    async transact(work) {
      planRunsSeen.push((await lab.list('/plan-runs')).length);
      return entities.transact(work);
    },
  }))(lab.services);
  await createIngest(watched).deliver({ uploadId });
  expect(new Set(planRunsSeen)).toEqual(new Set([1]));
});

it.each(['vts', 'vts --shard-count 2 --shard-index 0'])(
  'keeps the plan run of "%s" wherever a second delivery of a re-ingest dies',
  async (command) => {
    const xmlOf = (names) => tradefedXml({ command, modules: names.map((name) => ({ ...modules[0], name })) });
    for (let moment = 2, hasDied = true; hasDied; moment++) {
      const lab = await labOver(embeddedServices());
      const { id: uploadId } = await lab.upload(xmlOf(['M', 'Misread']));
      // Other bytes stand in for a release that reads the same ones differently.
      const bytes = Buffer.from(xmlOf(['M']));
      await lab.raw.objects.put('uploads/1', bytes);
      await changeUpload(lab.services, uploadId, (upload) => ({ ...upload, object: 'uploads/1', bytes: bytes.length }));
      await lab.call('POST', `/uploads/${uploadId}/ingest`);
      let calls = 0;
      lab.hooks.before = async () => {
        // The first delivery ends just after the second has found the upload queued.
        if (++calls === 2) await createIngest(lab.raw).deliver({ uploadId });
        if (calls >= moment) throw new Error('died');
      };
      hasDied = await lab.ingest.deliver({ uploadId }).then(
        () => false,
        () => true,
      );
      lab.hooks.before = undefined;
      expect([moment, await lab.list('/plan-runs')]).toMatchObject([moment, [{ modulesDone: 1 }]]);
    }
  },
);

it('runs a contended transaction again', async () => {
  let attempts = 0;
  const lab = await startLab({
    adapt: replacing('entities', (entities) => ({
      transact: (work) => (++attempts <= 3 ? Promise.reject(new Contention('busy')) : entities.transact(work)),
    })),
  });
  expect(await lab.upload(XML)).toMatchObject({ status: 'ingested' });
  expect(await (await lab.request('/metrics')).text()).toContain('\nvts_contention_retries_total 3\n');
});

describe('bad input', () => {
  const large = Buffer.concat([...generatedXml({ cases: 30_000, modules: 5 })]);

  it.each([
    ['a file that breaks off in its last module', large.subarray(0, -500), /line \d+/],
    ['an unknown file', 'a shopping list', /format/i],
    [
      'a case name past the limit',
      tradefedXml({ modules: [{ name: 'M', cases: { ['é'.repeat(9000)]: 'pass' } }] }),
      /16 KiB/,
    ],
    ['a module named ..', tradefedXml({ modules: [...modules, { name: '..', cases: {} }] }), /cannot be named/],
  ])('such as %s is rejected with its cause, and stores nothing', async (_, body, cause) => {
    const lab = await startLab();
    expect(await lab.upload(body)).toMatchObject({ status: 'rejected', error: expect.stringMatching(cause) });
    for (const kind of ['Test', 'TestRun', 'TestCaseRun', 'DeviceInfo'])
      expect(await storedKeys(lab, kind)).toEqual([]);
    expect(await lab.list('/uploads', { status: 'rejected' })).toHaveLength(1);
    expect(await lab.list('/uploads', { status: 'ingested' })).toEqual([]);
  });

  it.each([
    ['', {}, /400 .*empty/],
    [XML, { brnach: 'main' }, /400 .*brnach/],
    [XML, { start: 'yesterday' }, /400 .*start.*ISO 8601/],
    [XML, { link: 'javascript:alert(1)' }, /400 .*link/],
  ])('is refused at the door where that is possible (%#)', async (body, query, refusal) => {
    const lab = await startLab();
    await expect(lab.send(body, query)).rejects.toThrow(refusal);
    expect(await lab.list('/uploads')).toEqual([]);
  });

  it("is refused when a host's report is past 32 MB", async () => {
    const lab = await startLab();
    await expect(lab.postReport(Buffer.alloc(32_000_001, 'A'))).rejects.toThrow(/413 .*32 MB/);
  });
});

describe('an upload that was accepted', () => {
  it('is found by the scheduled job if its message was lost', async () => {
    let isLosing = true;
    const lab = await startLab({
      adapt: replacing('topic', (topic) => ({
        publish: (message) => (isLosing ? Promise.reject(new Error('down')) : topic.publish(message)),
      })),
    });
    const id = await lab.send(XML);
    isLosing = false;
    expect(await lab.runAlerts()).toMatchObject({ reviveUploads: 0 });
    lab.clock.offset = HOUR_MS;
    expect(await lab.runAlerts()).toMatchObject({ reviveUploads: 1 });
    expect(await lab.outcome(id)).toMatchObject({ status: 'ingested' });
  });

  it('is set aside with its reason if ingest keeps failing, and taken up again later', async () => {
    let isFailing = true;
    const lab = await startLab({
      adapt: replacing('objects', (objects) => ({
        read(...range) {
          if (isFailing) throw new Error('the bucket is gone');
          return objects.read(...range);
        },
      })),
      delivery: { maxAttempts: 2 },
    });
    const { id, ...upload } = await lab.upload(XML);
    expect(upload).toMatchObject({ status: 'rejected', error: expect.stringContaining('the bucket is gone') });
    isFailing = false;
    lab.clock.offset = HOUR_MS;
    await lab.runAlerts();
    expect(await lab.outcome(id)).toMatchObject({ status: 'ingested' });
  });

  it('can be downloaded as it was sent', async () => {
    const lab = await startLab();
    const { id } = await lab.upload(XML, { fileName: 'a"b\r\n.xml' });
    const response = await lab.request(`/uploads/${id}/raw`);
    expect(response.headers.get('content-type')).toBe('application/octet-stream');
    expect(await response.text()).toBe(XML);
  });
});

it("lets an upload's parameters override its file", async () => {
  const lab = await startLab();
  const labels = { branch: 'main', target: 't', abi: 'x86', build: 'P12', testBuild: '7', host: 'h' };
  await lab.upload(XML, { ...labels, module: 'N', start: '2026-03-07T10:00:00+02:00', link: 'https://ci.example/1' });
  const [{ id }] = await lab.list('/tests/N/runs');
  expect(await lab.get(`/tests/N/runs/${id}`)).toMatchObject({
    ...labels,
    type: 'presubmit',
    startedAt: '2026-03-07T08:00:00.000Z',
    endedAt: '2026-03-07T08:01:00.000Z',
    links: ['https://ci.example/1'],
  });
});
