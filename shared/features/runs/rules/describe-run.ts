import { InvalidUpload } from '../../../model/errors';
import { LIMITS } from '../../../model/limits';
import { maskPrivate } from '../../../model/masking';
import type { RunHeader } from '../../../model/report';
import {
  isSelfBuilt,
  isUndated,
  marksOf,
  provenanceOf,
  serialsOf,
  GSI_SUFFIX,
  type Device,
  type RunType,
} from '../../../model/run';
import { isoTimeOf, microsecondsOf, ModuleName, type Upload } from '../../../model/upload';
import { quote } from '../../../model/wording';

/** Links are kept on the run, which is one entity. */
const MAX_LINKS_BYTES = 200_000;
const MAX_REASON_LENGTH = 2000;

const NO_DEVICE: Device = { branch: '', target: '', abi: '', product: '', build: '' };

function typeOfBuild(build: string): RunType {
  if (/^P\d+$/.test(build)) return 'presubmit';
  return isSelfBuilt(build) ? 'local' : 'postsubmit';
}

export function moduleOf(header: RunHeader, { parameters }: Pick<Upload, 'parameters' | 'receivedAt'>): string {
  const module = parameters.module ?? header.module;
  const { error } = ModuleName.safeParse(module);
  if (error) throw new InvalidUpload(`The module ${quote(module)} is refused: ${error.issues[0]!.message}.`);
  return module;
}

/** What a run or a plan run is: the upload's parameters, over what the file says, over the defaults. */
export function describeRun(
  header: Omit<RunHeader, 'module'>,
  {
    parameters,
    receivedAt,
    countsSelfBuilt,
  }: Pick<Upload, 'parameters' | 'receivedAt'> & { countsSelfBuilt?: boolean },
  warn: (message: string) => void,
) {
  const devices = devicesOf(header, parameters);
  const { branch, target, abi, product, build, brand, keys, fingerprint } = devices[0] ?? NO_DEVICE;
  const builtAt = parameters.buildDate ? isoTimeOf(microsecondsOf(parameters.buildDate)) : header.plan?.builtAt;
  const testBuild = parameters.testBuild ?? header.testBuild ?? '';
  const labels = { testBuild, systemBuild: header.systemBuild ?? '', host: parameters.host ?? header.host ?? '' };
  [labels, ...devices].forEach(checkLabels);

  const reportedStart = isTime(header.startedAt) ? Math.round(header.startedAt) : undefined;
  const startedAt = parameters.start ? microsecondsOf(parameters.start) : (reportedStart ?? microsecondsOf(receivedAt));
  const ownType = header.type ?? typeOfBuild(build || testBuild);
  const isOwnBuild = !parameters.type && ownType === 'local' && isSelfBuilt(build || testBuild);
  const type = parameters.type ?? (isOwnBuild && countsSelfBuilt ? 'postsubmit' : ownType);
  const serials = serialsOf(devices);
  const receivedAtUs = microsecondsOf(receivedAt);
  return {
    devices,
    /** Its type depends on whether the lab counts self-built images. */
    isOwnBuild,
    facts: {
      ...labels,
      branch,
      target,
      abi,
      ...cut(marksOf({ suite: header.plan?.suite, brand, keys })),
      ...cut(provenanceOf({ ...header.plan, fingerprint, builtAt })),
      product,
      build,
      serials: serials.length > 0 ? serials : undefined,
      type,
      startedAt,
      receivedAt: startedAt > receivedAtUs ? receivedAtUs : undefined,
      invocation:
        type === 'postsubmit' && isUndated(build || testBuild)
          ? (header.retryOf?.[0] ?? reportedStart ?? startedAt)
          : undefined,
      // Only a format that has retries gives `retryOf`.
      reportedStart: parameters.start && header.retryOf ? reportedStart : undefined,
      endedAt: endOfRun(header, startedAt),
      links: linksOf([parameters.link, ...(header.links ?? [])], warn),
      incomplete: header.incomplete && maskPrivate(header.incomplete.slice(0, MAX_REASON_LENGTH)),
      filtered: header.filtered ?? false,
      ...(header.scope && { scope: header.scope }),
      retryOf: header.retryOf ?? [],
    },
  };
}

/** A start given as a parameter moves the run, and keeps its length. */
export function endOfRun(reported: Pick<RunHeader, 'startedAt' | 'endedAt'>, startedAt: number): number | undefined {
  if (!isTime(reported.startedAt) || !isTime(reported.endedAt)) return undefined;
  return reported.endedAt - Math.round(reported.startedAt) + startedAt;
}

/** `brand/product/device:release/id/incremental:type/tags` */
export function marksOfFingerprint(fingerprint = ''): Pick<Device, 'brand' | 'keys'> {
  const [, brand, keys] = /^([^/]*)\/[^:]*:[^:]*:[^/]*\/([^/]*)$/.exec(fingerprint.trim()) ?? [];
  return marksOf({ brand, keys });
}

function cut<Texts extends object>(texts: Texts): Texts {
  const entries = Object.entries(texts).map(([field, text]) => [field, String(text).slice(0, LIMITS.labelLength)]);
  return Object.fromEntries(entries) as Texts;
}

function isTime(microseconds: number | undefined): microseconds is number {
  return microseconds !== undefined && microseconds >= 0 && microseconds <= Number.MAX_SAFE_INTEGER;
}

function devicesOf({ devices = [] }: Pick<RunHeader, 'devices'>, parameters: Upload['parameters']): Device[] {
  if (devices.length > LIMITS.devicesInRun) throw new InvalidUpload('A run has more than the limit of 1,000 devices.');
  const [first = {}, ...others] = devices;
  const { branch = first.branch, abi = first.abi, build = first.build } = parameters;
  const target = parameters.target ? renamedTarget(first.target, parameters.target) : first.target;
  return [{ ...first, branch, target, abi, build }, ...others]
    .filter((device) => Object.values(device).some(Boolean))
    .map(({ branch = '', target = '', abi = '', product = '', build = '', serial, fingerprint }) => {
      return { branch, target, abi, product, build, serial, fingerprint, ...marksOfFingerprint(fingerprint) };
    });
}

/** A lab's own name for a target must not merge its generic system image with the vendor's. */
function renamedTarget(reported: string | undefined, given: string): string {
  // A plus sign that a URL does not escape arrives as a space.
  const hardware = given.replace(/[+ ]gsi$/, '');
  return hardware !== given || reported?.endsWith(GSI_SUFFIX) ? hardware + GSI_SUFFIX : given;
}

function checkLabels(labels: Record<string, string | undefined>): void {
  for (const [field, value = ''] of Object.entries(labels)) {
    // One serial stands for all the shards of a run, and filters nothing.
    if (value.length > (field === 'serial' ? 16 : 1) * LIMITS.labelLength) {
      throw new InvalidUpload(`The ${field} ${quote(value)} is longer than the limit of 1,000 characters.`);
    }
  }
}

function linksOf(reported: (string | undefined)[], warn: (message: string) => void): string[] {
  const links = [...new Set(reported)].filter((link): link is string => Boolean(link));
  let bytes = 0;
  const kept = links.filter((link) => (bytes += Buffer.byteLength(JSON.stringify(link))) <= MAX_LINKS_BYTES);
  if (kept.length < links.length) warn(`A run has ${links.length} links; the first ${kept.length} are kept.`);
  return kept;
}
