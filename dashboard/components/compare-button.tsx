import { GitCompareArrows } from 'lucide-react';
import { pagePaths } from '../lib/paths';

export function CompareButton({ query }: { query: { head: string; module?: string } }) {
  return (
    <a className="button" href={pagePaths.compare(query)}>
      <GitCompareArrows />
      Compare with the build before
    </a>
  );
}
