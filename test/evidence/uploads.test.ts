import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { jest } from '@jest/globals';
import { copyDataFolder } from '../../cli/transfer/folders';
import { rebuild } from '../../shared/features/uploads';
import { createServices } from '../../shared/storage/services';
import { clientOf } from '../../testing/client';
import { startCloud } from '../../testing/stand-ins';
import { until } from '../../testing/until';
import { suiteXml, zipOf } from '../formats/files';
import { embeddedServices, serveApi, startLab } from '../support/lab';
import { afterTests, scratchFolder } from '../support/scratch';
import { evidenceOf, logged, logOf, nativeCrash, PNG, ran, resultXml, STAMP, START } from './support';

const DAY_MS = 24 * 3600_000;
const failed = (trace = 'It broke') => ({ trace });
const crash = (offset) => logged('F DEBUG   ', nativeCrash('cameraserver', offset));
const inLogs = (files, stamp = STAMP) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`logs/${stamp}/inv_1/${name}`, content]));
const session = (xml, files, stamp = STAMP) =>
  zipOf({ [`results/${stamp}/test_result.xml`]: xml, ...inLogs(files, stamp) });

const RESULTS = resultXml(
  {
    One: { 'a.A#ok': 'pass', 'a.A#bad': failed('psk=hunter22') },
    Two: { 'b.B#bad': failed('Other'), 'Suite#native': failed() },
  },
  { head: { command_line_args: 'cts --wifi-psk opensesame' } },
);
const BAD = ran('a.A#bad', 'fail', [logged('W Wifi', 'joins with opensesame as jo@example.com'), crash(11)]);
const LOGS = {
  'device_logcat_test_SER1_1.txt.gz': gzipSync(
    logOf(crash(99), ran('a.A#ok', 'pass'), BAD, ran('b.B#bad', 'died', crash(22))),
  ),
  'a.A#bad-SER1-screenshot-on-failure_2.png': PNG,
};

async function sendLogs(lab, { id }, files) {
  const sent = await lab.send(await zipOf(files), { logsOf: id });
  await until(async () => (await lab.request(`/uploads/${sent}`)).status === 404, 'the end of the logs');
}

it('opens a failure on its own part, masked, with its crash and its screenshot, from a zip of both folders', async () => {
  const lab = await startLab();
  expect(await lab.upload(await session(RESULTS, LOGS))).toMatchObject({ status: 'ingested', warnings: [] });
  const { log, crashes, files } = await evidenceOf(lab, 'One', 'a.A#bad');
  expect(log).toBe(logOf(BAD).replace(/opensesame|jo@example.com/g, '[removed]'));
  expect(crashes).toMatchObject([{ kind: 'native', process: 'cameraserver', line: 3 }]);
  const [picture, text] = await Promise.all(files.map(({ url }) => fetch(lab.url + url)));
  expect([Buffer.from(await picture.arrayBuffer()), await text.text()]).toEqual([PNG, log]);

  const whole = await evidenceOf(lab, 'Two', 'Suite#native');
  expect(whole).toMatchObject({ crashes: [], logs: [{ isOwn: false }], log: expect.stringContaining('ok(a.A)') });
  expect(await evidenceOf(lab, 'One', 'a.A#ok')).toMatchObject({ log: '', crashes: [], files: [] });

  const [{ id }] = await lab.list('/tests/One/runs');
  const lines = async (query) =>
    (await lab.list(`/tests/One/runs/${id}/evidence/lines`, { name: 'a.A#bad', ...query })).map(({ line }) => line);
  expect(await lines({ level: 'W', limit: 3 })).toEqual([2, 3, 4, 5, 6, 7, 8, 9]);
  expect(await lines({ tag: 'wifi, TestRunner', from: 2 })).toEqual([2, 10, 11]);
  expect([await lines({ search: 'SIGabrt' }), await lines({ search: 'jo@' })]).toEqual([[5], []]);
  expect(JSON.stringify(await lab.list(`/tests/One/runs/${id}/cases`))).not.toContain('hunter22');
});

it('joins clusters by the crashes of logs that come later, keeps the IDs, and keeps it all in a rebuild', async () => {
  const lab = await startLab();
  const upload = await lab.upload(RESULTS);
  await lab.runAlerts();
  const told = await lab.list('/notifications');
  expect(await lab.list('/clusters')).toHaveLength(3);
  await sendLogs(lab, upload, inLogs(LOGS));
  const before = await evidenceOf(lab, 'One', 'a.A#bad');
  expect(before.log).not.toContain('opensesame');
  for (const step of [() => {}, () => rebuild(createServices(lab.services), () => {})]) {
    await step();
    await lab.runAlerts();
    expect((await lab.list('/clusters')).map(({ moduleCount }) => moduleCount)).toEqual([2, 1]);
    expect(await evidenceOf(lab, 'One', 'a.A#bad')).toEqual(before);
    expect(await lab.list('/notifications')).toEqual(told);
  }
  expect(await lab.list('/uploads')).toMatchObject([{ id: upload.id }]);
  expect((await lab.upload(await session(RESULTS, LOGS))).runs).toEqual(upload.runs);
});

it('blames no crash of a process that also crashes during tests that pass', async () => {
  const lab = await startLab();
  const loop = (offset) => logged('F DEBUG   ', nativeCrash('vendor.daemon', offset), { pid: offset });
  const own = logged('E ActivityManager', ['ANR in com.slow', 'Reason: Stuck']);
  const log = logOf(
    [1, 2, 3].map((at) => ran(`a.A#ok${at}`, 'pass', loop(at))),
    ran('a.A#bad', 'fail', loop(4)),
    ran('b.B#bad', 'fail', [loop(5), own]),
  );
  await lab.upload(await session(RESULTS, { 'device_logcat_test_SER1_1.txt': log }));
  await lab.runAlerts();
  expect((await evidenceOf(lab, 'One', 'a.A#bad')).crashes).toMatchObject([{ kind: 'native', isBackground: true }]);
  const reasons = (await lab.list('/clusters')).map(({ reason }) => reason);
  expect(reasons.sort()).toEqual(['Crash signature: ANR in com.slow: Stuck', 'It broke', 'psk=[removed]']);
});

it('keeps the results when their logs are damaged, and says what was left out', async () => {
  const lab = await startLab();
  const cut = LOGS['device_logcat_test_SER1_1.txt.gz'].subarray(0, 40);
  const upload = await lab.upload(await session(RESULTS, { ...LOGS, 'device_logcat_test_SER1_1.txt.gz': cut }));
  expect(upload).toMatchObject({ runCount: 2, warnings: [expect.stringMatching(/device_logcat.*left out/)] });
  expect((await evidenceOf(lab, 'One', 'a.A#bad')).files).toHaveLength(1);
  await expect(lab.send('x', { logsOf: 'nothing' })).rejects.toThrow('404');
});

it("tells one name's runs apart by the host logs, and takes each module's device from them", async () => {
  const lab = await startLab();
  const cases = { 'a.A#t': failed() };
  const xml = resultXml(
    { 'arm64-v8a M': cases, 'armeabi-v7a M': cases, 'x86 M': cases },
    { head: { devices: 'a:1,a:12' } },
  );
  const hostLog = (serial, abis) =>
    logOf(
      abis.map((abi) => [
        `03-01 10:00:00 I/ITestSuite: ${serial} running 1 modules: [${abi} M]`,
        `03-01 10:00:00 D/ModuleDefinition: Running module ${abi} M`,
        `03-01 10:00:00 I/ModuleListener: [1/1] ${serial} a.A#t FAILURE: It broke`,
      ]),
    );
  const logcat = (abis) => logOf(abis.map((abi) => ran('a.A#t', 'fail', logged('D Abi', abi))));
  const shards = [
    ['a:1', ['x86', 'arm64-v8a']],
    ['a:12', ['armeabi-v7a']],
  ];
  const files = shards.flatMap(([serial, abis], at) => [
    [`host_log_${at}.txt`, hostLog(serial, abis)],
    [`device_logcat_test_${serial}_7.txt`, logcat(abis)],
  ]);
  await lab.upload(await session(xml, Object.fromEntries(files)));
  for (const [serial, abis] of shards) {
    for (const abi of abis) {
      expect(await evidenceOf(lab, 'M', 'a.A#t', { abi })).toMatchObject({ serial, log: expect.stringContaining(abi) });
    }
  }
  await lab.runAlerts();
  const [{ id }] = await lab.list('/clusters');
  expect((await lab.get(`/clusters/${id}/bug`)).description).toMatch(/armeabi-v7a · a:12$/m);
});

it.each([[[0, 1]], [[1, 0]]])(
  'carries evidence over to a retry, when the attempts come in the order %j',
  async (order) => {
    const lab = await startLab();
    const history = `<RunHistory><Run start="${START}"/></RunHistory>`;
    const modulesOf = (trace) => ({ One: { 'a.A#bad': failed(), 'b.B#bad': failed(trace) } });
    const retry = resultXml(modulesOf('Now another way'), { start: START + 9000, history });
    const attempts = [
      await session(resultXml(modulesOf('One way')), LOGS),
      await session(retry, { 'device_logcat_test_SER1_3.txt': logOf(logged('D Idle', 'x')) }, '2026.03.01_00.00.09'),
    ];
    const uploads = [];
    for (const at of order) uploads[at] = await lab.upload(attempts[at]);
    await lab.call('DELETE', `/uploads/${uploads[0].id}`);
    expect(await evidenceOf(lab, 'One', 'a.A#bad')).toMatchObject({ isCarried: true, crashes: [{ kind: 'native' }] });
    expect((await evidenceOf(lab, 'One', 'b.B#bad')).log).toContain('Idle');
  },
);

it("takes JUnit's output and attachments, and serves none as a page", async () => {
  const lab = await startLab();
  const output = ['said', '[[ATTACHMENT|/ci/b/shot.png]]', '[[ATTACHMENT|page.svg]]', '[[ATTACHMENT|gone.png]]'].join(
    '\n',
  );
  const xml = suiteXml(`<testcase classname="c" name="t"><failure/><system-out>${output}</system-out></testcase>
    <testcase classname="c" name="u"><failure/></testcase><system-err>of the suite</system-err>`);
  const zip = await zipOf({
    'junit.xml': xml,
    'a/shot.png': 'other',
    'b/shot.png': PNG,
    'page.svg': '<svg onload="x()"/>',
  });
  expect((await lab.upload(zip, { module: 'M' })).warnings).toEqual([expect.stringContaining('lacks 1 attachment')]);
  const { log, files } = await evidenceOf(lab, 'M', 'c#t');
  expect(log).toBe(`${output}\n`);
  const headersOf = async (name) =>
    Object.fromEntries((await fetch(lab.url + files.find((file) => file.name === name).url)).headers);
  expect(await headersOf('shot.png')).toMatchObject({ 'content-type': 'image/png' });
  expect(await headersOf('page.svg')).toMatchObject({
    'content-type': 'text/plain; charset=utf-8',
    'content-disposition': expect.stringMatching(/^attachment/),
    'content-security-policy': expect.stringContaining('sandbox'),
    'x-content-type-options': 'nosniff',
  });
  expect((await evidenceOf(lab, 'M', 'c#u')).log).toBe('of the suite\n');
});

const junitOn = (device) =>
  suiteXml(
    `<properties><property name="device" value="${device}"/></properties><testcase classname="a.A" name="t"><failure/></testcase>`,
  );
const firebase = (device) =>
  ['started: t(a.A)', device, 'failed: t(a.A)'].map((text) => `03-01 10:00:00.000: I/TestRunner(5): ${text}`);
it.each([
  [
    'Android Gradle',
    (device) => ({
      [`TEST-${device}.xml`]: junitOn(device),
      [`${device}/logcat-a.A-t.txt`]: logOf(ran('a.A#t', 'fail', logged('D On', device))),
    }),
  ],
  [
    'Firebase Test Lab',
    (device) => ({ [`${device}/test_result_1.xml`]: junitOn(device), [`${device}/logcat`]: logOf(firebase(device)) }),
  ],
])('gives each device of %s its own logcat', async (_, filesOf) => {
  const lab = await startLab();
  const { runs } = await lab.upload(await zipOf({ ...filesOf('Pixel'), ...filesOf('Tablet') }), { module: 'M' });
  const names = (await lab.list(`/tests/M/runs/${runs[0].id}/cases`)).map(({ name }) => name);
  const logs = await Promise.all(names.map(async (name) => (await evidenceOf(lab, 'M', name)).log));
  expect(logs.map((log) => log.match(/Pixel|Tablet/g))).toEqual([['Pixel'], ['Tablet']]);
});

it("takes Mobly's log and excerpts, and Tradefed's links", async () => {
  const lab = await startLab();
  const record = '---\nTest Name: test_pair\nTest Class: Bt\nResult: FAIL\nType: Record\n---\nType: Summary\n';
  const said = ['[Test] test_pair', 'pairing', '[Test] test_pair FAIL', 'later'].map(
    (text) => `03-01 10:00:00.000 INFO ${text}`,
  );
  const excerpt = { 'Bt/test_pair-1772359200000/logcat,S1,phone,test_pair.txt': logOf(crash(11)) };
  await lab.upload(await zipOf({ 'test_summary.yaml': record, 'test_log.INFO': logOf(said), ...excerpt }), {
    module: 'M',
  });
  const { logs, crashes } = await evidenceOf(lab, 'M', 'Bt#test_pair');
  expect([logs.map(({ lineCount }) => lineCount), crashes.length]).toEqual([[7, 3], 1]);

  const links =
    '<Logcat file_name="l.txt">https://logs.example.com/l?token=abc</Logcat><Screenshot>javascript:x()</Screenshot>';
  await lab.upload(resultXml({ T: { 'a.A#t': failed() } }).replace('</Failure>', `</Failure>${links}`));
  const url = 'https://logs.example.com/l?token=[removed]';
  expect((await evidenceOf(lab, 'T', 'a.A#t')).files).toEqual([{ name: 'l.txt', url, type: 'link' }]);
});

it('outlasts a collection, expires before its run, and leaves nothing once the run is deleted', async () => {
  const lab = await startLab({ environment: { VTS_KEEP_EVIDENCE_DAYS: '30', VTS_COLLECT_EVERY_DAYS: '1' } });
  const passDays = async (days) => {
    await lab.runAlerts();
    lab.clock.offset += days * DAY_MS;
    await lab.runAlerts();
  };
  const holds = async (url) => (await lab.services.entities.get([['Block', url.split('file=')[1]]]))[0] !== undefined;
  const { id } = await lab.upload(await session(RESULTS, LOGS));
  const [{ url }] = (await evidenceOf(lab, 'One', 'a.A#bad')).files;
  await passDays(20);
  expect(await holds(url)).toBe(true);
  await passDays(20);
  await lab.call('POST', `/uploads/${id}/ingest`);
  await lab.outcome(id);
  expect([await holds(url), (await evidenceOf(lab, 'One', 'a.A#bad')).files]).toEqual([false, []]);

  const again = await lab.upload(await session(RESULTS.replace('/100:', '/101:'), LOGS));
  expect(await holds(url)).toBe(true);
  await lab.call('DELETE', `/uploads/${again.id}`);
  await passDays(10);
  expect(await holds(url)).toBe(false);
});

it('is in a backup, and has its addresses below the base of its project', async () => {
  const lab = await startLab();
  await lab.upload(await session(RESULTS, LOGS));
  const backup = join(scratchFolder(), 'backup');
  await copyDataFolder(lab.services.folder, backup);
  const restored = await serveApi(embeddedServices({}, backup));
  expect(await evidenceOf(restored, 'One', 'a.A#bad')).toEqual(await evidenceOf(lab, 'One', 'a.A#bad'));

  await lab.call('POST', '/projects', { name: 'acme' });
  const acme = clientOf(`${lab.url}/p/acme`);
  await sendLogs(acme, await acme.upload(RESULTS), inLogs(LOGS));
  const [{ url }] = (await evidenceOf(acme, 'One', 'a.A#bad')).files;
  expect([url.startsWith('/p/acme/'), (await fetch(lab.url + url)).status]).toEqual([true, 200]);
});

it('works on a legacy Datastore, with a picture that no commit holds and an ingest that may not write objects', async () => {
  const cloud = await startCloud({ legacy: true });
  afterTests(() => cloud.stop());
  const adapt = (services) => ({ ...services, entities: cloud.services.entities });
  const lab = await startLab({ adapt, environment: { VTS_KEEP_EVIDENCE_DAYS: '1' } });
  const picture = Buffer.concat([PNG, randomBytes(11_000_000)]);
  const upload = await lab.upload(RESULTS);
  const writes = ['put', 'delete'].map((method) => jest.spyOn(lab.services.objects, method));
  await sendLogs(lab, upload, inLogs({ ...LOGS, 'a.A#bad-SER1-screenshot-on-failure_2.png': picture }));
  // The one put is that of the request.
  expect(writes.map(({ mock }) => mock.calls.length)).toEqual([1, 0]);
  const [{ url }] = (await evidenceOf(lab, 'One', 'a.A#bad')).files;
  expect(picture.equals(Buffer.from(await (await fetch(lab.url + url)).arrayBuffer()))).toBe(true);
  lab.clock.offset += 2 * DAY_MS;
  await lab.runAlerts();
  expect((await evidenceOf(lab, 'One', 'a.A#bad')).files).toEqual([]);
});

it('reads a logcat alike, however it was saved', async () => {
  const lab = await startLab();
  const text = logOf(ran('a.A#bad', 'fail', logged('I Said', 'größer')));
  const savings = [
    `\ufeff${text.trimEnd()}`,
    text.replaceAll('\n', '\r\r\n'),
    Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  ].map((saved) => ({ 'device_logcat_test_SER1_1.txt': saved }));
  savings.push({ 'a.A#bad-logcat_1.zip': await zipOf({ 'a.A#bad-logcat.txt': text }) });
  for (const [at, files] of savings.entries()) {
    await lab.upload(await session(RESULTS.replace('/100:', `/${at}:`), files));
    expect((await evidenceOf(lab, 'One', 'a.A#bad', { build: at })).log).toBe(text);
  }
});
