import { tradefedXml } from '../support/tradefed';

export const ABIS = ['arm64-v8a', 'armeabi-v7a'];

/** The outcome of a case whose trace names the method that threw. */
export const failure = (message, site) => [
  'fail',
  `${message}\n\tat org.junit.Assert.fail(Assert.java:89)\n\tat ${site}(A.java:7)`,
];

/** Uploads a build, given each module's cases, and runs the job. */
export async function report(lab, build, modules, { abis = [ABIS[0]], ...invocation } = {}) {
  const listed = Object.entries(modules).flatMap(([name, cases]) => abis.map((abi) => ({ name, cases, abi })));
  await lab.upload(tradefedXml({ build: String(build), modules: listed, ...invocation }));
  await lab.runAlerts();
}

export async function rowOf(lab, name) {
  return (await lab.list('/triage')).find(({ example }) => example.case === name);
}

export const draftFor = async (lab, name) => lab.get(`/clusters/${(await rowOf(lab, name)).id}/known-issue-draft`);

export async function brokenCases(lab, build) {
  const notifications = (await lab.list('/notifications')).filter((each) => each.build?.name === build);
  return notifications.flatMap(({ broken }) => broken.map((item) => item.case)).sort();
}
