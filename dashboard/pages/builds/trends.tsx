import { listVerdicts, type BuildVerdict, type Readiness } from '../../../shared/model/api/readiness';
import { counted } from '../../../shared/model/wording';
import { Card } from '../../components/page';
import { useApi } from '../../lib/api';
import { formatCount } from '../../lib/format';
import { pagePaths } from '../../lib/paths';

const BARS = 8;
const BUILDS_SEARCHED = 20;

interface Bar {
  label: string;
  href: string;
  failures: number;
  /** Modules or plans that are not done. */
  unfinished: number;
  unit: string;
  isCurrent?: boolean;
}

function barOfBuild(verdict: BuildVerdict): Bar {
  const required = verdict.plans.filter((plan) => plan.required);
  return {
    label: verdict.build,
    href: pagePaths.build(verdict),
    failures: required.reduce((sum, { failures }) => sum + failures.left, 0),
    unfinished: verdict.blockers.filter(({ kind }) => kind !== 'failure').length,
    unit: 'plan',
  };
}

export function Trends({ verdict }: { verdict: Readiness }) {
  const { product, brand, build } = verdict;
  const builds = useApi(listVerdicts, { query: { product, brand, limit: BUILDS_SEARCHED } }).data?.items ?? [];
  const place = builds.findIndex((each) => each.build === build);
  const earlier = place < 0 ? [] : builds.slice(place + 1, place + BARS).reverse();
  const retried = verdict.plans.filter(({ required, attemptCount }) => required && attemptCount > 1);
  return (
    <>
      {retried.length > 0 && (
        <Card title="Over the attempts">
          <div className="stack">
            {retried.map(({ plan, attempts, attemptCount }) => (
              <Bars
                key={plan}
                title={`${plan.toUpperCase()}: failing, with or without a waiver`}
                bars={attempts.slice(-BARS).map((attempt, at, shown) => ({
                  label: `${attempt.filtered ? 'Filtered run' : 'Attempt'} ${attemptCount - shown.length + at + 1}`,
                  href: pagePaths.planRun(attempt.planRunId),
                  failures: attempt.failing,
                  unfinished: attempt.modulesLeft,
                  unit: 'module',
                }))}
              />
            ))}
          </div>
        </Card>
      )}
      {earlier.length > 0 && (
        <Card title="Over the builds">
          <Bars
            title="Failures without a waiver"
            bars={[...earlier.map(barOfBuild), { ...barOfBuild(verdict), isCurrent: true }]}
          />
        </Card>
      )}
    </>
  );
}

function Bars({ title, bars }: { title: string; bars: Bar[] }) {
  const most = Math.max(1, ...bars.map(({ failures, unfinished }) => failures + unfinished));
  const widthOf = (count: number) => ({ width: `${(100 * count) / most}%` });
  return (
    <div>
      <small>{title}</small>
      <ol className="bars" aria-label={title}>
        {bars.map(({ label, href, failures, unfinished, unit, isCurrent }) => (
          <li key={label} className={isCurrent ? 'strong' : undefined}>
            <a className="plain clip" href={href} title={label}>
              {label}
            </a>
            <span className="bar" aria-hidden>
              {failures > 0 && <i className="failed" style={widthOf(failures)} />}
              {unfinished > 0 && <i className="incomplete" style={widthOf(unfinished)} />}
            </span>
            <span className="numeric">
              {formatCount(failures)}
              {unfinished > 0 && <small title="Not done"> + {counted(unfinished, unit)}</small>}
            </span>
          </li>
        ))}
      </ol>
    </div>
  );
}
