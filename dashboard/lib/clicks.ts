import type { MouseEvent } from 'react';

/**
 * A click handler that ignores the second click of a double click. Disabling a button while it works is not enough,
 * since a quick server has answered by then.
 */
export function onFirstClick(act?: () => void) {
  return (event: MouseEvent) => (event.detail > 1 ? event.preventDefault() : act?.());
}
