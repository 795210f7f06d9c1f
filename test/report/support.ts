import { tradefedXml } from '../support/tradefed';

export const HOUR = 3600_000;
/** In January 2026, whose 5th is a Monday. */
export const at = (day, hour) => Date.UTC(2026, 0, day, hour);
export const toTime = (lab, timeMs) => void (lab.clock.offset = timeMs - Date.now());

export function casesOf(count, resultOf) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, at) => [`t${String(at).padStart(4, '0')}`, resultOf(at)]),
  );
}

/** `modules` maps each name to its cases, which run on every ABI. */
export async function send(lab, { build, modules, abis = ['arm64-v8a', 'armeabi-v7a'], ...rest }) {
  const listed = Object.entries(modules).flatMap(([name, cases]) => abis.map((abi) => ({ name, abi, cases })));
  const upload = await lab.upload(tradefedXml({ ...rest, build: String(build), modules: listed }));
  expect(upload.error).toBeUndefined();
}
