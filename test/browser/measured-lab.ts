import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { encodeMessage } from '../../testing/inputs/protobuf';
import { file, hal, point, range } from '../measurements/reports';
import { scratchFolder } from '../support/scratch';
import { AWKWARD, MARKUP, serve } from './browser';
import { MODULE } from './lab';

export const POINT = `=latency ${MARKUP} ${AWKWARD}`;
export const FOLDER = `b#c% [1] ${MARKUP}`;
export const FILE = `hal/${FOLDER}/light.c`;
export const LONG_FILE_LINES = 5000;
const BUILDS = 24;

/**
 * Build N runs on January N. `POINT` takes half as long again from build 13. In the last build, `FILE` loses its
 * line 3 and gains its line 4. `hal/long.c` has no source, and only its last line never runs.
 */
function reportOf(build) {
  const start = Date.UTC(2026, 0, build, 12) * 1000;
  const level = (build >= 13 ? 1500 : 1000) + (build % 3);
  const run = {
    2: MODULE,
    4: { 2: 'heron', 11: 'heron-userdebug', 12: String(build), 22: 'main', 51: 'arm64-v8a' },
    5: { 1: '900' },
    11: { 1: 'works', 11: 1 },
    21: [
      point({ name: POINT, values: range(level - 50, level + 50) }),
      point({ name: 'throughput', mode: 'decreasing', labels: ['1', MARKUP], values: [70, 90] }),
    ],
    101: start,
    102: start + 1e6,
    103: [
      file(`${FOLDER}/light.c`, build === BUILDS ? [-1, 7, 0, 2] : [-1, 7, 5, 0], { project: 'hal' }),
      file('long.c', range(0, LONG_FILE_LINES - 1).reverse(), { project: 'hal' }),
    ],
    104: hal('ILight', ['setLight', MARKUP], ['setLight']),
  };
  return encodeMessage({ 2: run, 3: { 11: MODULE, 12: start, 21: 'vts' } }).toString('base64');
}

export async function serveMeasuredLab() {
  const checkout = scratchFolder();
  mkdirSync(dirname(join(checkout, FILE)), { recursive: true });
  writeFileSync(join(checkout, FILE), `// ${MARKUP}\r\non();\r\ndim();\r\noff();\r\n`);
  const server = await serve({ environment: { VTS_SOURCE: `checkout:${checkout}` } });
  const uploads = await Promise.all(range(1, BUILDS).map((build) => server.postReport(reportOf(build))));
  expect(uploads.filter(({ status }) => status !== 'ingested')).toEqual([]);
  await server.runAlerts();
  return { ...server, uploads };
}
