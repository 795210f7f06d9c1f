import { Download } from 'lucide-react';
import {
  getSubplan,
  listVerdicts,
  type BuildRef,
  type BuildVerdict,
  type PlanVerdict,
} from '../../shared/model/api/readiness';
import { groupBy } from '../../shared/model/lists';
import { useApi } from '../lib/api';
import { formatCount } from '../lib/format';
import { apiPath, pagePaths } from '../lib/paths';
import { Mark, VerdictBadge, type Outcome } from './badges';
import './readiness.css';

/** Enough to reach the newest build of each product that is being tested. */
const BUILDS_FOR_STRIP = 20;

export function ReadyBadge({ ready }: { ready: boolean }) {
  return <VerdictBadge verdict={ready ? 'passed' : 'failed'}>{ready ? 'ready' : 'blocked'}</VerdictBadge>;
}

export function stateOfPlan({ blockers, failures, attemptCount }: PlanVerdict): { outcome: Outcome; label: string } {
  const [first] = blockers;
  if (failures.left > 0) return { outcome: 'failed', label: `${formatCount(failures.left)} left` };
  if (!first)
    return { outcome: 'passed', label: failures.waived > 0 ? `${formatCount(failures.waived)} waived` : 'passed' };
  if (first.kind === 'mismatch') return { outcome: 'incomplete', label: 'does not count' };
  if (first.kind === 'unfinished') return { outcome: 'incomplete', label: 'unfinished' };
  return { outcome: 'skipped', label: attemptCount > 0 ? 'only in part' : 'not run' };
}

export function PlanState({ plan }: { plan: PlanVerdict }) {
  const { outcome, label } = stateOfPlan(plan);
  const reasons = [...plan.blockers.map(({ text }) => text), ...(plan.required ? [] : ['It is not required'])];
  return (
    <span className={plan.required ? 'plan-state' : 'plan-state muted'} title={reasons.join('\n')}>
      <Mark verdict={outcome} label={label} />
      <span aria-hidden>{label}</span>
    </span>
  );
}

/** By brand and product, those with requirements first, since they are the ones to release. `name` has the brand where that tells two apart. */
export function byProduct(verdicts: readonly BuildVerdict[]) {
  const isSet = ({ requirements }: BuildVerdict) => Number(requirements === 'set');
  const groups = [
    ...groupBy(
      verdicts.toSorted((left, right) => isSet(right) - isSet(left)),
      ({ product, brand }) => `${brand}/${product}`,
    ),
  ];
  return groups.map(([key, builds]) => {
    const { product, brand } = builds[0]!;
    const hasTwin = groups.some(([other, [build]]) => other !== key && build!.product === product);
    return { key, product, brand, name: hasTwin && brand ? `${brand} ${product}` : product, builds };
  });
}

/** Each product's newest build, or its build of the given name, with the verdict. Nothing if there is none. */
export function VerdictCards({ title, query = {} }: { title?: string; query?: Partial<BuildRef> }) {
  const verdicts = useApi(listVerdicts, { query: { ...query, limit: BUILDS_FOR_STRIP } }).data?.items ?? [];
  if (verdicts.length === 0) return null;
  return (
    <nav className="verdict-cards" aria-label="Can these builds ship?">
      {byProduct(verdicts).map(({ key, name, builds: [newest] }) => (
        <a key={key} className="card plain verdict-card" href={pagePaths.build(newest!)}>
          {title && <small>{title}</small>}
          <span className="verdict-card-head">
            <span className="clip">
              <span className="strong">{name}</span> <span className="muted">{newest!.build}</span>
            </span>
            <ReadyBadge ready={newest!.ready} />
          </span>
          <small>{withoutVerdict(newest!.summary)}</small>
        </a>
      ))}
    </nav>
  );
}

/** For beside a badge that has said the first word. */
export function withoutVerdict(summary: string): string {
  return summary.replace(/^\w+: (.)/, (_, first: string) => first.toUpperCase());
}

export function SubplanButton({ planRunId, plan }: { planRunId: string; plan: string }) {
  return (
    <a
      className="button"
      download
      href={apiPath(getSubplan, { params: { id: planRunId } })}
      aria-label={`Download the subplan of what is left of ${plan}`}
    >
      <Download />
      Subplan
    </a>
  );
}
