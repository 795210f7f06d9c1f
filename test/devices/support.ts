const START = Date.UTC(2026, 2, 1);
const HOUR_MS = 3600_000;
export const MODULE = 'CtsWifiTestCases';
export const CASES = ['testConnect', 'testScan', 'testToggle'];
export const nameOf = (method) => `android.net.WifiTest#${method}`;

/** An invocation of one hour. Each `slot` starts two hours after the last. */
export function resultXml({
  serial,
  build,
  slot = build,
  failing = [],
  retryOf,
  message = 'No network',
  host = 'host-1',
}) {
  const times = (at) => `start="${START + 2 * at * HOUR_MS}" end="${START + (2 * at + 1) * HOUR_MS}"`;
  const tests = CASES.map((name) =>
    failing.includes(name)
      ? `<Test result="fail" name="${name}"><Failure message="${message}"><StackTrace>${message}</StackTrace></Failure></Test>`
      : `<Test result="pass" name="${name}"/>`,
  );
  return `<Result ${times(slot)} suite_name="CTS" suite_version="15_r1" suite_plan="cts" suite_build_number="1" report_version="5.0" devices="${serial}" host_name="${host}">
<Build build_fingerprint="example/heron/heron:15/AP1A/${1000 + build}:userdebug/dev-keys"/>
${retryOf === undefined ? '' : `<RunHistory><Run ${times(retryOf)}/></RunHistory>`}
<Summary modules_done="1" modules_total="1"/>
<Module name="${MODULE}" abi="arm64-v8a" done="true"><TestCase name="android.net.WifiTest">${tests.join('')}</TestCase></Module>
</Result>`;
}
