import type { CaseState } from '../../../shared/model/api/breakages';
import { listCaseHistory, type HistoryEntry } from '../../../shared/model/api/history';
import { variantKey, type Variant } from '../../../shared/model/run';
import { Badge, VerdictBadge } from '../../components/badges';
import { BreakageBadges, describeRange, RegressionRange } from '../../components/case-standing';
import { Table, type Column } from '../../components/table';
import { useApi } from '../../lib/api';
import { formatBuild, formatShare, formatTime, formatVariant } from '../../lib/format';
import { pagePaths } from '../../lib/paths';

const RUNS_IN_STRIP = 24;

interface Row {
  variant: Variant;
  /** Absent where the case has only been skipped, or has no postsubmit run. */
  state?: CaseState;
  entries: HistoryEntry[];
}

function rowsOf(states: CaseState[], entries: HistoryEntry[]): Row[] {
  const rows = new Map<string, Row>(states.map((state) => [variantKey(state), { variant: state, state, entries: [] }]));
  for (const entry of entries) {
    const key = variantKey(entry.run);
    if (!rows.has(key)) rows.set(key, { variant: entry.run, entries: [] });
    rows.get(key)!.entries.push(entry);
  }
  return [...rows.values()].sort((left, right) => Number(!left.state?.breakage) - Number(!right.state?.breakage));
}

export function VariantTable({
  module,
  name,
  states,
  entries,
}: {
  module: string;
  name: string;
  states: CaseState[];
  entries: HistoryEntry[];
}) {
  const rangeOf = ({ state }: Row) => state?.breakage && <RegressionRange module={module} breakage={state.breakage} />;
  const columns: Column<Row>[] = [
    { header: 'Variant', wide: true, value: (row) => formatVariant(row.variant) },
    { header: 'State', value: (row) => row.state?.status, cell: ({ state }) => state && <State state={state} /> },
    {
      header: 'Regression range',
      hide: 'narrow',
      narrowText: rangeOf,
      value: ({ state }) => state?.breakage && describeRange(state.breakage),
      cell: rangeOf,
    },
    {
      header: 'Flake rate',
      hide: 'narrow',
      narrowText: ({ state }) => (state?.flakes ? `Flaked in ${state.flakes} of ${state.verdicts}` : ''),
      numeric: true,
      value: (row) => row.state?.flakeRate,
      cell: ({ state }) => state && state.verdicts > 0 && <FlakeRate {...state} />,
    },
    { header: 'Runs, newest first', hide: 'narrow', cell: (row) => <RunStrip module={module} name={name} {...row} /> },
  ];
  return (
    <Table
      title="Variants"
      rows={rowsOf(states, entries)}
      columns={columns}
      rowKey={(row) => variantKey(row.variant)}
    />
  );
}

function State({ state }: { state: CaseState }) {
  return (
    <span className="strip">
      <VerdictBadge verdict={state.breakage ? 'failed' : 'passed'}>{state.status}</VerdictBadge>
      {state.breakage ? <BreakageBadges breakage={state.breakage} /> : state.flaky && <Badge tone="warn">flaky</Badge>}
    </span>
  );
}

function FlakeRate({ flakes, verdicts }: CaseState) {
  return (
    <>
      {formatShare(flakes, verdicts)}{' '}
      <small>
        {flakes} of {verdicts}
      </small>
    </>
  );
}

/** Like the state beside it, this goes by postsubmit runs, unless the variant has none. */
function RunStrip({ module, name, variant, entries: recent }: Row & { module: string; name: string }) {
  // A variant that runs seldom has few runs, or none, on the first page of the history.
  const query = { name, variant: variantKey(variant), limit: RUNS_IN_STRIP };
  const own = useApi(listCaseHistory, { params: { module }, query }, { enabled: recent.length < RUNS_IN_STRIP }).data;
  const entries = recent.length < RUNS_IN_STRIP && own ? own.items : recent;
  const postsubmits = entries.filter(({ run }) => run.type === 'postsubmit');
  return (
    <span className="strip">
      {(postsubmits.length > 0 ? postsubmits : entries).slice(0, RUNS_IN_STRIP).map(({ run, verdict }) => (
        <a
          key={run.id}
          className={`mark ${verdict}`}
          href={pagePaths.run(run.module, run.id, name)}
          title={`${verdict} in ${formatBuild(run.build)}, ${formatTime(run.startedAt)}`}
          tabIndex={-1}
        />
      ))}
    </span>
  );
}
