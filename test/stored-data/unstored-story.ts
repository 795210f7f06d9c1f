// The uploads behind test/fixtures/format-1-unstored.tar.gz, which release 0.1.0 wrote. It masked no failure text, and
// kept little of a command. The runs of `EXPIRED` have expired, the raw file of `LOST` is gone, and the alert job had not
// seen `WAITING`. A known issue has `KNOWN_REASON` as its reason.
import { tradefedXml } from '../support/tradefed';

export const SECRET = 'hunter2hunter';
export const KNOWN_REASON = `no login with password=${SECRET}`;

const failing = (name, build, message) =>
  tradefedXml({ build, product: 'ibis', modules: [{ name, cases: { a: ['fail', message] } }] });
const passing = (build, command, head = {}) =>
  tradefedXml({ build, command, modules: [{ name: 'Clean', cases: { a: 'pass' } }], ...head });
const brokenOff = (name, build) =>
  tradefedXml({ build, product: 'ibis', modules: [{ name, done: false, cases: { a: 'pass' } }] }).replace(
    '<TestCase',
    `<Reason message="setup stopped at psk=${SECRET}"/><TestCase`,
  );

export const EXPIRED = [failing('Gone', '1', `no network with psk=${SECRET}`), brokenOff('GoneFault', '2')];
export const KEPT = [
  failing('Told', '3', `no network with psk=${SECRET}`),
  failing('Known', '4', KNOWN_REASON),
  brokenOff('Fault', '5'),
  passing('11', 'vts').replace('<Build', '<Build build_version_security_patch="2026-03-05"'),
  passing('12', 'vts --exclude-filter Failing'),
  passing('13', 'vts --primary-abi-only'),
  passing('14', 'vts --collect-tests-only'),
];
export const LOST = passing('15', 'vts');
export const WAITING = [failing('Known', '6', KNOWN_REASON), brokenOff('WaitingFault', '7')];
