// Which runs count for a build. Google's console merges only the reports of one fingerprint.
import type { RequiredPlan } from '../../../model/api/readiness';
import { GSI_SUFFIX, type Provenance, type Run } from '../../../model/run';
import { compareVersions } from '../../../model/versions';
import { newestVersion } from './requirements';

type Tested = Provenance & Pick<Run, 'target' | 'type'>;

/** What the runs that count were of. */
export type Image = Pick<Tested, 'target' | 'fingerprint' | 'vendorFingerprint' | 'securityPatch' | 'baseOs' | 'type'>;

/** `phrase` follows the plan's name in the verdict; `reason` stands by the run. */
export interface Mismatch {
  phrase: string;
  reason: string;
}

const isOnGsi = ({ target }: Tested) => target.endsWith(GSI_SUFFIX);
const hardwareOf = ({ target }: Tested) => target.replace(GSI_SUFFIX, '');

/** A generic system image brings its own release and patch level, so such a run goes by the vendor's fingerprint. */
function fingerprintOf(run: Tested): string | undefined {
  return (isOnGsi(run) && run.vendorFingerprint) || run.fingerprint;
}

/** `brand/product/device:release/id/incremental:type/tags` */
export function partsOf(fingerprint = '') {
  const [, source, product, build, type, keys] =
    /^([^/]*\/([^/]+)\/[^:]*:[^/]*\/[^/]*\/(.+)):([^/:]+)\/([^/]*)$/.exec(fingerprint) ?? [];
  return { source, product, build, type, keys };
}

/** The image of `user/release-keys`, or else the earliest run's. `runs` are oldest first. */
export function imageOf(all: readonly Tested[]): Image | undefined {
  const submitted = all.filter(({ type }) => type === 'postsubmit');
  const runs = submitted.length > 0 ? submitted : all;
  const chosen =
    runs.find((run) => fingerprintOf(run)?.endsWith(':user/release-keys')) ?? runs.find(fingerprintOf) ?? runs[0];
  if (!chosen) return undefined;
  const native = runs.filter((run) => !isOnGsi(run));
  const isBeneath = (run: Tested) => [run.fingerprint, run.vendorFingerprint].includes(fingerprintOf(chosen));
  const fingerprint = fingerprintOf((isOnGsi(chosen) && native.find(isBeneath)) || chosen);
  const own = native.filter((run) => run.fingerprint === fingerprint);
  const first = (field: keyof Provenance) => own.find((run) => run[field])?.[field];
  return {
    type: chosen.type,
    target: hardwareOf(chosen),
    fingerprint,
    vendorFingerprint: first('vendorFingerprint'),
    securityPatch: first('securityPatch'),
    baseOs: first('baseOs'),
  };
}

function otherImage(run: Tested, image: Image, allowsTwin: boolean): Mismatch | undefined {
  const fingerprint = fingerprintOf(run);
  if (!fingerprint) {
    if (hardwareOf(run) === image.target) return undefined;
    return { phrase: 'ran on another target', reason: `It ran on ${run.target}, and the build is ${image.target}.` };
  }
  const accepted = isOnGsi(run) ? [image.fingerprint, image.vendorFingerprint] : [image.fingerprint];
  if (accepted.includes(fingerprint)) return undefined;
  const { source, type, keys } = partsOf(fingerprint);
  if (!source || !accepted.some((each) => partsOf(each).source === source))
    return { phrase: 'ran on another fingerprint', reason: `It ran on another fingerprint: ${fingerprint}` };
  const wanted = partsOf(image.fingerprint);
  if (allowsTwin && type === 'userdebug' && wanted.type === 'user') return undefined;
  return {
    phrase: type === wanted.type ? 'ran on other keys' : `ran on the ${type} build`,
    reason: `It ran on ${type}/${keys}, and the build is ${wanted.type}/${wanted.keys}.`,
  };
}

/** Such a run names the build, but tried a change on top of it. */
function notSubmitted({ type }: Tested, image: Image): Mismatch | undefined {
  if (type === 'postsubmit' || image.type !== 'postsubmit') return undefined;
  return { phrase: `ran only as a ${type} run`, reason: `It is a ${type} run, and so not of the build as it ships.` };
}

const ON_GSI: Mismatch = {
  phrase: 'ran on a generic system image',
  reason: "It ran on a generic system image, and the plan has run on the build's own.",
};

function otherPatch(run: Tested, { securityPatch }: Image): Mismatch | undefined {
  if (isOnGsi(run) || !run.securityPatch || !securityPatch || run.securityPatch === securityPatch) return undefined;
  return {
    phrase: 'ran on another patch level',
    reason: `It ran on the patch level ${run.securityPatch}, and the build has ${securityPatch}.`,
  };
}

function olderSuite({ suiteVersion }: Tested, oldest: string | undefined, why: string): Mismatch | undefined {
  if (oldest === undefined || compareVersions(suiteVersion ?? '', oldest) >= 0) return undefined;
  return { phrase: 'ran with too old a suite', reason: `Its suite version is ${suiteVersion ?? 'not known'}, ${why}.` };
}

/** For each run of a plan, why it does not count, if so. */
export function mismatchesOf(
  runs: readonly (Tested & { filtered: boolean })[],
  image: Image,
  { plan, minVersion, userdebug = false }: RequiredPlan,
): (Mismatch | undefined)[] {
  const alone = runs.map(
    (run) =>
      notSubmitted(run, image) ??
      otherImage(run, image, userdebug) ??
      otherPatch(run, image) ??
      olderSuite(run, minVersion, `and the oldest that counts is ${minVersion}`),
  );
  // A pass on another system says nothing of the build's own. VTS tests the vendor's side, beneath either.
  const testsOwnSystem = !/^vts/i.test(plan) && runs.some((run, at) => !alone[at] && !run.filtered && !isOnGsi(run));
  const found = runs.map((run, at) => alone[at] ?? (testsOwnSystem && isOnGsi(run) ? ON_GSI : undefined));
  // Cases come and go between versions, so a failure of the old one could never be mended.
  const newest = newestVersion(runs.map((run, at) => (found[at] || run.filtered ? undefined : run.suiteVersion)));
  return runs.map((run, at) => found[at] ?? olderSuite(run, newest, `and ${newest} has run on this build too`));
}

/** Leaves out the runs on a generic system image that are filed under a vendor's ID and belong to another build here. */
export function withoutVendorBuilds<Each extends { summary: Tested }>(planRuns: readonly Each[]) {
  const borrowed = new Set(
    planRuns.flatMap(({ summary: { vendorFingerprint, fingerprint } }) => {
      const [vendor, own] = [partsOf(vendorFingerprint), partsOf(fingerprint)];
      return vendor.source && (vendor.product !== own.product || vendor.build !== own.build) ? vendorFingerprint! : [];
    }),
  );
  return planRuns.filter(({ summary }) => !isOnGsi(summary) || !borrowed.has(summary.fingerprint ?? ''));
}
