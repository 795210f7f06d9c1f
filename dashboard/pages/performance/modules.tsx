import { ChartLine } from 'lucide-react';
import type { MeasuredTest } from '../../../shared/model/api/performance';
import { Count } from '../../components/badges';
import { Page } from '../../components/page';
import { Empty } from '../../components/states';
import type { Column } from '../../components/table';
import { MeasuredModules } from '../../components/measured-modules';
import { pagePaths } from '../../lib/paths';

const COLUMNS: Column<MeasuredTest>[] = [
  {
    header: 'Regressed',
    numeric: true,
    value: (test) => test.regressionCount,
    cell: (test) => <Count value={test.regressionCount} tone="bad" />,
  },
  { header: 'Stopped', numeric: true, hide: 'narrow', value: (test) => test.stoppedCount },
  { header: 'Series', numeric: true, value: (test) => test.seriesCount },
];

export default function PerformanceModulesPage() {
  return (
    <Page title="Performance" subtitle="The modules that report profiling points, those with regressions first.">
      <MeasuredModules
        has="performance"
        pathOf={pagePaths.performance}
        columns={COLUMNS}
        rank={(test) => -test.regressionCount}
        empty={
          <Empty icon={ChartLine} title="No module has a trend yet">
            The profiling points of postsubmit runs appear here after the next alert job.
          </Empty>
        }
      />
    </Page>
  );
}
