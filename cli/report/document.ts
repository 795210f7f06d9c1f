// A report as plain text or Markdown. Users' text is marked as such, so that it stays text in either.
import { Option } from 'commander';
import { shownParts, type Variant } from '../../shared/model/run';
import { printable } from '../terminal';

export type Format = 'text' | 'markdown' | 'json';

/** A plain string is the program's own wording. */
export type Phrase = string | { quoted: string } | Phrase[];

export interface Section {
  title: string;
  /** How many there are, which can be more than are listed. */
  count: number;
  /** How many of `count` the items stand for, if some stand for several. */
  listed?: number;
  items: Phrase[];
}

export interface Report {
  title: Phrase;
  notes: Phrase[];
  /** One with a count of 0 is left out. */
  sections: Section[];
  link?: string;
}

const MAX_QUOTED_LENGTH = 300;

export function formatOption(): Option {
  return new Option('--format <format>', 'how to print it').choices(['text', 'markdown', 'json']).default('text');
}

export function quoted(text: string): Phrase {
  return { quoted: text };
}

export function quotedVariant(variant: Partial<Variant>): Phrase {
  const parts = shownParts(variant);
  return parts.length === 0 ? '' : [' on ', quoted(parts.join(' '))];
}

export function print(format: Format, data: unknown, report: () => Report): void {
  console.log(format === 'json' ? JSON.stringify(data) : render(report(), format === 'markdown'));
}

function render({ title, notes, sections, link }: Report, isMarkdown: boolean): string {
  const spell = (phrase: Phrase): string => {
    if (typeof phrase === 'string') return phrase;
    if (Array.isArray(phrase)) return phrase.map(spell).join('');
    const isLong = phrase.quoted.length > MAX_QUOTED_LENGTH;
    const text = printable(isLong ? `${phrase.quoted.slice(0, MAX_QUOTED_LENGTH)}…` : phrase.quoted);
    return isMarkdown ? codeSpan(text) : text;
  };
  const [titleMark, sectionMark, gap] = isMarkdown ? ['## ', '### ', '\n\n'] : ['', '', '\n'];
  const blocks = sections
    .filter(({ count }) => count > 0)
    .map(({ title, count, items, listed = items.length }) => {
      const rest = count > listed ? [`and ${(count - listed).toLocaleString('en')} more`] : [];
      const lines = [...items.map(spell), ...rest].map((line) => `- ${line}`);
      return `${sectionMark}${title} (${count.toLocaleString('en')})${gap}${lines.join('\n')}`;
    });
  const head = [titleMark + spell(title), ...notes.map(spell)].join(gap);
  return [head, ...blocks, ...(link ? [isMarkdown ? `<${link}>` : link] : [])].join('\n\n');
}

/** Escapes would not do: outside code, GitHub and GitLab still turn `@name`, `#1` and addresses into links. */
function codeSpan(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const [fence, padding] = ['`'.repeat(longest + 1), longest > 0 || text === '' ? ' ' : ''];
  return fence + padding + text + padding + fence;
}
