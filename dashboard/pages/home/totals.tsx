import { getTrends, type Figures } from '../../../shared/model/api/report';
import type { TestSummary } from '../../../shared/model/api/tests';
import { DAY_MS } from '../../../shared/model/days';
import { figuresOf } from '../../../shared/model/figures';
import { Stat, Stats, type Tone } from '../../components/page';
import { useUncounted } from '../../lib/activity';
import { useApi } from '../../lib/api';
import { formatCount, formatDay, formatShare } from '../../lib/format';
import { useScope } from '../../lib/location';

/** A figure is held against that of a week ago, or the oldest since. Half a day more finds the seventh morning. */
const CHANGE_MS = 7.5 * DAY_MS;

export function useTrends() {
  return useApi(getTrends, { query: useScope() }).data?.items ?? [];
}

type Past = ReturnType<typeof useTrends>;

const passRateOf = ({ passCount, failCount }: Figures) => (100 * passCount) / (passCount + failCount);

export function Totals({ modules, past }: { modules: TestSummary[]; past: Past }) {
  const now = figuresOf(modules);
  const { failCount, passCount } = now;
  const known = modules.reduce((sum, { knownCount }) => sum + knownCount, 0);
  // While a run waits, a zero would be an all-clear on a guess.
  const isSettled = useUncounted() === false;
  const countsAny = modules.some(({ variantCount }) => variantCount > 0);
  const trouble = (count: number) => (count > 0 ? formatCount(count) : !isSettled ? '…' : countsAny ? '0' : '–');
  const stat = (name: keyof Figures, label: string, note: string, format: typeof formatCount, tone?: Tone) => (
    <Stat label={label} value={format(now[name])} tone={now[name] > 0 ? tone : undefined} note={note}>
      <Trend past={past} now={now} valueOf={(figures) => figures[name]} />
    </Stat>
  );
  return (
    <Stats>
      {stat('failingModules', 'Failing modules', `of ${formatCount(modules.length)}`, trouble, 'bad')}
      {stat('newCount', 'Newly broken', 'in the newest builds', trouble, 'bad')}
      {stat('failCount', 'Broken cases', `${formatCount(known)} with a known issue`, trouble)}
      {stat('flakyCount', 'Flaky cases', 'by their record', formatCount)}
      <Stat
        label="Pass rate"
        value={failCount > 0 || isSettled ? formatShare(passCount, passCount + failCount) : '…'}
        note={`${formatCount(passCount)} passing`}
      >
        <Trend past={past} now={now} valueOf={passRateOf} isRate />
      </Stat>
      {stat('staleModules', 'Stale modules', 'overdue for a run', formatCount, 'warn')}
    </Stats>
  );
}

interface TrendProps {
  past: Past;
  now: Figures;
  valueOf(figures: Figures): number;
  /** A percentage, of which more is better. */
  isRate?: boolean;
}

function Trend({ past, now, valueOf, isRate = false }: TrendProps) {
  const days = past.filter((day) => !Number.isNaN(valueOf(day)));
  const values = [...days, now].map(valueOf);
  if (days.length === 0 || Number.isNaN(values.at(-1))) return null;
  const newestMs = Date.parse(days.at(-1)!.at);
  const base = days.find(({ at }) => newestMs - Date.parse(at) < CHANGE_MS)!;
  const change = valueOf(now) - valueOf(base);
  const size = Math.abs(change).toLocaleString('en', isRate ? { maximumSignificantDigits: 2 } : {});
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const heightOf = (value: number) => (high === low ? 0.5 : (value - low) / (high - low));
  return (
    <dd className="stat-trend">
      <svg viewBox={`0 0 ${days.length} 1`} preserveAspectRatio="none" aria-hidden>
        <polyline points={values.map((value, at) => `${at},${1 - heightOf(value)}`).join(' ')} />
      </svg>
      <span>
        <span className={change === 0 ? undefined : change > 0 === isRate ? 'good' : 'bad'}>
          {change === 0 ? 'No change' : `${change > 0 ? '+' : '−'}${size}${isRate ? ' points' : ''}`}
        </span>{' '}
        since {formatDay(base.at)}
      </span>
    </dd>
  );
}
