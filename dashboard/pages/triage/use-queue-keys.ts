import { useEffect } from 'react';

export const KEY_HELP = [
  ['j k', 'move'],
  ['x', 'select'],
  ['a', 'assign'],
  ['b', 'file a bug'],
  ['m', 'mark as known'],
  ['o', 'open'],
] as const;

/**
 * The current row is the one that has the focus, so the keys work together with Tab and with screen readers. Each
 * handler is given that row's cluster.
 */
export function useQueueKeys(handlers: Record<string, (current: string | undefined) => void>): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const target = event.target as Element;
      if (event.metaKey || event.ctrlKey || event.altKey) return;
      if (target.closest('input:not([type=checkbox]), textarea, select, dialog')) return;
      const boxes = [...document.querySelectorAll<HTMLElement>('[data-cluster]')];
      const at = boxes.findIndex((box) => box.closest('tr') === target.closest('tr'));
      const step = { j: 1, k: -1, ...(at >= 0 && { ArrowDown: 1, ArrowUp: -1 }) }[event.key];
      if (step) boxes[Math.min(Math.max(at + step, 0), boxes.length - 1)]?.focus();
      else if (Object.hasOwn(handlers, event.key)) handlers[event.key]!(boxes[at]?.dataset.cluster);
      else return;
      event.preventDefault();
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  });
}
