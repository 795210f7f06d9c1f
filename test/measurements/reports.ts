import { encodeMessage } from '../../testing/inputs/protobuf';

export const MODULE = '/tests/VtsLight';
const START = Date.UTC(2026, 0, 1) * 1000;
const MODES = { unknown: 0, disabled: 1, increasing: 2, decreasing: 3 };

export function point({ name = 'latency', values, labels = undefined, mode = 'increasing', options = [] }) {
  return { 1: name, 2: labels ? 2 : 3, 3: MODES[mode], 21: labels, 22: values, 31: 'size', 32: 'ns', 41: options };
}

/** `counts` has one entry for each line, and -1 where it is not executable. */
export function file(path, counts, { project = 'platform/light', revision = 'abcdef1' } = {}) {
  return { 11: path, 12: project, 13: revision, 23: counts };
}

export function hal(name, apis, covered) {
  return { 1: { 1: 'android.hardware.light', 2: 2, 3: 0, 4: name }, 11: apis, 12: covered };
}

export const startOf = (build, repeat = 0) => START + (Number(String(build).replace(/\D/g, '')) * 60 + repeat) * 1e6;

/** What a VTS host posts. Each of `cases` is `{ name, points, files }`. */
export function report({
  module = 'VtsLight',
  build = 1,
  repeat = 0,
  abi = 'arm64-v8a',
  points = [],
  files = [],
  hals = [],
  cases = [{ name: 'test' }],
}) {
  const run = {
    2: module,
    4: { 2: 'heron', 11: 'heron-userdebug', 12: String(build), 22: 'main', 51: abi },
    5: { 1: '7' },
    7: { 1: 'host' },
    11: cases.map((each) => ({ 1: each.name, 11: 1, 31: each.files, 41: each.points })),
    21: points,
    101: startOf(build, repeat),
    102: startOf(build, repeat) + 1,
    103: files,
    104: hals,
  };
  return encodeMessage({ 2: run }).toString('base64');
}

/** Posts a report, and answers with its run's ID and path. */
export async function post(lab, options) {
  const upload = await lab.postReport(report(options));
  expect(upload).toMatchObject({ status: 'ingested' });
  const [{ module, id }] = upload.runs;
  return { id, path: `/tests/${module}/runs/${id}` };
}

/** A level with a fixed jitter of up to 1%. */
export const jittered = (level, build) => Math.round(level * (1 + Math.sin(build * build * 12.9898) / 100));

export const range = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);

export async function told(lab, kind) {
  return (await lab.list('/notifications')).filter((notification) => notification.kind === kind);
}
