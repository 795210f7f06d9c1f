import type { RunCase } from '../../shared/model/api/runs';
import { CRASH_LINE } from '../../shared/model/crash';
import { ownFrameOf } from '../lib/stack-trace';
import { CodeBlock } from './text';

/** A message is often the start of the trace, but for the line ends that an XML attribute changes. */
const withoutBlanks = (text = '') => text.replace(/\s+/g, '');

export function FailureText({ name, message: stored, trace }: Pick<RunCase, 'name' | 'message' | 'trace'>) {
  // The evidence beside it names the crash.
  const message = stored?.replace(CRASH_LINE, '').trim();
  const text =
    message && !withoutBlanks(trace).includes(withoutBlanks(message))
      ? [message, trace].filter(Boolean).join('\n\n')
      : trace;
  if (!text) return null;
  const lines = text.split(/(?<=\n)/);
  const ownFrame = ownFrameOf(lines, name);
  const classOf = (line: string, at: number) =>
    at === ownFrame ? 'own-frame' : /^\s*at /.test(line) ? 'frame' : undefined;
  return (
    <CodeBlock text={text}>
      {lines.map((line, at) => (
        <span key={at} className={classOf(line, at)}>
          {line}
        </span>
      ))}
    </CodeBlock>
  );
}
