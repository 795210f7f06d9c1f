import type { PointHeader } from './measurements';

/** What a point's values are. A VTS host names the axes of a histogram for a point without labels: y is "Frequency". */
export function unitOf({ type, xLabel, yLabel }: Pick<PointHeader, 'type' | 'xLabel' | 'yLabel'>): string {
  return (type !== 'labeled' && xLabel) || yLabel;
}

/** Shortest first. `words` finds the unit in a label such as "Time (µs)" or "Latency in nano secs". */
const TIME_UNITS = [
  { symbol: 'ns', nanoseconds: 1, words: /^(ns|nsecs?|nanos|nanosec(ond)?s?)$/ },
  { symbol: 'µs', nanoseconds: 1e3, words: /^([uµμ]s(ecs?)?|micros|microsec(ond)?s?)$/ },
  { symbol: 'ms', nanoseconds: 1e6, words: /^(ms|msecs?|millis|millisec(ond)?s?)$/ },
  { symbol: 's', nanoseconds: 1e9, words: /^(s|sec(ond)?s?)$/ },
];

/**
 * The unit in which a time of this size reads best, and what to multiply the values by for it. Undefined unless the
 * label ends in a unit of time: a rate such as "bytes/s" or "frames per second" is none.
 */
export function timeScaleOf(label: string, size: number): { symbol: string; factor: number } | undefined {
  const text = label.toLowerCase().replace(/(nano|micro|milli)[ -](?=sec)/, '$1');
  const lastWord = /(?:^|[\s([_])(\p{L}+)[)\]]?\s*$/u.exec(text)?.[1] ?? '';
  const given = TIME_UNITS.find(({ words }) => words.test(lastWord));
  if (!given || /\/|(\b|_)(per|in \d+)(\b|_)/.test(text)) return undefined;
  const nanoseconds = Math.abs(size) * given.nanoseconds;
  const best = size === 0 ? given : (TIME_UNITS.findLast((unit) => nanoseconds >= unit.nanoseconds) ?? TIME_UNITS[0]!);
  return { symbol: best.symbol, factor: given.nanoseconds / best.nanoseconds };
}

/** A time with its unit, such as "27.3 s", or undefined if the label names no unit of time. */
export function formatTimeAmount(value: number, label: string): string | undefined {
  const scale = timeScaleOf(label, value);
  if (!scale) return undefined;
  const scaled = value * scale.factor;
  const digits = Math.abs(scaled) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return `${scaled.toLocaleString('en', digits)} ${scale.symbol}`;
}
