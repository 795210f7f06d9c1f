// Tradefed's subplan. An exclusion wins over an inclusion, and with no inclusion the whole plan runs.
import type { Cell } from './findings';

/** What is left of one module on one ABI: only some cases, or all of it except some. */
export type Rest = Pick<Cell, 'module'> & { abi: string } & ({ only: string[] } | { except: string[] });

/** XML cannot hold control characters, even escaped, and a filter is trimmed. */
export function canBeFiltered(name: string): boolean {
  return name === name.trim() && !/[\p{Cc}\p{Cs}\ufffe\uffff]/u.test(name);
}

/** With `byExclusion`, modules that `rests` do not name run too: the only way to reach those whose names are unknown. */
export function* subplanLines(rests: readonly Rest[], byExclusion: boolean): Iterable<string> {
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<SubPlan version="2.0">\n';
  for (const rest of rests) {
    const entry = (verb: string, name = '') => {
      const filter = [rest.abi, rest.module, name].filter(Boolean).join(' ');
      return `  <Entry ${verb}="${filter.replace(/[&<>"]/g, (special) => ESCAPES[special]!)}" />\n`;
    };
    if ('only' in rest) {
      if (byExclusion) yield entry('exclude');
      for (const name of rest.only) yield entry('include', name);
    } else {
      if (!byExclusion) yield entry('include');
      for (const name of rest.except) if (canBeFiltered(name)) yield entry('exclude', name);
    }
  }
  yield '</SubPlan>\n';
}

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
