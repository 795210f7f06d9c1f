import { useEffect, useRef, type KeyboardEvent } from 'react';
import type { useRowWindow } from '../../lib/row-window';

/** `aria-rowindex` counts from 1, which is the header. */
const FIRST_ROW = 2;

const STEPS = new Map<string, [rows: number, columns: number]>([
  ['ArrowLeft', [0, -1]],
  ['ArrowRight', [0, 1]],
  ['ArrowUp', [-1, 0]],
  ['ArrowDown', [1, 0]],
]);

/** The grid is one stop for Tab. Within it the arrow keys step, and Page Up, Page Down, Home and End leap. */
export function useGridKeys(
  { scroller, scrollByRows, rowsInView, isMoving }: ReturnType<typeof useRowWindow>,
  rowCount: number,
) {
  // A leap's row may not be drawn or even loaded yet. The scroller holds the focus until it is.
  const target = useRef<{ row: number; column: number }>(undefined);

  function land() {
    if (document.activeElement !== scroller.current) target.current = undefined;
    if (!target.current || isMoving) return;
    const row = scroller.current!.querySelector(`[aria-rowindex="${target.current.row}"]`);
    (row?.children[target.current.column]?.querySelector('a') ?? row?.querySelector('a'))?.focus();
  }
  useEffect(land);

  function leap(from: { row: number; column: number }, rows: number) {
    const [element, top] = [scroller.current!, scroller.current!.scrollTop];
    target.current = { ...from, row: Math.max(FIRST_ROW, Math.min(FIRST_ROW + rowCount - 1, from.row + rows)) };
    element.focus({ preventScroll: true });
    scrollByRows(rows);
    if (element.scrollTop === top) land();
  }

  return function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.altKey || event.metaKey) return;
    const cell = (event.target as Element).closest('.grid-row > *');
    const from = cell ? { row: Number(cell.parentElement!.ariaRowIndex), column: columnOf(cell) } : target.current;
    const rows = { PageDown: rowsInView, PageUp: -rowsInView, End: rowCount, Home: -rowCount }[event.key];
    const step = STEPS.get(event.key);
    if (from && rows) leap(from, rows);
    else if (cell && step) nextLink(event.currentTarget, cell, step)?.focus();
    else return;
    event.preventDefault();
  };
}

const columnOf = (cell: Element) => [...cell.parentElement!.children].indexOf(cell);

/** It passes over empty cells. */
function nextLink(grid: Element, start: Element, [down, right]: [number, number]): HTMLElement | undefined {
  const rows = [...grid.querySelectorAll('.grid-row')];
  for (let [row, column] = [rows.indexOf(start.parentElement!), columnOf(start)]; ;) {
    const cell = rows[(row += down)]?.children[(column += right)];
    const link = cell?.querySelector('a');
    if (!cell || link) return link ?? undefined;
  }
}
