// What the head of a Tradefed result says about the invocation as a whole.
import type { PlanHeader } from '../../model/report';
import type { Provenance, Run } from '../../model/run';
import { fromEpochMs } from '../syntax/time';
import type { Attributes } from '../syntax/xml';
import { deviceOf, isGeneric, parseFingerprint } from './device';
import { Selection } from './selection';

export interface ResultHead {
  result: Attributes;
  build: Attributes;
  summary: Attributes;
  /** The `Run` elements of the `RunHistory`. */
  history: Attributes[];
}

export class Invocation {
  readonly plan: PlanHeader;
  /** A retry that gained no pass has copied all of its passes. In any other, the file does not say which are new. */
  readonly copiedEveryPass: boolean;
  private readonly selection: Selection;

  constructor(
    private readonly head: ResultHead,
    ofFolder: Provenance = {},
  ) {
    const { result, summary, history } = head;
    const command = result.command_line_args ?? head.build.command_line_args ?? '';
    this.selection = new Selection(command, head.build.build_abis);
    const attempts = attemptsOf(head);
    this.plan = {
      name: planNameOf(result, command),
      suite: result.suite_variant || result.suite_name,
      suiteVersion: result.suite_version,
      testBuild: result.suite_build_number,
      host: result.host_name,
      endedAt: fromEpochMs(Number(result.end)),
      links: [result.log_url, result.reference_url].filter((link): link is string => Boolean(link)),
      filtered: this.selection.isPartOfPlan,
      ranNothing: this.selection.runsNothing || undefined,
      shard: shardOf(command),
      modulesTotal: /^\d{1,9}$/.test(summary.modules_total ?? '') ? Number(summary.modules_total) : undefined,
      ...ofFolder,
      ...attempts,
      ...testedBuildOf(head),
    };
    const previous = history.find(({ start }) => fromEpochMs(Number(start)) === attempts.retryOf.at(-1));
    this.copiedEveryPass = attempts.retryOf.length > 0 && summary.pass !== undefined && previous?.pass === summary.pass;
  }

  get isVerifier(): boolean {
    return this.head.result.suite_name === 'CTS_VERIFIER';
  }

  get ranNothing(): boolean {
    return this.selection.runsNothing;
  }

  isFiltered(module: string): boolean {
    return this.plan.shard !== undefined || this.selection.narrows(module);
  }

  scopeOf({ name = '', done, total_tests: total = '' }: Attributes): Run['scope'] {
    if (this.isFiltered(name)) return this.plan.shard ? undefined : this.selection.scopeOf(name);
    return done?.toLowerCase() === 'false' && /^\d{1,9}$/.test(total) ? { total: Number(total) } : undefined;
  }

  /** The suite formatter and the xTS console do; the reporter of Android 7 to 9 and of CTS Verifier does not. */
  escapesTwice(module: Attributes): boolean {
    if (this.isVerifier) return false;
    const version = this.head.result.suite_version ?? '';
    return module.total_tests !== undefined || !(parseInt(version) < 10);
  }
}

function shardOf(command: string): PlanHeader['shard'] {
  const numberOf = (option: string) =>
    new RegExp(`(?:^|\\s)--(?:[\\w-]+:)?${option}[\\s=]+(\\d{1,9})`).exec(command)?.[1];
  const [index, count = 0] = [numberOf('shard-index'), numberOf('shard-count')];
  return index === undefined ? undefined : { index: Number(index), count: Math.max(Number(count), Number(index) + 1) };
}

/** A retry is written under the plan `cts-retry` or `retry`, but keeps the original command. */
function planNameOf({ suite_plan: plan, suite_name: suite }: Attributes, command: string): string {
  const names = [plan, /^\w[\w.-]*/.exec(command)?.[0], plan?.replace(/-?retry$/, ''), suite?.toLowerCase()];
  return names.find((name) => name && !name.endsWith('retry')) ?? 'tradefed';
}

function attemptsOf({ result, build, history }: ResultHead): { startedAt?: number; retryOf: number[] } {
  const listed = [...(build.run_history ?? '').matchAll(/"startTime"\s*:\s*(\d+)/g)].map((match) => match[1]);
  const times = [...history.map(({ start }) => start), ...listed].map((start) => fromEpochMs(Number(start)));
  const starts = [...new Set(times)].filter((start) => start !== undefined).sort((a, b) => a - b);
  let startedAt = fromEpochMs(Number(result.start));
  // A file that is marked as a retry, yet starts with its first attempt, lists its own attempt last.
  if (result.is_retry_result === 'true' && startedAt === starts[0]) startedAt = starts.at(-1);
  return { startedAt, retryOf: starts.filter((start) => startedAt !== undefined && start < startedAt) };
}

function testedBuildOf({ result, build }: ResultHead): Pick<PlanHeader, 'devices' | 'systemBuild'> & Provenance {
  // Old VTS writes the word for a property that is not set.
  const property = (name: string) => (build[name] === 'null' ? undefined : build[name] || undefined);
  const fingerprint = (name: string) => parseFingerprint(property(name));
  const main = fingerprint('build_fingerprint');
  const vendor = fingerprint('build_vendor_fingerprint');
  const hardware = isGeneric(main) && vendor && !isGeneric(vendor) ? vendor : main;
  const systems = [fingerprint('build_system_fingerprint'), fingerprint('build_fingerprint_unaltered'), main].filter(
    (system) => system && system.fingerprint !== hardware?.fingerprint,
  );
  const saysGsi = /on[-_]gsi/i.test(`${result.suite_variant} ${result.suite_plan}`);
  const gsi = systems.find(isGeneric) ?? (saysGsi ? systems[0] : undefined);
  const facts = hardware ?? {
    product: property('build_product') ?? property('build_device'),
    release: property('build_version_release'),
    build: property('build_version_incremental'),
    type: property('build_type'),
    fingerprint: property('build_fingerprint'),
  };
  const device = deviceOf(facts, saysGsi || gsi !== undefined);
  const branch = result.branch || property('branch') || device.branch;
  return {
    devices: [{ ...device, branch, serial: result.devices || property('build_serial') }],
    systemBuild: gsi?.build,
    vendorFingerprint: vendor?.fingerprint,
    systemFingerprint: gsi?.fingerprint,
    securityPatch: property('build_version_security_patch'),
    baseOs: property('build_version_base_os'),
  };
}
