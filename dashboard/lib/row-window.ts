import { useLayoutEffect, useRef, useState } from 'react';
import { useSettled } from './clock';

/** Browsers cut an element off at about 17 million pixels. Past this, a pixel of scrolling moves the rows by more. */
const MAX_HEIGHT_PX = 12_000_000;
const OVERSCAN_ROWS = 8;
/** Longer than the gap between two frames of a scroll, and shorter than the reach for a cell. */
const REST_MS = 120;

/** How far each list was scrolled, so that Back returns to the row that was clicked. */
const leftAt = new Map<string, number>();

/** Which of `count` equal rows to draw in a scrolling element, and where. Unlike a virtualiser, it keeps nothing per row. */
export function useRowWindow(listKey: string, count: number, rowPx: number, headerPx: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const [{ top, viewPx }, setView] = useState({ top: 0, viewPx: innerHeight });
  const measure = () =>
    setView({ top: scroller.current!.scrollTop, viewPx: scroller.current!.clientHeight - headerPx });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    observer.observe(scroller.current!);
    return () => observer.disconnect();
  }, [headerPx]);
  useLayoutEffect(() => {
    const element = scroller.current!;
    element.scrollTop = leftAt.get(listKey) ?? 0;
    return () => void leftAt.set(listKey, element.scrollTop);
  }, [listKey]);

  const isMoving = useSettled(top, REST_MS) !== top;
  const height = Math.min(count * rowPx, MAX_HEIGHT_PX);
  const skippedPx = height > viewPx ? Math.round(((count * rowPx - height) * top) / (height - viewPx)) : 0;
  const last = Math.min(count - 1, Math.ceil((top + skippedPx + viewPx) / rowPx) + OVERSCAN_ROWS);
  const first = Math.max(0, Math.min(last, Math.floor((top + skippedPx) / rowPx)) - OVERSCAN_ROWS);
  const topOf = (index: number) => index * rowPx - skippedPx;
  // From the element, since a page may scroll it before it was first measured.
  function pxPerRow(): number {
    const shownPx = scroller.current!.clientHeight - headerPx;
    return height > shownPx ? (rowPx * (height - shownPx)) / (count * rowPx - shownPx) : rowPx;
  }
  const scrollByRows = (rows: number) => scroller.current!.scrollBy(0, rows * pxPerRow());
  const scrollToRow = (row: number) => scroller.current!.scrollTo({ top: row * pxPerRow() });
  const rowsInView = Math.max(1, Math.floor(viewPx / rowPx));
  return { scroller, scrollByRows, scrollToRow, rowsInView, onScroll: measure, height, first, last, topOf, isMoving };
}
