// What one line of TAP says, apart from where it stands.
import type { Result } from '../../model/cases';

export type Statement =
  | { kind: 'version'; isKtap: boolean }
  | { kind: 'plan'; count: number }
  | { kind: 'subtest' | 'program'; name: string }
  | { kind: 'bail'; reason: string }
  | { kind: 'result'; number?: number; name: string; result: Result; reason?: string };

export type Line = Statement & {
  /** Larger for a line that is nested deeper. */
  depth: number;
  /** It has the `# ` that kselftest puts before a program's output. Elsewhere that marks a comment. */
  isQuoted: boolean;
};

/** A kernel's stamp, as in `<6>[   12.345678][    T77] `. It can cut into another line. */
export const KERNEL_STAMP = /(?:<\d{1,3}>)?\[ {0,8}\d{1,10}\.\d{6}\](?:\[ {0,8}[TC]\d{1,10}\])? ?|^<\d{1,3}>/;
export const VERSION = /(KTAP version [12]|TAP version 1[234])[ \t]*$/m;

const INDENT = /^[\s#]*/;
const RESULT = /^(not\s+)?ok(?:\s+(\d+))?(?:\s+|$)(?:-(?:\s+|$))?/;
/** A `#` that is part of a name, as in `port #2`, has no space after it. */
const DIRECTIVE = /(?:^|\s)#(?:\s|$|(?=skip|todo))/i;
const KEYWORD = /^(skip(?:ped)?|todo|xfail|xpass|timeout|error)\b:?\s*/i;
const NOT_OK = new Map<string | undefined, Result>(
  Object.entries({ todo: 'skip', timeout: 'timeout', error: 'exception' } as const),
);

export function parseLine(text: string): Line | undefined {
  let indent = INDENT.exec(text)![0];
  const statement = statementOf(text.slice(indent.length).trimEnd());
  if (!statement) return undefined;
  if (statement.kind === 'subtest' || statement.kind === 'program') {
    // These are comments, so their last `#` is their own.
    if (!indent.includes('#')) return undefined;
    indent = indent.slice(0, indent.lastIndexOf('#'));
  }
  return Object.assign(statement, { depth: indent.replaceAll('\t', '    ').length, isQuoted: indent.includes('#') });
}

function statementOf(text: string): Statement | undefined {
  const result = RESULT.exec(text);
  if (result) return resultOf(!result[1], result[2], text.slice(result[0].length));
  const plan = /^1\.\.(\d+)\s*(?:#|$)/.exec(text);
  if (plan) return { kind: 'plan', count: Number(plan[1]) };
  if (/^K?TAP version \d+$/.test(text)) return { kind: 'version', isKtap: text.startsWith('K') };
  if (text.startsWith('Subtest: ')) return { kind: 'subtest', name: nameOf(text.slice('Subtest: '.length)) };
  if (text.startsWith('selftests: ')) return { kind: 'program', name: text };
  if (/^bail out!/i.test(text)) return { kind: 'bail', reason: text };
  return undefined;
}

const nameOf = (text: string) => text.trim().replace(/\\([#\\])/g, '$1');

function resultOf(isOk: boolean, number: string | undefined, text: string): Statement {
  const split = DIRECTIVE.exec(text);
  const directive = split ? text.slice(split.index + split[0].length).trim() : '';
  const keyword = KEYWORD.exec(directive);
  const word = keyword?.[1]!.toLowerCase();
  const remark = directive.slice(keyword?.[0].length);
  const result = word?.startsWith('skip') ? 'skip' : isOk ? 'pass' : (NOT_OK.get(word) ?? 'fail');
  // kselftest can put the name after the directive.
  const name = nameOf(text.slice(0, split?.index)) || (keyword ? remark : '');
  const reason = (result === 'skip' ? remark : directive) || undefined;
  return { kind: 'result', number: number === undefined ? undefined : Number(number), name, result, reason };
}
