/**
 * Tests whole texts, or with `anywhere` any part of them. `*` stands for any text, `\*` for a star and `\\` for a
 * backslash. Each literal part is looked for in turn, so no pattern can make it backtrack.
 */
export function matcherOf(pattern = '*', { anywhere = false } = {}): (text: string) => boolean {
  if (pattern === '*') return () => true;
  const parts = anywhere ? ['', ''] : [''];
  for (const [token, escaped] of pattern.matchAll(/\\([\\*])|./gs)) {
    if (token === '*') parts.push('');
    else parts[parts.length - 1] += escaped ?? token;
  }
  if (anywhere) parts.push('');
  const [first, last, middle] = [parts[0]!, parts.at(-1)!, parts.slice(1, -1)];
  if (parts.length === 1) return (text) => text === first;
  return (text) => {
    if (!text.startsWith(first) || !text.endsWith(last)) return false;
    let from = first.length;
    for (const part of middle) {
      const found = text.indexOf(part, from);
      if (found < 0) return false;
      from = found + part.length;
    }
    return from <= text.length - last.length;
  };
}
