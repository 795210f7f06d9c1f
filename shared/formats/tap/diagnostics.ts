import { type CaseResult, isFailing } from '../../model/cases';
import { LIMITS } from '../../model/limits';
import { asText } from '../syntax/json';
import { parseYaml } from '../syntax/yaml';

/** Enough for a failed expectation and the kernel's stack dump after it. */
const KEPT_LINES = 100;
const KEPT_LINE_CHARACTERS = 500;
const TELLING = /fail|error|assert|expect|panic|\bBUG\b|bail out/i;
/** kselftest's and KUnit's totals. */
const SUMMARY = /\bpass:\d+ fail:\d+/;

/** What stands between two results: comments and log lines, and the YAML block that can follow the first. */
export class Diagnostics {
  private lines: string[] = [];
  private yaml?: { indent: string; text: string; isOpen: boolean };

  note(line: string): void {
    if (line === '') return;
    if (this.lines.push(line) > KEPT_LINES) this.lines.shift();
  }

  clear(): void {
    if (this.lines.length > 0) this.lines = [];
  }

  text(): string | undefined {
    return this.cleaned().join('\n') || undefined;
  }

  /** Gives a failure the lines noted so far. */
  explain(result: CaseResult): void {
    const lines = this.cleaned();
    result.message = (lines.find((line) => TELLING.test(line)) ?? result.message ?? lines.at(-1))?.trim();
    result.trace = lines.join('\n') || undefined;
  }

  /** Whether the line belongs to a YAML block, whose text may look like results. */
  takesAsYaml(line: string): boolean {
    const { yaml } = this;
    if (!yaml) {
      const indent = this.lines.length === 0 && /^([ \t]+)---\s*$/.exec(line)?.[1];
      if (indent) this.yaml = { indent, text: '', isOpen: true };
      return Boolean(indent);
    }
    yaml.isOpen &&= line.startsWith(yaml.indent) || line.trim() === '';
    if (!yaml.isOpen) return false;
    const content = line.slice(yaml.indent.length);
    if (content.trimEnd() === '...') yaml.isOpen = false;
    else if (yaml.text.length <= LIMITS.failureTextBytes) yaml.text += `${content.slice(0, LIMITS.failureTextBytes)}\n`;
    return true;
  }

  /** Uses up the block. */
  applyYaml(result: CaseResult): void {
    const text = this.yaml?.text;
    this.yaml = undefined;
    if (!text) return;
    const duration = /^duration_ms: (\d{1,12}(?:\.\d+)?)\s*$/m.exec(text);
    if (duration) result.durationMs = Number(duration[1]);
    if (!isFailing(result.result)) return;
    result.message = messageIn(text) ?? result.message;
    result.trace = [result.trace, text.trimEnd()].filter(Boolean).join('\n');
  }

  private cleaned(): string[] {
    return this.lines
      .map((line) =>
        line
          .slice(0, KEPT_LINE_CHARACTERS)
          .replace(/^\s*(#\s?)+/, '')
          .trimEnd(),
      )
      .filter((line) => line !== '' && !SUMMARY.test(line));
  }
}

function messageIn(yaml: string): string | undefined {
  try {
    const { message, error } = parseYaml(yaml);
    return asText(message) ?? asText(error);
  } catch {
    // Many producers write something that only resembles YAML. It is kept whole as the trace.
    return undefined;
  }
}
