import { formatTimeAmount, timeScaleOf } from '../../shared/model/point-unit';

/** A time in the unit that suits it. Else four digits or all of the whole part, or an exponent at the extremes. */
export function formatAmount(value: number, unit = ''): string {
  const time = formatTimeAmount(value, unit);
  if (time) return time;
  const size = Math.abs(value);
  if (size !== 0 && (size >= 1e15 || size < 1e-6)) return value.toExponential(3);
  return value.toLocaleString('en', size >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 });
}

/** What stands beside an amount. A time carries its own unit, so of "Latency (µs)" only "Latency" is left. */
export function unitNote(unit: string): string {
  return timeScaleOf(unit, 0) ? (/^(.*?)\s*[([]/.exec(unit)?.[1] ?? '') : unit;
}

/** As short as can be while no two read alike. Times all get the unit that suits the largest. */
export function formatTicks(ticks: readonly number[], unit = ''): string[] {
  const scale = timeScaleOf(unit, Math.max(...ticks.map(Math.abs)));
  if (scale) return formatTicks(ticks.map((tick) => tick * scale.factor)).map((text) => `${text} ${scale.symbol}`);
  const isExtreme = ticks.some((tick) => tick !== 0 && (Math.abs(tick) >= 1e15 || Math.abs(tick) < 1e-6));
  const format = new Intl.NumberFormat('en', {
    notation: isExtreme ? 'scientific' : 'compact',
    maximumSignificantDigits: 12,
  });
  return ticks.map((tick) => format.format(tick));
}

/** Rounds amounts that lie `gap` apart to the digits that tell them apart. */
export function roundTo(gap: number, value: number): number {
  const unit = 10 ** Math.floor(Math.log10(gap));
  return gap > 0 ? Math.round(value / unit) * unit : value;
}

/** With its sign. A change too small for one decimal is still told from none. */
export function formatSigned(value: number): string {
  const digits = Math.abs(value) < 0.1 ? { maximumSignificantDigits: 1 } : { maximumFractionDigits: 1 };
  return value.toLocaleString('en', { signDisplay: 'exceptZero', ...digits }).replace('-', '−');
}
