import { startLab } from '../support/lab';
import { escapeXml } from '../support/tradefed';

export const HOUR_MS = 3600_000;
const START_MS = Date.now() - 500 * HOUR_MS;
export const at = (hour) => START_MS + hour * HOUR_MS;
export const fingerprintOf = (build, kind = 'user/release-keys', id = '14/UP1A') =>
  `acme/heron/heron:${id}/${build}:${kind}`;

/** `modules` maps `Name` or `abi Name` to its cases, among which `done` and `total` are the module's own. */
export function result(hour, modules, options = {}) {
  const { plan = 'cts', build = '7', args = '', retryOf = [], version = '14_r3', patch = '2026-03-05' } = options;
  const { fingerprint = fingerprintOf(build), vendor = '', total = Object.keys(modules).length } = options;
  const moduleOf = ([key, { done = true, total = '', ...cases }]) => {
    const [name, abi = 'arm64-v8a'] = key.split(' ').reverse();
    const tests = Object.entries(cases).map(
      ([method, word]) =>
        `<Test result="${word}" name="${escapeXml(method)}">${word === 'fail' ? `<Failure message="boom ${hour}"/>` : ''}</Test>`,
    );
    return `<Module name="${name}" abi="${abi}" done="${done}" total_tests="${total}"><TestCase name="C">${tests.join('')}</TestCase></Module>`;
  };
  return `<Result start="${at(hour)}" end="${at(hour) + 1000}" suite_name="CTS" suite_version="${version}" suite_plan="${plan}" host_name="host-1" command_line_args="${escapeXml(`${plan} ${args}`)}">
<Build build_fingerprint="${fingerprint}" build_vendor_fingerprint="${vendor}" build_version_security_patch="${patch}"/>
<RunHistory>${retryOf.map((earlier) => `<Run start="${at(earlier)}"/>`).join('')}</RunHistory><Summary modules_total="${total}"/>
${Object.entries(modules).map(moduleOf).join('\n')}</Result>`;
}

export async function labRequiring(...plans) {
  const lab = await startLab();
  const require = (...plans) =>
    lab.call('PUT', '/requirements', {
      rules: [{ product: 'her*', plans: plans.map((plan) => (plan.plan ? plan : { plan })) }],
    });
  if (plans.length > 0) await require(...plans);
  const verdict = (build = '7') => lab.get('/readiness', { product: 'heron', build });
  return {
    ...lab,
    require,
    verdict,
    send: (...args) => lab.upload(result(...args)),
    blockers: async (build) => (await verdict(build)).blockers.map(({ kind, plan }) => `${kind} ${plan}`),
    waive: (fields) => lab.call('POST', '/known-issues', { waiver: true, link: 'https://bugs.example/1', ...fields }),
    async subplan({ plans: [{ id }] }) {
      const xml = await (await lab.request(`/plan-runs/${id}/subplan`)).text();
      return [...xml.matchAll(/<Entry (\w+)="(.*)" \/>/g)].map(([, verb, filter]) => `${verb} ${filter}`);
    },
  };
}
