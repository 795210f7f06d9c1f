// The uploads behind test/fixtures/format-1-variants.tar.gz, which release 0.1.0 wrote. The runs of `EXPIRED` were
// received ten days before the others, and have expired.
import { tradefedXml } from '../support/tradefed';

export function resultXml(module, result, build, head = {}) {
  const modules = [{ name: module, cases: { a: result, b: 'pass' } }];
  const metric = `name="b"><Metric key="ms">${head.suite === 'GTS' ? 20 : 10}</Metric>`;
  return tradefedXml({ suite: 'CTS', suiteVersion: '14_r10', build, modules, ...head }).replace('name="b">', metric);
}

export const day = (number) => Date.UTC(2026, 0, number);

export const EXPIRED = [
  resultXml('Gone', 'pass', '1'),
  resultXml('Gone', 'fail', '2'),
  resultXml('Partly', 'pass', '11'),
  resultXml('Partly', 'fail', '12'),
];

export const KEPT = [
  resultXml('Partly', 'fail', '13'),
  resultXml('Told', 'pass', '21'),
  resultXml('Told', 'fail', '22'),
  resultXml('Known', 'pass', '31'),
  resultXml('Known', 'fail', '32'),
  resultXml('Suites', 'fail', '41'),
  resultXml('Suites', 'pass', '42', { suite: 'GTS' }),
  resultXml('Versions', 'fail', '02.00.05', { start: day(51) }),
  resultXml('Versions', 'pass', '02.00.04.1', { start: day(52) }),
  resultXml('SelfBuilt', 'fail', 'eng.me', { start: day(61) }),
];

/** The alert job had not seen it. */
export const WAITING = resultXml('Waiting', 'fail', '71');
