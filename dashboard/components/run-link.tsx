import type { RunSummary } from '../../shared/model/api/runs';

import { formatBuild } from '../lib/format';
import { Badge, hasNoCases, Mark, verdictOfCounts, type Counts } from './badges';

type Run = Counts & Pick<RunSummary, 'build' | 'type' | 'incomplete' | 'filtered'>;

/** A run that did not reach its end has not passed. */
export function stateOfRun(run: Counts & { incomplete?: string }) {
  return run.incomplete && run.failCount === 0 ? 'incomplete' : verdictOfCounts(run);
}

interface RunLinkProps {
  run: Run;
  href: string;
  state?: ReturnType<typeof stateOfRun>;
  attempts?: number;
}

/** A run or a plan run in a list: its state, its build and what is unusual about it.  */
export function RunLink({ run, href, state = stateOfRun(run), attempts = 1 }: RunLinkProps) {
  return (
    <span className="row">
      <Mark verdict={state} label={state === 'skipped' && hasNoCases(run) ? 'no cases' : state} />
      <a className="plain strong" href={href}>
        {formatBuild(run.build)}
      </a>
      {run.type !== 'postsubmit' && <Badge>{run.type}</Badge>}
      {run.filtered && <Badge>filtered</Badge>}
      {attempts > 1 && <Badge>{attempts} attempts</Badge>}
      {run.incomplete && (
        <Badge tone="warn" title={run.incomplete}>
          incomplete
        </Badge>
      )}
    </span>
  );
}
