import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { CaseResult, Result } from '../model/cases';
import { InvalidUpload } from '../model/errors';
import type { Device } from '../model/run';
import { quote } from '../model/wording';
import { CaseList } from './case-list';
import { addReason, caseName } from './case-text';
import { type Format, type ReadContext, type TextFile } from './format';
import { asList, asObject, asText, type JsonObject } from './syntax/json';
import { isPlainText } from './syntax/lines';
import { fromEpochMs } from './syntax/time';
import { readYaml } from './syntax/yaml';
import { deviceOf, parseFingerprint } from './xts/device';

export const mobly: Format = {
  name: 'Mobly YAML',
  fileNames: /^test_summary\.yaml$/,
  recognizes: ({ text }) =>
    isPlainText(text) &&
    /^---/m.test(text) &&
    (/^(--- )?\{?Requested Tests:/m.test(text) || (/^Test Name: /m.test(text) && /^Type: Record\b/m.test(text))),
  async read(file, context) {
    const summary = new Summary(file, context);
    const { isCut } = await readYaml(file, {
      unparsed: /^Type: (UserData|TestNameList)\s*$/,
      onDocument: (document) => summary.read(document),
    });
    summary.end(isCut);
  },
};

const RESULTS = new Map<unknown, Result>(
  Object.entries({ PASS: 'pass', FAIL: 'fail', ERROR: 'exception', SKIP: 'skip' } as const),
);
/** They have a record only when they fail. */
const CLASS_STAGES = new Set(['pre_run', 'setup_generated_tests', 'setup_class', 'teardown_class', 'clean_up']);
const ABORTS = new Set<unknown>(['TestAbortClass', 'TestAbortAll']);

/** A suite can run one class twice, so a name may belong to several tests, each with retries of its own. */
interface Identity {
  name: string;
  occurrence: number;
}

class Summary {
  private readonly cases: CaseList;
  /** By class and signature. A retry names the attempt before it, which is never far back. */
  private readonly attempts = new LRUCache<string, Identity>({ max: 100 });
  /** How often each name has been seen, by its hash. Names that share a hash only skip numbers. */
  private readonly occurrences = new Map<number, number>();
  private devices?: Partial<Device>[];
  private firstAttempts = 0;
  private hasEnded = false;

  constructor(
    file: TextFile,
    private readonly context: ReadContext,
  ) {
    this.cases = new CaseList(file, context, undefined);
  }

  read(document: JsonObject): void {
    // A list of tests, or a part of a record, after the Summary begins another run.
    if (document.Type === undefined || document.Type === 'TestNameList') this.hasEnded = false;
    if (document.Type === 'Record') this.readRecord(document);
    else if (document.Type === 'Summary') this.readTotals(document);
    else if (document['Controller Name'] === 'AndroidDevice') this.devices ??= devicesOf(document['Controller Info']);
  }

  end(isCut: boolean): void {
    if (isCut || !this.hasEnded) this.cases.markIncomplete('The file is cut off before its Summary.');
    if (this.devices) this.context.shared.noteBuild(this.devices);
    this.cases.end();
  }

  private readRecord(record: JsonObject): void {
    const { cases, attempts } = this;
    const [className, test] = [asText(record['Test Class']), asText(record['Test Name'])];
    if (!test) throw new InvalidUpload('A record has no Test Name.');
    const result = resultOf(record, caseName(className, test));
    const parent = asObject(record.Parent);
    const retried = asText(parent.type === 'retry' ? parent.parent : !parent.type && record['Retry Parent']);
    const identity = (retried && attempts.get(`${className} ${retried}`)) || this.identify(result.name);
    result.name = identity.name;
    cases.add(result, identity.occurrence > 1 ? [String(identity.occurrence)] : undefined);
    if (result.result !== 'pass') attempts.set(`${className} ${asText(record.Signature)}`, identity);

    if (!retried && !parent.type && !CLASS_STAGES.has(test)) this.firstAttempts++;
    // An abort in `setup_class` leaves only skips, and Mobly exits with 0.
    const signal = record['Termination Signal Type'];
    if (ABORTS.has(signal) && (result.result === 'skip' || signal === 'TestAbortAll')) {
      cases.markIncomplete(`The run was aborted at ${quote(result.name)}. ${result.message ?? ''}`.trim());
    }
    this.context.shared.noteTime(fromEpochMs(numberOf(record['Begin Time'])), result.durationMs);
    this.context.shared.noteTitle(className);
    this.hasEnded = false;
  }

  private identify(name: string): Identity {
    const hash = crc32(name) | 0;
    const occurrence = (this.occurrences.get(hash) ?? 0) + 1;
    this.occurrences.set(hash, occurrence);
    return { name, occurrence };
  }

  private readTotals({ Requested, Failed, Error: errors }: JsonObject): void {
    const { cases, firstAttempts } = this;
    const requested = numberOf(Requested);
    if (firstAttempts < requested) cases.markIncomplete(`Only ${firstAttempts} of ${requested} tests have a record.`);
    if (numberOf(Failed) > 0 || numberOf(errors) > 0) cases.expectFailures();
    this.firstAttempts = 0;
    this.hasEnded = true;
  }
}

const numberOf = (value: unknown) => Number(asText(value));

function resultOf(record: JsonObject, name: string): CaseResult {
  // The result is null if the test was interrupted before it had one.
  const outcome = record.Result === null ? 'unknown' : RESULTS.get(record.Result);
  if (!outcome) throw new InvalidUpload(`The Result of ${quote(name)} must be PASS, FAIL, ERROR or SKIP.`);
  const duration = numberOf(record['End Time']) - numberOf(record['Begin Time']);
  const result: CaseResult = { name, result: outcome, durationMs: duration >= 0 ? duration : undefined };
  if (outcome === 'skip') result.message = asText(record.Details);
  if (outcome === 'skip' || outcome === 'pass') return result;
  // Extra errors are a map, and a list in old files.
  for (const error of [record, ...Object.values(asObject(record['Extra Errors'])).map(asObject)]) {
    addReason(result, asText(error.Details), asText(error.Stacktrace));
  }
  return result;
}

function devicesOf(info: unknown): Partial<Device>[] | undefined {
  const devices = asList(info).map((entry) => {
    const { serial, build_info } = asObject(entry);
    const text = (key: string) => asText(asObject(build_info)[key]);
    const build = parseFingerprint(text('build_fingerprint')) ?? {
      product: text('build_product'),
      type: text('build_type'),
      build: text('build_version_incremental') ?? text('build_id'),
    };
    return { ...deviceOf(build), serial: asText(serial) };
  });
  return devices.length > 0 ? devices : undefined;
}
