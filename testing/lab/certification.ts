// A product on its way to release: six plans on each of four builds, with retries, a subplan and a waiver.
import escapeHtml from 'escape-html';
import { callApi, type Connection } from '../../shared/model/api/client';
import { createKnownIssue } from '../../shared/model/api/known-issues';
import { putRequirements } from '../../shared/model/api/readiness';
import { postUpload } from '../../shared/model/api/uploads';
import { subplanName } from '../../shared/model/subplans';

const HOUR_MS = 3600_000;
export const CANDIDATE = 'osprey';
/** Oldest first. The third is ready. */
export const CANDIDATE_BUILDS = ['02.00.04', '02.00.05', '02.00.06', '02.00.07'];
const METHODS = ['Create', 'Query', 'Update', 'Release', 'Permissions', 'Timeout', 'Concurrent', 'AfterReboot'];
const BOTH_ABIS = ['arm64-v8a', 'armeabi-v7a'];

const PLANS = {
  cts: { suite: 'CTS', version: '15_r3', areas: ['Telecom', 'Geofence', 'Identity', 'Display', 'Usb', 'Print'] },
  gts: { suite: 'GTS', version: '12_r2', areas: ['Assistant', 'Backup', 'SetupWizard'] },
  vts: { suite: 'VTS', version: '15_r3', areas: ['HalThermal', 'HalPowerStats', 'HalUsbGadget'] },
  sts: { suite: 'STS', version: '15_sts-r38', areas: ['SecurityBulletin', 'SecurityHost'] },
  'cts-on-gsi': { suite: 'CTS', version: '15_r3', areas: ['Telecom', 'Identity', 'Display'] },
  verifier: { suite: 'CTS_VERIFIER', version: '15_r3', areas: ['Verifier'] },
};
type Plan = keyof typeof PLANS;

const ATTESTATION =
  'java.security.ProviderException: Failed to attest the key: KM_ERROR_ATTESTATION_KEYS_NOT_PROVISIONED';
const NO_FIX = 'java.lang.AssertionError: No location fix within 90000 ms';
const NO_CALL = 'java.lang.AssertionError: The call did not reach ACTIVE within 10000 ms';
const BRIGHTNESS = 'java.lang.AssertionError: HDR brightness ratio expected:<1.0> but was:<0.82>';

/** `builds` are indexes. A case passes from the attempt `until` on, and otherwise never. */
const FAULTS: { plan: Plan; area: string; methods: string[]; message: string; builds: number[]; until?: number }[] = [
  { plan: 'cts', area: 'Display', methods: ['Query'], message: BRIGHTNESS, builds: [0, 1, 2, 3] },
  { plan: 'cts', area: 'Geofence', methods: METHODS.slice(0, 5), message: NO_FIX, builds: [0, 1, 2, 3], until: 1 },
  { plan: 'cts', area: 'Telecom', methods: ['Timeout', 'Update'], message: NO_CALL, builds: [0, 1, 2, 3], until: 2 },
  { plan: 'cts', area: 'Usb', methods: METHODS.slice(2), message: 'java.io.IOException: No accessory', builds: [0] },
  { plan: 'cts', area: 'Identity', methods: ['Create', 'AfterReboot'], message: ATTESTATION, builds: [0, 3] },
  { plan: 'gts', area: 'Backup', methods: ['Update', 'Query'], message: 'No backup transport', builds: [0, 1] },
  { plan: 'vts', area: 'HalThermal', methods: ['Concurrent'], message: 'No callback came', builds: [1, 2], until: 1 },
  { plan: 'cts-on-gsi', area: 'Identity', methods: ['Create'], message: ATTESTATION, builds: [3] },
];

interface Session {
  plan: Plan;
  build: number;
  attempt: number;
  startMs: number;
  /** Instead of a retry, it runs only what is left. */
  isSubplan?: boolean;
}

function moduleXml({ plan, build, attempt, isSubplan }: Session, area: string, abi: string): string {
  const prefix = plan === 'gts' || plan === 'vts' ? PLANS[plan].suite : 'CTS';
  const name = area === 'Verifier' ? 'CtsVerifier' : `${prefix[0]}ts${area}TestCases`;
  const faultOf = (method: string, at: number) =>
    FAULTS.find(
      (each) =>
        each.plan === plan &&
        each.area === area &&
        each.methods.includes(method) &&
        each.builds.includes(build) &&
        at < (each.until ?? Infinity),
    );
  const isCutOff = plan === 'cts' && area === 'Print' && attempt === 0;
  const methods = isSubplan
    ? METHODS.filter((method) => faultOf(method, 0))
    : METHODS.slice(0, isCutOff ? 3 : undefined);
  if (methods.length === 0) return '';
  const tests = methods.map((method) => {
    const message = escapeHtml(faultOf(method, attempt)?.message ?? '');
    const failure = message && `<Failure message="${message}"><StackTrace>${message}</StackTrace></Failure>`;
    return `<Test result="${message ? 'fail' : 'pass'}" name="test${method}">${failure}</Test>`;
  });
  const reason = isCutOff ? '<Reason message="The instrumentation process crashed." />' : '';
  const total = isSubplan ? methods.length : METHODS.length;
  return `<Module name="${name}" abi="${abi}" runtime="240000" done="${!isCutOff}" total_tests="${total}">${reason}
<TestCase name="android.${area.toLowerCase()}.cts.${area}Test">\n${tests.join('\n')}\n</TestCase></Module>`;
}

function sessionXml(session: Session): string {
  const { plan, build, attempt, isSubplan } = session;
  const { suite, version, areas } = PLANS[plan];
  const startOf = (tried: number) => session.startMs + tried * 2 * HOUR_MS;
  const times = (tried: number) => `start="${startOf(tried)}" end="${startOf(tried) + HOUR_MS}"`;
  const fingerprintOf = (id: string, kind = 'user/release-keys') =>
    `example/${CANDIDATE}/${CANDIDATE}:15/AP3A.241105.008/${id}:${kind}`;
  const id = CANDIDATE_BUILDS[build]!;
  const gsi = 'google/gsi_arm64/generic_arm64:15/AP3A.241005.015/12366759:user/release-keys';
  const fingerprint = { sts: fingerprintOf(id, 'userdebug/test-keys'), vts: gsi, 'cts-on-gsi': gsi }[plan as string];
  // The newest build's userdebug twin was flashed with last month's patches.
  const patch = fingerprint === gsi || (plan === 'sts' && build === 3) ? '2026-11-05' : '2026-12-05';
  const abis = plan === 'cts' ? BOTH_ABIS : BOTH_ABIS.slice(0, 1);
  const modules = abis.flatMap((abi) => areas.map((area) => moduleXml(session, area, abi))).filter(Boolean);
  const earlier = Array.from({ length: isSubplan ? 0 : attempt }, (_, tried) => `<Run ${times(tried)} />`);
  const command = isSubplan ? `${plan} --subplan ${subplanName(plan, { product: CANDIDATE, build: id })}` : plan;
  return `<?xml version='1.0' encoding='UTF-8' standalone='no' ?>
<Result ${times(attempt)} suite_name="${suite}" suite_version="${version}" suite_plan="${plan}" suite_build_number="12912004" report_version="5.0" command_line_args="${command}" devices="4A210DLAQ0017R" host_name="cert-host-01">
<Build build_fingerprint="${fingerprint ?? fingerprintOf(id)}" build_vendor_fingerprint="${plan === 'sts' ? fingerprint : fingerprintOf(id)}" build_version_security_patch="${patch}" build_version_base_os="${fingerprintOf('01.00.19')}" />
<RunHistory>${earlier.join('')}</RunHistory>
<Summary modules_total="${modules.length}" />
${modules.join('\n')}
</Result>`;
}

function* sessionsOf(nowMs: number): Iterable<Session> {
  for (const build of CANDIDATE_BUILDS.keys()) {
    const firstMs = Math.floor(nowMs / HOUR_MS - 14 - (CANDIDATE_BUILDS.length - 1 - build) * 96) * HOUR_MS;
    for (const [at, plan] of (Object.keys(PLANS) as Plan[]).entries()) {
      if (plan === 'gts' && build === 3) continue;
      const session = { plan, build, startMs: firstMs + at * HOUR_MS };
      for (let attempt = 0; attempt < (plan === 'cts' ? 3 : 1); attempt++) yield { ...session, attempt };
      if (plan === 'vts' && (build === 1 || build === 2)) yield { ...session, attempt: 1, isSubplan: true };
    }
  }
}

/** Answers with the IDs of its uploads. */
export async function sendCandidate(server: Connection, nowMs: number): Promise<string[]> {
  const plans = [
    { plan: 'cts', minVersion: '15_r2' },
    ...['gts', 'vts', 'sts', 'cts-on-gsi', 'verifier'].map((plan) => ({
      plan,
      userdebug: plan === 'sts' || undefined,
    })),
  ];
  await callApi(server, putRequirements, { body: { rules: [{ product: CANDIDATE, plans }] } });
  const waiver = {
    waiver: true,
    module: 'CtsDisplayTestCases',
    case: 'android.display.cts.DisplayTest#testQuery',
    product: CANDIDATE,
    suiteVersion: '15_r3',
    note: 'The case assumes a panel with an HDR boost. It is corrected in the next suite release.',
    link: 'https://issues.example.com/5107',
  };
  await callApi(server, createKnownIssue, { body: waiver });
  const ids: string[] = [];
  for (const session of sessionsOf(nowMs)) {
    const query = { fileName: 'test_result.xml' };
    ids.push((await callApi(server, postUpload, { query }, { body: sessionXml(session) })).id);
  }
  return ids;
}
