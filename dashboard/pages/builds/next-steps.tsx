import type { PlanDetail, Readiness } from '../../../shared/model/api/readiness';
import { Card } from '../../components/page';
import { SubplanButton } from '../../components/readiness';
import { CodeBlock, Time } from '../../components/text';
import { formatCount } from '../../lib/format';
import { pagePaths } from '../../lib/paths';
import { consoleOf, runCommand } from '../../../shared/model/tradefed-commands';

const MODULES_SHOWN = 5;

/** A subplan cannot bring back a shard or a device that did not boot, which are the blockers without a count. */
const hasSubplan = ({ retry, blockers, suite }: PlanDetail) =>
  Boolean(retry && consoleOf(suite) && blockers.some(({ count }) => count));

export function NextSteps({ verdict }: { verdict: Readiness }) {
  const { plans } = verdict;
  const blocked = plans
    .filter(({ required, blockers }) => required && blockers.length > 0)
    .sort((left, right) => Number(hasSubplan(right)) - Number(hasSubplan(left)));
  const passedOver = plans.filter((plan) => plan.uncounted.length > 0 && !blocked.includes(plan));
  return (
    <>
      {blocked.length > 0 && (
        <Card flush title="What to run next">
          <ul className="list">
            {blocked.map((plan) => (
              <Step key={plan.plan} plan={plan} />
            ))}
          </ul>
        </Card>
      )}
      {passedOver.length > 0 && (
        <Card title="Runs that do not count">
          {passedOver.map((plan) => (
            <Uncounted key={plan.plan} plan={plan} />
          ))}
        </Card>
      )}
    </>
  );
}

function Step({ plan: detail }: { plan: PlanDetail }) {
  const { plan, suite, retry, subplan, blockers, minVersion, userdebug } = detail;
  return (
    <li className="next-step">
      <div className="row">
        <h3 className="grow">{blockers.map(({ text }) => text).join(', and ')}</h3>
        {hasSubplan(detail) && <SubplanButton planRunId={retry!.planRunId} plan={plan} />}
      </div>
      {!retry && (
        <p className="muted">
          Run the whole plan on this build{userdebug && ' or its userdebug twin'}
          {minVersion && `, with version ${minVersion} or later`}.
        </p>
      )}
      <Uncounted plan={detail} />
      <Unfinished plan={detail} />
      {hasSubplan(detail) && <CodeBlock text={runCommand({ suite, plan, subplan })!} />}
      {retry && (
        <p className="muted wrap">
          {hasSubplan(detail) ? (
            <>
              Put the subplan in <code>android-{consoleOf(suite)}/subplans</code> first. Or retry
            </>
          ) : (
            'Retry'
          )}{' '}
          <a href={pagePaths.planRun(retry.planRunId)}>
            the attempt of <Time iso={retry.startedAt} />
          </a>
          {retry.host && (
            <>
              {' '}
              on <code>{retry.host}</code>
            </>
          )}
          {retry.resultsFolder && (
            <>
              , in <code>results/{retry.resultsFolder}</code>
            </>
          )}
          .
        </p>
      )}
    </li>
  );
}

function Uncounted({ plan: { plan, uncounted } }: { plan: PlanDetail }) {
  return uncounted.map(({ planRunId, startedAt, reason }) => (
    <p key={planRunId + reason} className="wrap">
      <a href={pagePaths.planRun(planRunId)}>
        {plan.toUpperCase()} of <Time iso={startedAt} />
      </a>{' '}
      does not count. {reason}
    </p>
  ));
}

function Unfinished({ plan: { plan, suite, unfinished, modulesDone, modulesTotal } }: { plan: PlanDetail }) {
  const shown = unfinished.slice(0, MODULES_SHOWN);
  const others = modulesTotal - modulesDone - shown.length;
  return (
    <>
      {shown.map(({ module, abi, reason }) => {
        const command = runCommand({ suite, plan, module, abi });
        return (
          <details key={abi + module} className="wrap">
            <summary>
              {module} <small>{[abi, reason].filter(Boolean).join(' · ')}</small>
            </summary>
            {command ? <CodeBlock text={command} /> : <a href={pagePaths.module(module)}>Open the module</a>}
          </details>
        );
      })}
      {others > 0 && (
        <p className="muted">
          {formatCount(others)} {shown.length > 0 && 'more '}did not finish or never started.
        </p>
      )}
    </>
  );
}
