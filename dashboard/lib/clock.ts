import { useEffect, useState, useSyncExternalStore } from 'react';

const TICK_MS = 30_000;

function subscribe(onTick: () => void) {
  const timer = setInterval(onTick, TICK_MS);
  return () => clearInterval(timer);
}

/** Text that depends on the time, kept true on a page that nothing else changes. */
export function useTicking(textNow: () => string): string {
  return useSyncExternalStore(subscribe, textNow);
}

/** The last value that stayed the same for `ms`. */
export function useSettled<Value>(value: Value, ms: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}
