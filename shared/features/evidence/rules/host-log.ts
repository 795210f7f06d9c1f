// What Tradefed's host logs say of where, and in which order, modules and cases ran.

export interface HostResult {
  serial?: string;
  /** `ABI NAME` */
  module?: string;
  hasFailed: boolean;
}

const LINE = /(ITestSuite|ConsoleReporter|ModuleListener): (.*)|Running module (\S+ \S+)/g;
const CONSOLE_RESULT = /^\[\d+\/\d+ (\S+ \S+) (\S+)\] (.+?) (pass|fail|skip)/;
const LISTENER_RESULT = /^\[\d+\/\d+\] (\S+ )?(?:\S+ ){0,2}?(\S+#.*?) (PASSED|FAILURE|ASSUMPTION_FAILURE|pass|fail)\b/;

/** A case's name and status lie within it. A trace can follow on the same line. */
const MAX_RESULT_LENGTH = 1000;

export class HostLogs {
  private readonly serialsOfModule = new Map<string, Set<string>>();
  /** Each of the two writers repeats the other. */
  private readonly results = { listener: new Map<string, HostResult[]>(), console: new Map<string, HostResult[]>() };
  private serial?: string;
  private module?: string;

  constructor(private readonly isWanted: (name: string) => boolean) {}

  /** Each shard has a log of its own. */
  beginFile(): void {
    this.serial = this.module = undefined;
  }

  add(text: string): void {
    for (const [, writer, said = '', module] of text.matchAll(LINE)) {
      if (module) this.module = structuredClone(module);
      else if (writer === 'ITestSuite') this.readSuite(said);
      else if (writer === 'ConsoleReporter') this.readConsole(said);
      else this.readListener(said.slice(0, MAX_RESULT_LENGTH));
    }
  }

  /** Undefined if the logs do not say, or if the module was split over several devices. */
  serialOfModule(module: string): string | undefined {
    const [serial, another] = this.serialsOfModule.get(module) ?? [];
    return another ? undefined : serial;
  }

  /** In the order in which they ran, on each device. */
  resultsOf(name: string): HostResult[] {
    const [listener, console] = [this.results.listener.get(name), this.results.console.get(name)];
    return (listener?.every(({ serial, module }) => serial && module) ? listener : (console ?? listener)) ?? [];
  }

  private readSuite(said: string): void {
    const [, serial, modules] = /^(\S+) running \d+ modules: \[(.*)\]/.exec(said) ?? [];
    if (!serial) return;
    this.serial = structuredClone(serial);
    for (const module of modules!.split(', ')) this.noteModule(module, serial);
  }

  private readConsole(said: string): void {
    const [, starter, started] = /^\[(\S+)\] (?:Starting|Continuing) (\S+ \S+) with/.exec(said) ?? [];
    const [, module = started, serial = starter, name, status] = CONSOLE_RESULT.exec(said) ?? [];
    this.noteModule(module, serial);
    if (name) this.noteResult(this.results.console, name, { module, serial, hasFailed: status === 'fail' });
  }

  private readListener(said: string): void {
    const [, first, name, status] = LISTENER_RESULT.exec(said) ?? [];
    if (!name) return;
    // Before Android 14, whose statuses are in capitals, a word in that place is the run's name.
    const serial = (/^[A-Z]/.test(status!) && first?.trim()) || this.serial;
    this.noteModule(this.module, serial);
    this.noteResult(this.results.listener, name, { module: this.module, serial, hasFailed: /^fail/i.test(status!) });
  }

  private noteModule(module: string | undefined, serial: string | undefined): void {
    if (!module || !serial || this.serialsOfModule.get(module)?.has(serial)) return;
    const [name, copy] = structuredClone([module, serial] as const);
    this.serialsOfModule.set(name, (this.serialsOfModule.get(name) ?? new Set<string>()).add(copy));
  }

  private noteResult(results: Map<string, HostResult[]>, name: string, result: HostResult): void {
    if (!this.isWanted(name)) return;
    if (!results.has(name)) results.set(structuredClone(name), []);
    results.get(name)!.push(structuredClone(result));
  }
}
