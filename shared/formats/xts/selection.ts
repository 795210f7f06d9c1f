// What a Tradefed command asks for. A part of the plan can still be the whole of each module, as with `-m`.

const MODULE_OPTION = /(?:^|\s)(?:-m|--(?:[\w-]+:)?module)(?:[\s=]|$)/;
/** Options after which any module may hold only some of its cases. */
const CASE_OPTION =
  /(?:^|\s)(?:-t|--(?:[\w-]+:)?(?:test|class|method|subplan|(?:in|ex)clude-annotation))(?:[\s=]|$)|:(?:in|ex)clude-(?:filter|annotation):/;
/** Each runner has its own arguments that pick cases. Beside a choice of modules, any argument may be one of them. */
const RUNNER_OPTION = /(?:^|\s)--(?:[\w-]+:)?(?:module|test)-arg[\s=]/;
/** Its value is `[ABI] MODULE [CASE]`, which not every writer quotes. */
const FILTER = /(?:^|\s)--(?:[\w-]+:)?(?:strict-)?(in|ex)clude-filter[\s=]+(.*?)(?=\s-|$)/gs;
const ABI = /^(?:arm|x86|mips|riscv)[\w-]*$/;

export class Selection {
  /** The command asks for only some of the plan's modules or cases, or leaves some out. */
  readonly isPartOfPlan: boolean;
  private readonly picksCases: boolean;
  /** Undefined if the command has no filter that includes. */
  private readonly includedWhole?: Set<string>;
  private readonly narrowed = new Set<string>();

  constructor(command: string) {
    for (const [, kind, value] of command.matchAll(FILTER)) {
      const words = value!.split(/["'\s]/).filter(Boolean);
      const [module = '', testCase] = words.length > 1 && ABI.test(words[0]!) ? words.slice(1) : words;
      if (kind === 'in') this.includedWhole ??= new Set();
      if (kind === 'in' && testCase === undefined) this.includedWhole!.add(module);
      else this.narrowed.add(module);
    }
    const picksModules = MODULE_OPTION.test(command) || this.includedWhole !== undefined;
    this.picksCases = CASE_OPTION.test(command) || (picksModules && RUNNER_OPTION.test(command));
    this.isPartOfPlan = picksModules || this.picksCases || this.narrowed.size > 0;
  }

  /** Whether the module may hold only some of its cases. */
  narrows(module: string): boolean {
    const isAmong = (modules: Set<string>) => modules.has(module) || modules.has(module.split('[')[0]!);
    return (
      this.picksCases || isAmong(this.narrowed) || (this.includedWhole !== undefined && !isAmong(this.includedWhole))
    );
  }
}
