import { scaleLinear } from 'd3-scale';
import { useLayoutEffect, useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import { shortened } from '../../shared/model/notification';
import { formatTicks } from './amounts';
import './charts.css';

const MARGIN = { top: 26, right: 12, bottom: 26 };
/** The width of a digit in the axes' font. */
const CHARACTER_PX = 7;
const MAX_LABEL_LENGTH = 16;
const PX_PER_Y_TICK = 50;

/** What marks need to place themselves. `x` gives the middle of a slot, and takes fractions. */
export interface Frame {
  x(index: number): number;
  y(value: number): number;
  /** The width of a slot. */
  step: number;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export interface Readout {
  title: string;
  facts: [label: string, value: string][];
}

export interface PlotProps {
  label: string;
  /** How many equal slots the x axis has. At least one. */
  count: number;
  /** The y axis holds all of these. */
  values: readonly number[];
  height?: number;
  /** Follows each number of the y axis. */
  suffix?: string;
  /** The label of the values, by which times are given a unit that suits them. */
  unit?: string;
  labelOf(index: number): string;
  readoutOf(index: number): Readout;
  /** For a click, or Enter. */
  onOpen?(index: number): void;
  children(frame: Frame): ReactNode;
}

/** Axes, and a cursor that the pointer or the arrow keys move. To a screen reader it is a slider over the slots. */
export function Plot(props: PlotProps) {
  const { label, count, values, height = 300, suffix = '', labelOf, readoutOf, onOpen, children } = props;
  const [element, width] = useWidth();
  const [cursor, setCursor] = useState<number>();
  const active = Math.min(cursor ?? Infinity, count - 1);
  const readout = readoutOf(active);

  const [top, bottom] = [MARGIN.top, height - MARGIN.bottom];
  const tickCount = Math.max(2, Math.floor((bottom - top) / PX_PER_Y_TICK));
  const y = scaleLinear(extentOf(values), [bottom, top]).nice(tickCount);
  const ticks = y.ticks(tickCount);
  const tickTexts = formatTicks(ticks, props.unit).map((text) => text + suffix);
  const left = Math.max(0, ...tickTexts.map((text) => text.length)) * CHARACTER_PX + 12;
  const right = Math.max(left + 1, width - MARGIN.right);
  const step = (right - left) / count;
  const frame: Frame = { x: (index) => left + (index + 0.5) * step, y, step, left, right, top, bottom };

  const within = (index: number) => Math.max(0, Math.min(count - 1, index));
  const slotAt = ({ clientX, currentTarget }: MouseEvent) =>
    within(Math.floor((clientX - currentTarget.getBoundingClientRect().left - left) / step));

  function onKeyDown(event: KeyboardEvent) {
    const leap = Math.ceil(count / 10);
    const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -1, ArrowUp: 1, PageDown: -leap, PageUp: leap };
    const move = new Map(Object.entries({ ...moves, Home: -count, End: count })).get(event.key);
    if (event.altKey || event.metaKey) return;
    if (move) setCursor(within(active + move));
    else if (event.key === 'Enter') onOpen?.(active);
    else if (event.key === 'Escape') setCursor(undefined);
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={element}
      className={onOpen ? 'plot opens' : 'plot'}
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuemin={1}
      aria-valuemax={count}
      aria-valuenow={active + 1}
      aria-valuetext={[readout.title, ...readout.facts.map((fact) => fact.join(' '))].join(', ')}
      onKeyDown={onKeyDown}
      onFocus={() => setCursor(active)}
      onBlur={() => setCursor(undefined)}
      onPointerMove={(event) => setCursor(slotAt(event))}
      onPointerLeave={(event) => event.pointerType === 'mouse' && setCursor(undefined)}
      onClick={(event) => (onOpen ?? setCursor)(slotAt(event))}
    >
      <svg width="100%" height={height} aria-hidden>
        {ticks.map((tick, at) => (
          <g key={at} className="plot-tick" transform={`translate(0 ${Math.round(y(tick)) + 0.5})`}>
            <line x1={left} x2={right} />
            <text x={left - 8} dy="0.32em" textAnchor="end">
              {tickTexts[at]}
            </text>
          </g>
        ))}
        <XLabels frame={frame} count={count} labelOf={labelOf} />
        {cursor !== undefined && (
          <path className="plot-cursor" d={`M${frame.x(active)} ${top}V${bottom}`} strokeWidth={Math.max(step, 2)} />
        )}
        {width > 0 && children(frame)}
      </svg>
      {cursor !== undefined && <Tooltip readout={readout} x={frame.x(active)} width={width} />}
    </div>
  );
}

/** A level series gets some room on both sides. */
function extentOf(values: readonly number[]): [number, number] {
  const low = values.reduce((least, value) => Math.min(least, value));
  const high = values.reduce((most, value) => Math.max(most, value));
  if (low < high) return [low, high];
  return low === 0 ? [0, 1] : [low - Math.abs(low) / 10, high + Math.abs(high) / 10];
}

function useWidth() {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry!.contentRect.width));
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, []);
  return [element, width] as const;
}

/** As many as fit, evenly spaced, with no text twice in a row. */
function XLabels({ frame, count, labelOf }: Pick<PlotProps, 'count' | 'labelOf'> & { frame: Frame }) {
  const texts = Array.from({ length: count }, (_, at) => shortened(labelOf(at), MAX_LABEL_LENGTH));
  const room = texts.reduce((longest, text) => Math.max(longest, text.length), 0) * CHARACTER_PX;
  const every = Math.ceil((room + 28) / frame.step);
  return texts.map((text, at) => {
    const fits = frame.x(at) - room / 2 >= 0 && frame.x(at) + room / 2 <= frame.right + MARGIN.right;
    if (at % every !== 0 || text === texts[at - every] || !fits) return null;
    return (
      <text key={at} x={frame.x(at)} y={frame.bottom + 19} textAnchor="middle">
        {text}
      </text>
    );
  });
}

function Tooltip({ readout, x, width }: { readout: Readout; x: number; width: number }) {
  return (
    <div className="plot-tooltip" style={x < width / 2 ? { left: x + 14 } : { right: width - x + 14 }}>
      <strong className="clip">{readout.title}</strong>
      {readout.facts.map(([label, value]) => (
        <div key={label}>
          <span className="muted">{label}</span>
          <span className="clip">{value}</span>
        </div>
      ))}
    </div>
  );
}
