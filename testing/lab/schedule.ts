// Which builds the simulated lab tests, on which devices, and when.
import { chance } from './chance';

export const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
export const DAYS = 30;
export const MAIN = 'main';
export const RELEASE = 'android15-release';

export interface LabDevice {
  product: string;
  abi: string;
  serial: string;
  host: string;
}

const HERON = { product: 'heron', abi: 'arm64-v8a', serial: '2B071FDH3004KT', host: 'lab-host-01' };
const PLOVER = { product: 'plover', abi: 'arm64-v8a', serial: '39121JEHN08815', host: 'lab-host-02' };
const VIRTUAL = { product: 'cf_x86_64_phone', abi: 'x86_64', serial: '0.0.0.0:6520', host: 'cloud-host-01' };

/** One build on one device. */
export interface Job extends LabDevice {
  /** Days ago. */
  age: number;
  branch: string;
  build: string;
  testBuild: string;
  startMs: number;
  isPresubmit: boolean;
}

/** The main branch builds daily and the release branch every third day. The last days have presubmits too. */
export function jobsOfDay(age: number, nowMs: number): Job[] {
  const number = 12_840_000 - age * 4100 + Math.floor(chance('build', age) * 2000);
  const lastHourMs = Math.floor(nowMs / HOUR_MS) * HOUR_MS;
  const jobs = (branch: string, build: string, hoursBefore: number, devices: LabDevice[]) =>
    devices.map((device) => ({
      ...device,
      ...{ age, branch, build, testBuild: String(12_700_000 - Math.floor(age / 7) * 21_113) },
      startMs: lastHourMs - (24 * age + hoursBefore) * HOUR_MS + Math.floor(chance(build, device.host) * 9 * MINUTE_MS),
      isPresubmit: build.startsWith('P'),
    }));
  return [
    ...(age % 3 === 0 ? jobs(RELEASE, String(number - 1500), 14, [HERON, PLOVER]) : []),
    ...(age < 4 ? jobs(MAIN, `P${number * 7}`, 9, [HERON]) : []),
    ...jobs(MAIN, String(number), 4, [HERON, PLOVER, VIRTUAL]),
  ];
}
