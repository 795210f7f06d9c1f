import { FileCode } from 'lucide-react';
import { listCoverageTrends, type CoverageTrend } from '../../../shared/model/api/coverage';
import { getRun, listRuns } from '../../../shared/model/api/runs';
import { LIMITS } from '../../../shared/model/limits';
import { namedByKey } from '../../../shared/model/run';
import { DEFAULT_BUILDS, useDateRange } from '../../charts/range';
import { ModuleFrame } from '../../components/module-frame';
import { Card } from '../../components/page';
import { Empty, Loaded } from '../../components/states';
import { useAll, useApi } from '../../lib/api';
import { useParam } from '../../lib/location';
import { RunCoverage } from './run-coverage';
import { SourceFile } from './source-file';

export default function CoveragePage({ module }: { module: string }) {
  const [run] = useParam('run');
  // A run in the address may be older than the builds that are drawn, and is still compared with the one before it.
  const builds = useDateRange() || run ? LIMITS.pageItems : DEFAULT_BUILDS;
  const trends = useAll(listCoverageTrends, { params: { module }, query: { builds } }, { keepPrevious: true });
  return (
    <ModuleFrame module={module}>
      <Loaded query={trends}>{(all) => <ChosenRun module={module} trends={all} />}</Loaded>
    </ModuleFrame>
  );
}

/** The run in the address; or else the newest build of a trend; or else the newest run that measured anything. */
function ChosenRun({ module, trends }: { module: string; trends: CoverageTrend[] }) {
  const [named] = useParam('run');
  const [variant] = useParam('variant');
  const [file] = useParam('file');
  const trend = namedByKey(trends, variant)[0] ?? trends.reduce(newerTrend, undefined);
  const known = named || trend?.builds.at(-1)?.runId;
  const runs = useApi(listRuns, { params: { module } }, { enabled: !known });
  const id = known ?? runs.data?.items.find((run) => run.coverage ?? run.apiCoverage)?.id;
  const run = useApi(getRun, { params: { module, id: id ?? '' } }, { enabled: Boolean(id), keepPrevious: true });
  if (!id) return <Loaded query={runs}>{() => <NoCoverage />}</Loaded>;
  return (
    <Loaded query={run}>
      {(run) => (file ? <SourceFile run={run} path={file} /> : <RunCoverage run={run} trends={trends} />)}
    </Loaded>
  );
}

function newerTrend(newest: CoverageTrend | undefined, trend: CoverageTrend): CoverageTrend {
  const startOf = ({ builds }: CoverageTrend) => builds.at(-1)?.startedAt ?? '';
  return newest && startOf(newest) >= startOf(trend) ? newest : trend;
}

function NoCoverage() {
  return (
    <Card>
      <Empty icon={FileCode} title="No recent run of this module measured coverage">
        Upload LCOV, Cobertura, JaCoCo or a VTS report with coverage.
      </Empty>
    </Card>
  );
}
