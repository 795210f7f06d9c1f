import type { Measure, Shift, Spread } from '../../shared/model/measurements';
import { formatAmount, formatSigned } from '../charts/amounts';
import type { Readout } from '../charts/plot';
import { formatCount } from '../lib/format';
import { Badge } from './badges';
import type { Column } from './table';

/** What tells a series from the others of its variant. */
export function nameOfSeries(measure: Pick<Measure, 'point' | 'label' | 'case' | 'options'>): string {
  return [measure.point, measure.label, ...measure.options, measure.case].filter(Boolean).join(' · ');
}

type Step = Pick<Shift, 'direction' | 'percent'>;

export const toneOfShift = ({ direction }: Step) => (direction === 'regression' ? 'bad' : 'good');

/** It says which way is worse, since a rise is good for some series and bad for others. */
export function describeShift({ direction, percent }: Step): string {
  const size = percent === null ? 'from 0,' : `${formatSigned(percent)}%`;
  return `${size} ${direction === 'regression' ? 'worse' : 'better'}`;
}

export function ShiftBadge({ shift }: { shift: Step }) {
  return <Badge tone={toneOfShift(shift)}>{describeShift(shift)}</Badge>;
}

export function spreadFacts({ count, min, p25, median, p75, max }: Spread, unit: string): Readout['facts'] {
  const amount = (value: number) => formatAmount(value, unit);
  if (count === 1) return [['Value', amount(median)]];
  return [
    ['Median', amount(median)],
    ['Middle half', `${amount(p25)} to ${amount(p75)}`],
    ['All', `${amount(min)} to ${amount(max)}`],
    ['Values', formatCount(count)],
  ];
}

/** Rounded on the page, and exact in the CSV. */
export function amountColumn<Row>(
  header: string,
  unit: string,
  value: (row: Row) => number,
  hide?: 'narrow',
): Column<Row> {
  return { header, numeric: true, hide, value, cell: (row) => formatAmount(value(row), unit) };
}

/** A CSV holds the values as they were uploaded, which the page may show in another unit. */
export const unitColumn = (unit: string): Column<unknown> => ({ header: 'Unit', hide: 'always', value: () => unit });

export const spreadColumns = (unit: string): Column<Spread>[] => [
  { header: 'Values', numeric: true, hide: 'narrow', value: ({ count }) => count },
  amountColumn('Minimum', unit, ({ min }) => min, 'narrow'),
  amountColumn('25%', unit, ({ p25 }) => p25, 'narrow'),
  amountColumn('Median', unit, ({ median }) => median),
  amountColumn('75%', unit, ({ p75 }) => p75, 'narrow'),
  amountColumn('Maximum', unit, ({ max }) => max, 'narrow'),
  unitColumn(unit),
];
