import { CircleCheck, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { useUncounted } from '../lib/activity';
import { Badge } from './badges';
import { Empty, Loading } from './states';

export const UNCOUNTED = 'New results wait to be counted';

/** The empty state of a list of trouble. It is held back while a run that may be in trouble waits. */
export function AllClear({ title, children }: { title: string; children?: ReactNode }) {
  const uncounted = useUncounted();
  if (uncounted === undefined) return <Loading />;
  return uncounted ? (
    <Empty icon={Hourglass} title={UNCOUNTED}>
      This page shows them as soon as they are.
    </Empty>
  ) : (
    <Empty icon={CircleCheck} title={title}>
      {children}
    </Empty>
  );
}

export function UncountedMark() {
  return (
    useUncounted() && (
      <Badge tone="warn" title={UNCOUNTED}>
        <Hourglass size={12} />
        Counting
      </Badge>
    )
  );
}
