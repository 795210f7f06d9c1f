import { CircleCheck, Hourglass, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { getTest, listTests } from '../../shared/model/api/tests';
import { useUncounted } from '../lib/activity';
import { useAll, useApi } from '../lib/api';
import { Badge } from './badges';
import { Empty, Loading } from './states';

export const UNCOUNTED = 'New results wait to be counted';

/** The empty state of a list of trouble. It is held back while a run waits, and where no run is counted. */
export function AllClear({ title, module, children }: { title: string; module?: string; children?: ReactNode }) {
  const uncounted = useUncounted();
  const ofModule = useApi(getTest, { params: { module: module ?? '' } }, { enabled: module !== undefined });
  const ofLab = useAll(listTests, {}, { enabled: module === undefined });
  if (uncounted === undefined || (module === undefined ? ofLab : ofModule).isPending) return <Loading />;
  const modules = module === undefined ? ofLab.data : ofModule.data && [ofModule.data];
  if (!uncounted && modules?.length && modules.every(({ variantCount }) => variantCount === 0)) {
    return (
      <Empty icon={Info} title="No run is counted">
        There are only local or presubmit runs, and this page goes by postsubmit ones.
      </Empty>
    );
  }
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
