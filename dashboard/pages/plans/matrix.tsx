import type { PlanCell, PlanModule, PlanRunSummary } from '../../../shared/model/api/plans';
import type { Variant } from '../../../shared/model/run';
import { Badge, describeCounts, Mark } from '../../components/badges';
import type { Column } from '../../components/table';
import { formatCount, formatVariant } from '../../lib/format';
import { pagePaths } from '../../lib/paths';
import './plans.css';

/** Worst first. */
export const PLAN_STATES = ['failed', 'incomplete', 'passed'] as const;

/** A part of the plan that passed is no tick for its build. */
export function PlanMark({ run: { state, filtered } }: { run: PlanRunSummary }) {
  return filtered && state === 'passed' ? (
    <Mark verdict="incomplete" label="only a part of the plan ran" />
  ) : (
    <Mark verdict={state} />
  );
}

/** A column is headed by the parts of its variant that tell it from the others. */
function headersOf(variants: Variant[]): string[] {
  const parts = (['branch', 'target', 'abi', 'qualifier'] as const).filter((part) =>
    variants.some((each) => each[part] !== variants[0]![part]),
  );
  return variants.map((variant) =>
    formatVariant(parts.length > 0 ? Object.fromEntries(parts.map((part) => [part, variant[part]])) : variant),
  );
}

export function matrixColumns(variants: Variant[]): Column<PlanModule>[] {
  return [
    { header: 'Module', value: (row) => row.module, cell: (row) => <ModuleName {...row} /> },
    { header: 'State', hide: 'always', value: (row) => row.state },
    ...headersOf(variants).map((header, at): Column<PlanModule> => {
      const cellOf = (row: PlanModule) => row.cells.find((cell) => cell.variant === at);
      return {
        header,
        value: (row) =>
          cellOf(row) && [describeCounts(cellOf(row)!), cellOf(row)!.incomplete].filter(Boolean).join('. '),
        cell: (row) =>
          cellOf(row) ? <Cell module={row.module} cell={cellOf(row)!} /> : <span className="muted">not run</span>,
      };
    }),
  ];
}

function ModuleName({ module, cells }: PlanModule) {
  return cells.length === 0 ? (
    <>
      {module} <Badge tone="warn">not received</Badge>
    </>
  ) : (
    <a className="plain clip matrix-module" href={pagePaths.module(module)} title={module}>
      {module}
    </a>
  );
}

function Cell({ module, cell }: { module: string; cell: PlanCell }) {
  const { state, failCount, passCount, flakyCount, incomplete } = cell;
  const [newest, ...others] = cell.runIds;
  const ran = failCount + passCount;
  const outcome =
    failCount > 0 ? `${formatCount(failCount)} of ${formatCount(ran)} failed` : `${formatCount(passCount)} passed`;
  return (
    <span className="matrix-cell" title={[describeCounts(cell), incomplete].filter(Boolean).join('\n')}>
      <Mark verdict={state} />
      <a className={state === 'failed' ? 'bad strong' : 'muted'} href={newest && pagePaths.run(module, newest)}>
        {ran === 0 ? 'no case ran' : incomplete ? `${outcome}, incomplete` : outcome}
      </a>
      {flakyCount > 0 && <Badge tone="warn">{formatCount(flakyCount)} flaky</Badge>}
      {others.length > 0 && (
        <details>
          <summary>{others.length + 1} runs</summary>
          {cell.runIds.map((id, at) => (
            <a key={id} className="clip" href={pagePaths.run(module, id)}>
              Run {cell.runIds.length - at}
            </a>
          ))}
        </details>
      )}
    </span>
  );
}
