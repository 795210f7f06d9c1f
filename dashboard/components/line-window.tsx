import type { ComponentProps, ReactNode } from 'react';
import type { useRowWindow } from '../lib/row-window';

interface LineWindowProps extends ComponentProps<'div'> {
  rows: ReturnType<typeof useRowWindow>;
  role: 'group' | 'table';
  /** Shown above the lines. */
  notice?: ReactNode;
}

/** Scrolls through a text of any length. Its children are the lines from `rows.first` to `rows.last`. */
export function LineWindow({ rows, notice, className, children, ...props }: LineWindowProps) {
  const { scroller, onScroll, height, first, topOf } = rows;
  return (
    <div ref={scroller} className={`line-window ${className}`} onScroll={onScroll} tabIndex={0} {...props}>
      {notice}
      <div
        role={props.role === 'table' ? 'rowgroup' : undefined}
        style={{ height, paddingTop: Math.max(0, topOf(first)) }}
      >
        {children}
      </div>
    </div>
  );
}
