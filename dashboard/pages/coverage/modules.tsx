import { FileCode } from 'lucide-react';
import type { MeasuredTest } from '../../../shared/model/api/performance';
import { Page } from '../../components/page';
import { Empty } from '../../components/states';
import type { Column } from '../../components/table';
import { MeasuredModules } from '../../components/measured-modules';
import { pagePaths } from '../../lib/paths';
import { shareColumn } from './meter';

const COLUMNS: Column<MeasuredTest>[] = [
  { header: 'Files', numeric: true, hide: 'narrow', value: (test) => test.coverage?.files },
  { header: 'Lines', numeric: true, hide: 'narrow', value: (test) => test.coverage?.lines },
  { header: 'Covered', numeric: true, hide: 'narrow', value: (test) => test.coverage?.covered },
  shareColumn('Coverage', ({ coverage }) => [coverage?.covered ?? 0, coverage?.lines ?? 0]),
];

export default function CoverageModulesPage() {
  return (
    <Page title="Coverage" subtitle="Line coverage in the build that each module measured last, lowest first.">
      <MeasuredModules
        has="coverage"
        pathOf={pagePaths.coverage}
        columns={COLUMNS}
        rank={({ coverage }) => (coverage?.lines ? coverage.covered / coverage.lines : 1)}
        empty={
          <Empty icon={FileCode} title="No module has coverage yet">
            Upload LCOV, Cobertura, JaCoCo or a VTS report with coverage. Postsubmit runs appear here after the next
            alert job.
          </Empty>
        }
      />
    </Page>
  );
}
