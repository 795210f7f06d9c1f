import { ArrowLeft, ChartLine } from 'lucide-react';
import { listPoints, type RunPoint } from '../../../shared/model/api/performance';
import { getRun } from '../../../shared/model/api/runs';
import { Select } from '../../components/controls';
import { Card } from '../../components/page';
import { nameOfSeries } from '../../components/series';
import { Empty, Loaded } from '../../components/states';
import { Time } from '../../components/text';
import { useAll, useApi } from '../../lib/api';
import { formatBuild, formatVariant } from '../../lib/format';
import { useParam, withParams } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { PointViews } from './point-views';

const nameOf = (point: RunPoint) => nameOfSeries({ ...point, point: point.name });

/** The profiling points of one run, one at a time. */
export function RunPoints(params: { module: string; id: string }) {
  const run = useApi(getRun, { params }).data;
  const points = useAll(listPoints, { params });
  const [series] = useParam('series');
  const [chosen, choose] = useParam('point');
  const point = chosen || points.data?.[0]?.id;
  return (
    <>
      <div className="row">
        <a
          className="button"
          href={withParams({ run: undefined, point: undefined, values: undefined, trim: undefined })}
        >
          <ArrowLeft />
          {series ? 'Trend' : 'All series'}
        </a>
        {run && (
          <>
            <h2>
              <a href={pagePaths.run(run.module, run.id)}>Run of build {formatBuild(run.build)}</a>
            </h2>
            <span className="muted wrap">
              {formatVariant(run)} · <Time iso={run.startedAt} />
            </span>
          </>
        )}
        <div className="card-tools">
          {point && points.data && (
            <Select
              label="Profiling point"
              value={point}
              options={points.data.map((each) => ({ value: each.id, label: nameOf(each) }))}
              onChange={choose}
            />
          )}
        </div>
      </div>
      <Loaded query={points}>
        {() =>
          point ? (
            <PointViews key={point} {...params} point={point} />
          ) : (
            <Card>
              <Empty icon={ChartLine} title="This run has no profiling points" />
            </Card>
          )
        }
      </Loaded>
    </>
  );
}
