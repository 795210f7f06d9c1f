import type { Breakage } from '../../shared/model/api/breakages';
import { literalPattern } from '../../shared/model/api/known-issues';
import { marksOf } from '../../shared/model/run';
import { formatBuild } from '../lib/format';
import { pagePaths } from '../lib/paths';
import { Badge } from './badges';
import { IssueButton } from './known-issue';

/** The builds between which a case broke. */
export function describeRange({
  lastPassedBuild,
  firstFailedBuild,
}: Pick<Breakage, 'firstFailedBuild'> & { lastPassedBuild?: string | null }): string {
  const failed = formatBuild(firstFailedBuild);
  return typeof lastPassedBuild === 'string'
    ? `${formatBuild(lastPassedBuild)} → ${failed}`
    : `since ${failed}, never passed`;
}

/** It links to all that changed in the module between the two builds. */
export function RegressionRange({ module, breakage }: { module: string; breakage: Breakage }) {
  const { lastPassedBuild, firstFailedBuild, branch, target } = breakage;
  // A row can stand for several ABIs.
  const abi = breakage.abi.includes(', ') ? undefined : breakage.abi;
  if (!lastPassedBuild || !firstFailedBuild) return describeRange(breakage);
  const builds = { base: `build:${lastPassedBuild}`, head: `build:${firstFailedBuild}` };
  return (
    <a
      href={pagePaths.compare({ ...builds, module, branch, target, abi, ...marksOf(breakage) })}
      title="Compare the last build that passed with the first that failed"
    >
      {describeRange(breakage)}
    </a>
  );
}

/** The alert job infers a lab fault, and the second of these signs can be wrong. */
export const LAB_FAULT_SIGNS =
  'The message says that the device was lost or that the lab was at fault, many cases began to fail in a run that did not finish, or the device is suspect.';

export function LabFaultBadge() {
  return (
    <Badge tone="warn" title={LAB_FAULT_SIGNS}>
      possible lab fault
    </Badge>
  );
}

export function BreakageBadges({ breakage }: { breakage: Breakage }) {
  return (
    <span className="strip">
      {breakage.isNew && (
        <Badge tone="bad" title="It began in the newest build">
          new
        </Badge>
      )}
      {breakage.flaky && (
        <Badge tone="warn" title="The streak is plausible at the case's usual rate of failure">
          flaky
        </Badge>
      )}
      {breakage.labFault && <LabFaultBadge />}
    </span>
  );
}

export function MarkCaseButton({ module, name }: { module: string; name: string }) {
  return <IssueButton issue={{ module: literalPattern(module), case: literalPattern(name) }} />;
}
