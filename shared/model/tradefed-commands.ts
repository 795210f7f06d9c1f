// Commands for a POSIX shell on the lab's host. Every name in them comes from an upload.

export function shellWord(text: string): string {
  return /^[\w.-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** `cts` for CTS and CTS_ON_GSI. Undefined for a suite that no console runs. */
export function consoleOf(suite: string | undefined): string | undefined {
  return suite && !/verifier/i.test(suite) ? /^[a-z]+(?![^_ -])/.exec(suite.toLowerCase())?.[0] : undefined;
}

interface Rerun {
  suite?: string;
  plan: string;
  subplan?: string;
  module?: string;
  case?: string;
  abi?: string;
}

export function runCommand({ suite, plan, subplan, module, case: name, abi }: Rerun): string | undefined {
  const program = consoleOf(suite);
  const options = Object.entries({ '--subplan': subplan, '--abi': abi, '-m': module, '-t': name });
  const words = options.flatMap(([option, value]) => (value ? [option, shellWord(value)] : []));
  return program && [`${program}-tradefed run commandAndExit`, shellWord(plan), ...words].join(' ');
}
