import { CalendarX } from 'lucide-react';
import type { CoverageBuild, CoverageTrend } from '../../../shared/model/api/coverage';
import type { RunDetail } from '../../../shared/model/api/runs';
import { variantKey, type CoverageTotals } from '../../../shared/model/run';
import { Legend, Line, Rules } from '../../charts/marks';
import { Plot, type Readout } from '../../charts/plot';
import { buildsWithin, RangeChoice, useDateRange } from '../../charts/range';
import { CsvButton, Select } from '../../components/controls';
import { Card } from '../../components/page';
import { Empty } from '../../components/states';
import { formatBuild, formatCount, formatDay, formatShare, formatTime, formatVariant } from '../../lib/format';
import { navigate, withParams } from '../../lib/location';

/** The axis spans at least this many points, so that a few lines do not look like a cliff. */
const MIN_SPAN = 4;
/** What belongs to one run, and may not exist in another. */
const OF_ONE_RUN = { run: undefined, base: undefined, since: undefined, folder: undefined };

export function percentOf({ covered, lines }: CoverageTotals): number {
  return lines === 0 ? 0 : (100 * covered) / lines;
}

interface TrendProps {
  run: RunDetail;
  /** The run's build, if the trend has it. */
  shown?: CoverageBuild;
  trend?: CoverageTrend;
  trends: CoverageTrend[];
}

export function TrendCard({ run, shown, trend, trends }: TrendProps) {
  const builds = buildsWithin(trend?.builds ?? [], useDateRange());
  const variants = new Map([...trends, run].map((each) => [variantKey(each), formatVariant(each)]));
  const csv = () => [
    ['Build', 'Started', 'Files', 'Lines', 'Covered', 'Partial'],
    ...builds.map((each) => [each.build, each.startedAt, each.files, each.lines, each.covered, each.partial]),
  ];
  const tools = (
    <>
      <Select
        label="Variant"
        value={variantKey(run)}
        options={[...variants].map(([value, label]) => ({ value, label }))}
        onChange={(variant) => navigate(withParams({ ...OF_ONE_RUN, variant }))}
      />
      <RangeChoice />
      <CsvButton name="Coverage by build" rows={csv} />
    </>
  );
  return (
    <Card title="Line coverage by build" tools={tools}>
      {builds.length > 0 ? (
        <TrendChart builds={builds} runId={shown?.runId} />
      ) : (
        <Empty icon={CalendarX} title="No postsubmit build of this variant in this range" />
      )}
    </Card>
  );
}

function readoutOf(build: CoverageBuild): Readout {
  return {
    title: `Build ${formatBuild(build.build)}${build.partial ? ' (partial)' : ''}`,
    facts: [
      ['Coverage', formatShare(build.covered, build.lines)],
      ['Lines', `${formatCount(build.covered)} of ${formatCount(build.lines)}`],
      ['Runs', formatCount(build.runCount)],
      ['Started', formatTime(build.startedAt)],
    ],
  };
}

function TrendChart({ builds, runId }: { builds: CoverageBuild[]; runId?: string }) {
  const percents = builds.map(percentOf);
  const shown = builds.findIndex((build) => build.runId === runId);
  const around = [percents[0]! - MIN_SPAN / 2, percents[0]! + MIN_SPAN / 2];
  return (
    <>
      <Plot
        label="Line coverage by build"
        count={builds.length}
        values={[...percents, ...around.map((percent) => Math.max(0, Math.min(100, percent)))]}
        height={220}
        suffix="%"
        labelOf={(at) => formatDay(builds[at]!.startedAt)}
        readoutOf={(at) => readoutOf(builds[at]!)}
        onOpen={(at) => navigate(withParams({ ...OF_ONE_RUN, run: builds[at]!.runId }))}
      >
        {(frame) => (
          <>
            {shown >= 0 && <Rules frame={frame} rules={[{ at: shown, text: 'Shown', tone: 'neutral' }]} />}
            <Line frame={frame} values={percents} />
            {builds.map(
              ({ partial }, at) =>
                partial && (
                  <circle key={at} className="plot-hollow" cx={frame.x(at)} cy={frame.y(percents[at]!)} r={4} />
                ),
            )}
          </>
        )}
      </Plot>
      <Legend keys={builds.some(({ partial }) => partial) ? [['hollow', 'Incomplete, or shards are missing']] : []}>
        Choose a build to see its files: click, or use the arrow keys and Enter.
      </Legend>
    </>
  );
}
