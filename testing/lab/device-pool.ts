// A pool of three phones that take the nightly builds in turn. One has a bad microphone. The newest build breaks a case,
// and the builds since the night before have manifests, also those that were never tested.
import { callApi, type Connection } from '../../shared/model/api/client';
import { postUpload } from '../../shared/model/api/uploads';
import { chance, digest } from './chance';

const HOUR_MS = 3600_000;
const PRODUCT = 'kestrel';
export const BAD_SERIAL = '1C241FDF6002XW';
const SERIALS = ['1C091FDF6001AB', BAD_SERIAL, '1C171FDF6004MN'];
const NIGHTS = 18;
const BUILDS_A_NIGHT = 4;
const METHODS = ['testAudioTimestamp', 'testLoopbackLatency', 'testOpenStream', 'testRecordLevel', 'testRouting'];
const PROJECTS = [
  'art',
  'bionic',
  'external/tinyalsa',
  'frameworks/av',
  'frameworks/base',
  'system/media',
  'system/core',
];

const SILENCE = 'java.lang.AssertionError: The recording is silent: RMS -91.2 dB, expected above -60 dB';
const NO_STREAM =
  'java.lang.IllegalStateException: frameworks/av/media/libaaudio/src/core/AudioStreamBuilder.cpp:214 returned AAUDIO_ERROR_UNAVAILABLE';

const buildOf = (number: number) => String(7_310_000 + number * 25);

function failureOf(method: string, night: number): string | undefined {
  if (method === 'testOpenStream') return night === NIGHTS - 1 ? NO_STREAM : undefined;
  return SERIALS[night % SERIALS.length] === BAD_SERIAL && /Loopback|Record/.test(method) ? SILENCE : undefined;
}

function resultXml(night: number, nowMs: number): string {
  const startMs = (Math.floor(nowMs / HOUR_MS) - 6 - 24 * (NIGHTS - 1 - night)) * HOUR_MS;
  const tests = METHODS.map((method) => {
    const message = failureOf(method, night);
    const failure = message && `<Failure message="${message}"><StackTrace>${message}</StackTrace></Failure>`;
    return `<Test result="${message ? 'fail' : 'pass'}" name="${method}">${failure ?? ''}</Test>`;
  });
  return `<Result start="${startMs}" end="${startMs + HOUR_MS / 2}" suite_name="CTS" suite_version="16_r2" suite_plan="cts-audio" suite_build_number="12700000" report_version="5.0" devices="${SERIALS[night % SERIALS.length]}" host_name="audio-host-01">
<Build build_fingerprint="example/${PRODUCT}/${PRODUCT}:16/BP1A.250305.019/${buildOf(night * BUILDS_A_NIGHT)}:userdebug/dev-keys" />
<Summary modules_done="1" modules_total="1" />
<Module name="CtsLoopbackTestCases" abi="arm64-v8a" done="true"><TestCase name="android.loopback.cts.StreamTest">${tests.join('')}</TestCase></Module>
</Result>`;
}

function manifestXml(number: number): string {
  const projects = PROJECTS.map((path) => {
    const isBusy = path.startsWith('frameworks') || chance(path) < 0.4;
    return `<project name="platform/${path}" path="${path}" revision="${digest(path, isBusy && number)}" />`;
  });
  return `<manifest><remote name="origin" fetch="https://git.example.com/" /><default remote="origin" />${projects.join('')}</manifest>`;
}

/** Answers with the IDs of its uploads. */
export async function sendDevicePool(server: Connection, nowMs: number): Promise<string[]> {
  const ids: string[] = [];
  for (let night = 0; night < NIGHTS; night++) {
    const query = { fileName: 'test_result.xml' };
    ids.push((await callApi(server, postUpload, { query }, { body: resultXml(night, nowMs) })).id);
  }
  for (let number = (NIGHTS - 2) * BUILDS_A_NIGHT; number <= (NIGHTS - 1) * BUILDS_A_NIGHT; number++) {
    const query = { fileName: 'manifest.xml', build: buildOf(number), target: `${PRODUCT}-userdebug` };
    ids.push((await callApi(server, postUpload, { query }, { body: manifestXml(number) })).id);
  }
  return ids;
}
