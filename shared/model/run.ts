import { z } from 'zod';
import { groupBy } from './lists';

export const RunType = z.enum(['presubmit', 'postsubmit', 'local']);
export type RunType = z.infer<typeof RunType>;

/** The parts of a variant that only some uploads have. One that is not known is absent. */
export const VariantMarks = z.object({
  suite: z.string().optional().describe('Such as CTS or GTS'),
  brand: z.string().optional().describe('From the fingerprint'),
  keys: z.string().optional().describe('The tags of the fingerprint, such as release-keys'),
});
export type VariantMarks = z.infer<typeof VariantMarks>;
export const MARKS = VariantMarks.keyof().options;

const VariantParts = z.object({ branch: z.string(), target: z.string(), abi: z.string(), ...VariantMarks.shape });
export const VARIANT_PARTS = VariantParts.keyof().options;

/** Results of different variants never merge. A branch, target or ABI that is not known is empty. */
export const Variant = VariantParts.extend({
  qualifier: z.string().optional().describe('Those of its suite, brand and keys that tell it from other variants'),
});
export type Variant = z.infer<typeof Variant>;

export const VariantFilter = VariantParts.partial();
export type VariantFilter = z.infer<typeof VariantFilter>;

const RECENT_KEYS = 16;

/** Ends the target of a run on a generic system image. */
export const GSI_SUFFIX = '+gsi';

export function marksOf({ suite, brand, keys }: VariantMarks): VariantMarks {
  const marks: VariantMarks = {};
  if (suite) marks.suite = suite;
  if (brand) marks.brand = brand;
  if (keys) marks.keys = keys;
  return marks;
}

export function hasMarks({ suite, brand, keys }: VariantMarks): boolean {
  return Boolean(suite || brand || keys);
}

/** Branch, target and ABI as JSON, and then suite, brand and keys if it has any of them. */
export function variantKey(variant: Variant): string {
  return hasMarks(variant) ? JSON.stringify(VARIANT_PARTS.map((part) => variant[part] ?? '')) : shortKey(variant);
}

/** A `variantKey` for thousands of runs on a few variants: it looks among the last keys that it made. */
export function variantKeys(): (variant: Variant) => string {
  const recent: { parts: Variant; key: string }[] = [];
  return (variant) => {
    const { branch, target, abi, suite, brand, keys } = variant;
    for (const { parts, key } of recent) {
      const isLike = parts.abi === abi && parts.target === target && parts.branch === branch;
      if (isLike && parts.suite === suite && parts.brand === brand && parts.keys === keys) return key;
    }
    const key = variantKey(variant);
    if (recent.unshift({ parts: { branch, target, abi, suite, brand, keys }, key }) > RECENT_KEYS) recent.pop();
    return key;
  };
}

/** By `variantKey`, and then by module. */
export function groupByCell<Each extends Variant & { module: string }>(runs: Iterable<Each>) {
  const byVariant = groupBy<Each, string>(runs, variantKeys());
  return new Map([...byVariant].map(([key, own]) => [key, groupBy(own, ({ module }) => module)]));
}

/** The runs of each module and variant. */
export function cellsAmong<Each extends Variant & { module: string }>(runs: Iterable<Each>): Each[][] {
  return [...groupByCell(runs).values()].flatMap((modules) => [...modules.values()]);
}

/** Equal for variants that differ only in suite, brand or keys. */
export function shortKey({ branch, target, abi }: Variant): string {
  return JSON.stringify([branch, target, abi]);
}

/** Those that a key in an address stands for. One of three parts that is no variant's own stands for all that have them. */
export function namedByKey<Each extends Variant>(variants: readonly Each[], key: string): Each[] {
  const exact = variants.filter((variant) => variantKey(variant) === key);
  return exact.length > 0 ? exact : variants.filter((variant) => shortKey(variant) === key);
}

/** Gives a variant, or whatever has one, the `qualifier` that tells it from the others of `all`. */
export function qualifierAmong(all: readonly Variant[]): <Each extends Variant>(variant: Each) => Each {
  const alike = groupBy([...new Map(all.map((each) => [variantKey(each), each])).values()], shortKey);
  return (variant) => {
    const others = alike.get(shortKey(variant)) ?? [];
    const telling = MARKS.filter((mark) => variant[mark] && others.some((other) => other[mark] !== variant[mark]));
    const qualifier = telling.map((mark) => variant[mark]).join(' ') || undefined;
    return qualifier === variant.qualifier ? variant : { ...variant, qualifier };
  };
}

export function qualified<Each extends Variant>(variants: readonly Each[]): Each[] {
  return variants.map(qualifierAmong(variants));
}

/** What pages and messages call a variant. */
export function shownParts({ branch, target, abi, qualifier }: Partial<Variant>): string[] {
  return [branch, target, abi, qualifier].filter((part): part is string => Boolean(part));
}

export const Device = VariantParts.omit({ suite: true }).extend({
  product: z.string(),
  build: z.string(),
  serial: z.string().optional(),
  fingerprint: z.string().optional(),
});
export type Device = z.infer<typeof Device>;

/** Tradefed gives the devices of a sharded invocation as one, with their serials between commas. */
export function bySerial(devices: readonly Device[]): Device[] {
  return devices.flatMap((device) => {
    const serials =
      device.serial
        ?.split(',')
        .map((serial) => serial.trim())
        .filter(Boolean) ?? [];
    return serials.length > 0 ? serials.map((serial) => ({ ...device, serial })) : device;
  });
}

export function serialsOf(devices: readonly Device[]): string[] {
  return [...new Set(bySerial(devices).flatMap(({ serial }) => serial?.trim() || []))];
}

/** What a run or a plan run says of the build and the suite, where its upload does. */
export const Provenance = z.object({
  fingerprint: z.string().optional().describe("Of the device's build, also under a generic system image"),
  vendorFingerprint: z.string().optional(),
  systemFingerprint: z.string().optional().describe('Of the generic system image'),
  securityPatch: z.string().optional().describe('The security patch level, such as 2026-03-05'),
  baseOs: z.string().optional().describe('The fingerprint of the build that a maintenance release is based on'),
  suiteVersion: z.string().optional(),
  builtAt: z.iso.datetime().optional().describe("The device build's own date"),
  resultsFolder: z.string().optional().describe("The name of the invocation's folder on its host"),
});
export type Provenance = z.infer<typeof Provenance>;
const PROVENANCE_FIELDS = Provenance.keyof().options;

export function provenanceOf(source: Provenance): Provenance {
  return Object.fromEntries(PROVENANCE_FIELDS.flatMap((field) => (source[field] ? [[field, source[field]]] : [])));
}

export const CoverageTotals = z.object({ files: z.int(), lines: z.int(), covered: z.int() });
export type CoverageTotals = z.infer<typeof CoverageTotals>;

/** One module on one variant, as one upload reported it. Times are microseconds since the epoch. */
export interface Run extends Variant, Provenance {
  module: string;
  /** Sorts newest first. */
  id: string;
  type: RunType;
  startedAt: number;
  /** The start that a Tradefed result gives, if the upload moved it. Its retries name it by that. */
  reportedStart?: number;
  /** When its upload came, if that was before `startedAt`: the host's clock was ahead. */
  receivedAt?: number;
  /** Where the build's ID does not tell one build from the next: the start of the first attempt, which does. */
  invocation?: number;
  endedAt?: number;
  product: string;
  /** The device's build; empty when the upload names none. */
  build: string;
  /** The generic system image that ran on the device's build; empty when there was none. */
  systemBuild: string;
  testBuild: string;
  host: string;
  /** Of its invocation's devices. With several, the run does not say which of them ran a case. */
  serials?: string[];
  links: string[];
  /** Counts of verdicts. A flaky case is in `passCount` too. */
  passCount: number;
  failCount: number;
  skipCount: number;
  flakyCount: number;
  /** Case elements before folding. */
  resultCount: number;
  /** Why the module did not run to its end. A case missing from such a run is neither fixed nor removed. */
  incomplete?: string;
  /** The run was asked for only some of the module's cases. */
  filtered: boolean;
  /** What tells whether several runs add up to the whole module, where the upload says. */
  scope?: {
    /** Of a run that broke off: how many cases it set out to run. */
    total?: number;
    /** Of a filtered run that was only told what to leave out: those cases or classes. */
    excluded?: string[];
    /** Of one that a subplan alone filtered: the subplan's name. */
    subplan?: string;
  };
  /** Starts of the earlier attempts, oldest first, when this run is a cumulative retry. */
  retryOf: number[];
  profilingPointCount: number;
  coverage?: CoverageTotals;
  apiCoverage?: { apis: number; covered: number };
  plan?: { name: string; id: string };
  /** Every upload that carried this run, in order of arrival. */
  uploadIds: string[];
}

/** How an attempt is named in the `retryOf` of later ones. */
export function ownStartOf({ startedAt, reportedStart }: Pick<Run, 'startedAt' | 'reportedStart'>): number {
  return reportedStart ?? startedAt;
}

export type Start = Pick<Run, 'startedAt' | 'reportedStart' | 'receivedAt'>;

/** A start in the future counts as the time of receipt. */
export function testedAtOf({ startedAt, receivedAt }: Start): number {
  return receivedAt ?? startedAt;
}

/** The order in which the results of runs fold. Attempts that were given one start keep the order of their files. */
export function compareStarts(left: Start, right: Start): number {
  return (
    testedAtOf(left) - testedAtOf(right) || left.startedAt - right.startedAt || ownStartOf(left) - ownStartOf(right)
  );
}

/** Equal for runs that tested the same thing. A run that names no build shares one only with the rest of its upload. */
export function buildKey(
  run: Pick<Run, 'build' | 'systemBuild' | 'testBuild' | 'suiteVersion' | 'invocation' | 'uploadIds'>,
): string {
  const names = [run.build, run.systemBuild, run.testBuild];
  const more = [run.suiteVersion, run.invocation].filter((part) => part !== undefined);
  return JSON.stringify(names.some(Boolean) ? [...names, ...more] : [run.uploadIds[0]]);
}

/** What AOSP calls a build that is made outside a build server. */
export function isSelfBuilt(build: string): boolean {
  return build.startsWith('eng.');
}

/** Recent releases leave the date out of `eng.USER.DATE.TIME`, or write zeros, so every build has the same ID. */
export function isUndated(build: string): boolean {
  return isSelfBuilt(build) && !/\.[12]\d{7}/.test(build);
}

/** The name by which a build is asked for; empty when the upload names none. */
export function buildNameOf({ build, testBuild }: Pick<Run, 'build' | 'testBuild'>): string {
  return build || testBuild;
}

/** The variant alone, without the other fields of whatever has it. */
export function variantOf(variant: Variant): Variant {
  const { branch, target, abi, qualifier } = variant;
  const alone: Variant = Object.assign({ branch, target, abi }, marksOf(variant));
  if (qualifier) alone.qualifier = qualifier;
  return alone;
}

/** A part that the filter leaves out matches anything. */
export function matchesVariant(filter: VariantFilter, variant: Variant): boolean {
  return VARIANT_PARTS.every((part) => filter[part] === undefined || filter[part] === (variant[part] ?? ''));
}
