import ignore from 'ignore';
import type { IsExcluded } from './coverage';

export function excluder(patterns: readonly string[]): IsExcluded {
  if (patterns.length === 0) return () => false;
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
  return (path) => rules.ignores(path);
}
