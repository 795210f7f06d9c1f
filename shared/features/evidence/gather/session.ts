// Gives the failures of one invocation their evidence. Logs are read twice: for their markers, and for the chosen parts.
import { posix } from 'node:path';
import type { ArchiveMember } from '../../../formats/input/archive';
import { groupBy } from '../../../model/lists';
import type { Attachment } from '../../../model/report';
import { counted } from '../../../model/wording';
import type { CaseEvidence, StoredFile } from '../rules/case-evidence';
import {
  choosePart,
  type Failure,
  type FoundPart,
  namesInLogs,
  nearest,
  onlyOne,
  serialOfFailure,
} from '../rules/choose';
import { fileKeyOf, findByEnd, type LogRole, ownersOf, roleOf, serialIn, sharedLogsAmong } from '../rules/files';
import { HostLogs } from '../rules/host-log';
import { PartFinder } from '../rules/markers';
import type { Keeper, KeptLog } from './keeper';
import type { FileReader } from './reader';

/** Of each of these, a failure keeps the last: its own files, its attachments, and the whole logs that it is offered. */
const MAX_FILES_OF_FAILURE = 20;
const ATTACHMENT = /\[\[ATTACHMENT\|([^|\]\n]+)/g;

type File = ArchiveMember & { role?: LogRole; serial?: string; background?: string[] };

export interface SessionFailure extends Failure {
  attachments: readonly Attachment[];
}

interface Plan {
  failure: SessionFailure;
  serial?: string;
  part?: FoundPart<File>;
  own: File[];
}

export class Session {
  readonly hostLogs: HostLogs;
  private readonly files: File[];
  private readonly byName: Map<string, File[]>;
  private readonly isWanted: (name: string) => boolean;
  private readonly outputs = new Map<string, KeptLog>();
  /** What a failure without markers is offered. */
  private sharedLogs: File[] = [];
  private missingCount = 0;

  constructor(
    private readonly reader: FileReader,
    private readonly keeper: Keeper,
    members: readonly ArchiveMember[],
    private readonly serials: readonly string[],
    private readonly failures: readonly SessionFailure[],
  ) {
    this.files = members.map((file) => ({ ...file, role: roleOf(file.path), serial: serialIn(file.path, serials) }));
    this.byName = groupBy(this.files, ({ path }) => posix.basename(path));
    const names = new Set(failures.flatMap(namesInLogs));
    this.isWanted = (name) => names.has(name);
    this.hostLogs = new HostLogs(this.isWanted);
  }

  /** One answer for each failure. */
  async gather(): Promise<CaseEvidence[]> {
    const parts = await this.findParts();
    this.sharedLogs = sharedLogsAmong(this.files);
    const hasRepeats = [...parts.values()].some((found) => found.length > 1);
    if (this.serials.length > 1 || hasRepeats) await this.readHostLogs();
    const owned = this.files.flatMap((file) => ownersOf(file.path).map((key) => ({ key, file })));
    const byOwner = groupBy(owned, ({ key }) => key);

    const plans = this.failures.map((failure): Plan => {
      const names = namesInLogs(failure);
      const results = names.map((name) => this.hostLogs.resultsOf(name)).find(({ length }) => length > 0) ?? [];
      const known = serialOfFailure(failure, results) ?? this.hostLogs.serialOfModule(failure.module);
      const named = names.map((name) => byOwner.get(fileKeyOf(name))).find(Boolean) ?? [];
      const own = nearest(named, ({ file }) => file, failure, known).map(({ file }) => file);
      const found = names.flatMap((name) => parts.get(name) ?? []);
      // With namesakes, nothing but the host log says whose a file is.
      const suspects = [...own, ...found.filter(({ isClean }) => !isClean).map(({ file }) => file)];
      const serial = known ?? onlyOne(suspects.map((file) => file.serial));
      return { failure, serial, own, part: choosePart(failure, found, results, serial) };
    });

    const cut = new Map<object, KeptLog>();
    const chosen = plans.flatMap(({ part }) => part ?? []);
    const bare = plans.filter(({ part, own, failure }) => !part && own.length + failure.attachments.length === 0);
    const offered = new Set(bare.flatMap(({ failure, serial }) => this.wholeLogs(failure, serial)));
    for (const [file, ofFile] of groupBy(chosen, (part) => part.file)) {
      for (const [part, kept] of await this.keeper.keepParts(file, ofFile, offered.has(file))) cut.set(part, kept);
    }
    const evidence: CaseEvidence[] = [];
    for (const plan of plans) evidence.push(await this.assemble(plan, plan.part && cut.get(plan.part)));
    if (this.missingCount > 0) {
      this.reader.warn(`The upload lacks ${counted(this.missingCount, 'attachment')}. Upload the folder with them.`);
    }
    return evidence;
  }

  private async findParts(): Promise<Map<string, FoundPart<File>[]>> {
    const parts: FoundPart<File>[] = [];
    // Mobly's DEBUG log has all that its INFO log has.
    const isTwin = ({ path }: File) => path.endsWith('.INFO') && this.byName.has('test_log.DEBUG');
    for (const file of this.failures.length > 0 ? this.files : []) {
      if (!file.role || file.role === 'host' || isTwin(file)) continue;
      const finder = new PartFinder(this.isWanted);
      if (!(await this.reader.readLines(file, (text) => finder.add(text)))) file.role = undefined;
      file.background = finder.backgroundProcesses();
      for (const part of finder.end()) parts.push({ ...part, file });
    }
    return groupBy(parts, ({ name }) => name);
  }

  private async readHostLogs(): Promise<void> {
    const logs = this.files.filter(({ role }) => role === 'host');
    // The console's output repeats the shards' logs, mixed.
    const ofShards = logs.filter(({ path }) => path.includes('host_log'));
    for (const file of ofShards.length > 0 ? ofShards : logs) {
      this.hostLogs.beginFile();
      await this.reader.readLines(file, (text) => this.hostLogs.add(text));
    }
  }

  private async assemble({ failure, serial, part, own }: Plan, cut: KeptLog | undefined): Promise<CaseEvidence> {
    const kept: (KeptLog | StoredFile | undefined)[] = [cut];
    const attachments = nearest(failure.attachments, ({ place = '' }) => ({ path: place }), failure);
    const isHarness = part?.file.role === 'harness';
    kept.push(this.outputOf(attachments, true));
    const others = own.filter(({ role }) => !(cut && role && !isHarness));
    for (const file of [...new Set([...others, ...this.attachedFiles(attachments, own)])].slice(
      -MAX_FILES_OF_FAILURE,
    )) {
      // Tradefed's logcat of a failure begins before the test does.
      kept.push(await this.keeper.keepWhole(file, !(file.role && file.path.includes('#'))));
    }
    if (!kept.some((each) => each && 'log' in each && each.log.isOwn) || isHarness) {
      for (const file of this.wholeLogs(failure, serial)) kept.push(await this.keeper.keepWhole(file, false));
    }
    kept.push(this.outputOf(attachments, false));

    const links = attachments.flatMap(({ name, url }) => (url ? { name, url } : []));
    const rankOf = ({ log, crashes }: KeptLog) => Number(log.isOwn) + Math.sign(crashes.length);
    const logs = kept.flatMap((each) => (each && 'log' in each ? each : [])).sort((a, b) => rankOf(b) - rankOf(a));
    const files = kept.flatMap((each) => (each && 'name' in each ? each : []));
    const crashes = (logs[0]?.crashes ?? []).map((crash) =>
      part?.file.background?.includes(crash.process!) ? { ...crash, isBackground: true } : crash,
    );
    return { logs: logs.map(({ log }) => log), crashes, files: [...files, ...links], serial };
  }

  /** Those that a report names by a path, in an element or in a case's output. */
  private attachedFiles(attachments: readonly Attachment[], own: readonly File[]): File[] {
    const paths = attachments.flatMap(({ path, text = '' }) =>
      path ? [path] : [...text.matchAll(ATTACHMENT)].map(([, named]) => named!.trim()),
    );
    return paths.flatMap((path) => {
      const file = findByEnd(this.byName.get(path.split(/[\\/]/).at(-1)!) ?? [], path);
      // Tradefed's own files come later, with its logs.
      if (!file && !path.includes('#')) this.missingCount++;
      return file && !own.includes(file) ? file : [];
    });
  }

  private outputOf(attachments: readonly Attachment[], isOwn: boolean): KeptLog | undefined {
    const texts = attachments.flatMap(({ text, isShared = false }) => (text && isShared !== isOwn ? text : []));
    const text = texts.join('\n');
    if (!text) return undefined;
    if (isOwn) return this.keeper.keepText('output.txt', text, true);
    if (!this.outputs.has(text)) this.outputs.set(text, this.keeper.keepText('suite-output.txt', text, false));
    return this.outputs.get(text);
  }

  private wholeLogs(failure: Failure, serial: string | undefined): File[] {
    return nearest(this.sharedLogs, (file) => file, failure, serial).slice(-MAX_FILES_OF_FAILURE);
  }
}
