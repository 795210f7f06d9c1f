// What a Tradefed command asks for. A part of the plan can still be the whole of each module, as with `-m`.
import type { Run } from '../../model/run';

const MODULE_OPTION = /(?:^|\s)(?:-m|--(?:[\w-]+:)?module)(?:[\s=]|$)/;
/** They drop modules by their metadata or parameter, such as `instant_app`, and leave the others whole. */
const MODULE_KIND_OPTION =
  /(?:^|\s)--(?:[\w-]+:)?(?:module-metadata-(?:in|ex)clude-filter|module-parameter|exclude-module-parameters|no-enable-parameterized-modules)(?:[\s=]|$)/;
const ABI_OPTION = /(?:^|\s)(?:-a|--(?:[\w-]+:)?(?:abi|primary-abi-only))(?:[\s=]|$)/;
/** It is the name of an option and of a plan. */
const COLLECTING = /(?:^|(?:^|\s)--(?:[\w-]+:)?)collect-tests-only(?:\s|$)/;
/** Options after which any module may hold only some of its cases. */
const CASE_OPTION =
  /(?:^|\s)(?:-t|--(?:[\w-]+:)?(?:test|class|method|subplan|(?:in|ex)clude-annotation))(?:[\s=]|$)|:(?:in|ex)clude-(?:filter|annotation):/;
/** Each runner has its own arguments that pick cases. Beside a choice of modules, any argument may be one of them. */
const RUNNER_OPTION = /(?:^|\s)--(?:[\w-]+:)?(?:module|test)-arg[\s=]/;
/** Its value is `[ABI] MODULE [CASE]`, which not every writer quotes. */
const FILTER = /(?:^|\s)--(?:[\w-]+:)?(?:strict-)?(in|ex)clude-filter[\s=]+(.*?)(?=\s-|$)/gs;
const ABI = /^(?:arm|x86|mips|riscv)[\w-]*$/;
const SUBPLAN = /(?:^|\s)--(?:[\w-]+:)?subplan[\s=]+["']?([^\s"']{1,200})\S*/;
/** They are kept on the run, which is one entity. */
const MAX_EXCLUDED_CHARACTERS = 50_000;

export class Selection {
  /** The command asks for only some of the plan's modules or cases, or leaves some out. */
  readonly isPartOfPlan: boolean;
  /** The command only lists the cases, and Tradefed reports each as passed. */
  readonly runsNothing: boolean;
  private readonly picksCases: boolean;
  /** Undefined if the command has no filter that includes. */
  private readonly includedWhole?: Set<string>;
  private readonly narrowed = new Set<string>();
  private readonly excluded: { module: string; name: string }[] = [];
  private readonly subplan?: string;

  /** `abis` are the device's, between commas. */
  constructor(command: string, abis?: string) {
    for (const [, kind, value] of command.matchAll(FILTER)) {
      const words = value!.split(/["'\s]/).filter(Boolean);
      const [module = '', testCase, ...rest] = words.length > 1 && ABI.test(words[0]!) ? words.slice(1) : words;
      if (kind === 'in') this.includedWhole ??= new Set();
      if (kind === 'in' && testCase === undefined) this.includedWhole!.add(module);
      else this.narrowed.add(module);
      if (kind === 'ex' && testCase) this.excluded.push({ module, name: [testCase, ...rest].join(' ') });
    }
    const picksModules = MODULE_OPTION.test(command) || this.includedWhole !== undefined;
    this.picksCases = CASE_OPTION.test(command) || (picksModules && RUNNER_OPTION.test(command));
    const picksAbi = ABI_OPTION.test(command) && (!abis || abis.includes(','));
    this.isPartOfPlan =
      picksModules || picksAbi || MODULE_KIND_OPTION.test(command) || this.picksCases || this.narrowed.size > 0;
    this.runsNothing = COLLECTING.test(command);
    const others = command.replace(SUBPLAN, '');
    if (!CASE_OPTION.test(others) && !RUNNER_OPTION.test(others)) this.subplan = SUBPLAN.exec(command)?.[1];
  }

  /** Undefined if the command picks some of the module's cases, since then nothing says what it leaves out. */
  scopeOf(module: string): Run['scope'] {
    const names = [module, module.split('[')[0]!];
    if (this.includedWhole && !names.some((name) => this.includedWhole!.has(name))) return undefined;
    const excluded = this.excluded.filter((each) => names.includes(each.module)).map(({ name }) => name);
    if (excluded.length === 0) return this.subplan === undefined ? undefined : { subplan: this.subplan };
    return this.picksCases || excluded.join().length > MAX_EXCLUDED_CHARACTERS ? undefined : { excluded };
  }

  /** Whether the module may hold only some of its cases. */
  narrows(module: string): boolean {
    const isAmong = (modules: Set<string>) => modules.has(module) || modules.has(module.split('[')[0]!);
    return (
      this.picksCases || isAmong(this.narrowed) || (this.includedWhole !== undefined && !isAmong(this.includedWhole))
    );
  }
}
