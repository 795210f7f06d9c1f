import { listCoverage, type CoverageBuild, type CoverageTrend } from '../../../shared/model/api/coverage';
import type { RunDetail } from '../../../shared/model/api/runs';
import { variantKey, type CoverageTotals } from '../../../shared/model/run';
import { formatSigned } from '../../charts/amounts';
import { Tabs } from '../../components/controls';
import { Stat, Stats } from '../../components/page';
import { Notice } from '../../components/states';
import { Time } from '../../components/text';
import { usePages } from '../../lib/api';
import { formatBuild, formatCount, formatShare, plural } from '../../lib/format';
import { useChoice, withParams } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { Differences } from './differences';
import { ExclusionsCard } from './exclusions';
import { FileList, FolderTree } from './files';
import { RunHalApis } from './hal-apis';
import { Meter } from './meter';
import { percentOf, TrendCard } from './trend';

const LINE_VIEWS = { folders: 'Folders', files: 'Files', changes: 'Lost and gained', exclusions: 'Exclusions' };

export function RunCoverage({ run, trends }: { run: RunDetail; trends: CoverageTrend[] }) {
  const trend = trends.find((each) => variantKey(each) === variantKey(run));
  const builds = trend?.builds ?? [];
  const previous = previousBuild(builds, run);
  const ownBuild = run.type === 'postsubmit' ? builds.find(isBuildOf(run)) : undefined;
  // The run's own totals know nothing of exclusions.
  const root = usePages(listCoverage, { params: { module: run.module, id: run.id } }, { keepPrevious: true });
  const totals = run.coverage && root.firstPage?.totals;

  const views = Object.entries({
    ...((run.coverage || !run.apiCoverage) && LINE_VIEWS),
    ...(run.apiCoverage && { hal: 'HAL APIs' }),
  });
  const view =
    useChoice(
      'view',
      views.map(([name]) => name),
    ) ?? views[0]![0];
  const tabs = views.map(([name, label]) => ({ label, href: withParams({ view: name }), current: name === view }));
  const heading = <Tabs pills label="Views of the coverage" tabs={tabs} />;
  return (
    <>
      <Stats>
        {run.coverage && <LineStats totals={totals} runCount={root.firstPage?.runCount} previous={previous} />}
        {run.apiCoverage && (
          <Stat
            label="HAL APIs called"
            value={formatShare(run.apiCoverage.covered, run.apiCoverage.apis)}
            note={`${formatCount(run.apiCoverage.covered)} of ${formatCount(run.apiCoverage.apis)}`}
          />
        )}
        <Stat
          label="Build"
          value={
            <a className="plain" href={pagePaths.run(run.module, run.id)}>
              {formatBuild(run.build)}
            </a>
          }
          note={<Time iso={run.startedAt} />}
        />
      </Stats>
      {ownBuild?.partial && (
        <Notice tone="warn">
          This build is incomplete or lacks shards, so lines may show as missed or lost that are not.
        </Notice>
      )}
      {trends.length > 0 && <TrendCard run={run} shown={ownBuild} trend={trend} trends={trends} />}
      {view === 'folders' && <FolderTree run={run} heading={heading} />}
      {view === 'files' && <FileList run={run} heading={heading} />}
      {view === 'changes' && (
        <Differences
          run={run}
          heading={heading}
          builds={builds.filter((build) => build !== ownBuild)}
          previous={previous}
        />
      )}
      {view === 'exclusions' && <ExclusionsCard key={run.module} module={run.module} heading={heading} />}
      {view === 'hal' && <RunHalApis run={run} heading={heading} />}
    </>
  );
}

function isBuildOf(run: RunDetail): (build: CoverageBuild) => boolean {
  return ({ runId, build }) => runId === run.id || (build !== '' && build === run.build);
}

/** The last whole build before a run's. A run outside the trend, such as a presubmit, is placed by its start. */
function previousBuild(builds: CoverageBuild[], run: RunDetail): CoverageBuild | undefined {
  const own = builds.findIndex(isBuildOf(run));
  const earlier = own >= 0 ? builds.slice(0, own) : builds.filter(({ startedAt }) => startedAt < run.startedAt);
  return earlier.findLast(({ partial }) => !partial);
}

interface LineStatsProps {
  totals?: CoverageTotals;
  runCount?: number;
  previous?: CoverageBuild;
}

function LineStats({ totals, runCount = 1, previous }: LineStatsProps) {
  if (!totals)
    return ['Line coverage', 'Change', 'Lines missed'].map((label) => <Stat key={label} label={label} value="…" />);
  const change = previous && percentOf(totals) - percentOf(previous);
  return (
    <>
      <Stat
        label={runCount > 1 ? `Line coverage of ${plural(runCount, 'run')}` : 'Line coverage'}
        value={formatShare(totals.covered, totals.lines)}
        note={<Meter covered={totals.covered} total={totals.lines} />}
      />
      <Stat
        label="Change"
        value={change === undefined ? '–' : formatSigned(change)}
        tone={change ? (change < 0 ? 'bad' : 'good') : undefined}
        note={previous ? `points since build ${formatBuild(previous.build)}` : 'No earlier build'}
      />
      <Stat
        label="Lines missed"
        value={formatCount(totals.lines - totals.covered)}
        note={`of ${formatCount(totals.lines)} in ${plural(totals.files, 'file')}`}
      />
    </>
  );
}
