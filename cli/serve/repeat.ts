/**
 * Does `work`, which must not throw, every so many seconds and whenever `soon` is called. Turns never overlap: all
 * that are asked for during one become a single turn after it. With 0 seconds it never does anything.
 */
export function repeat(seconds: number, work: () => Promise<unknown>): { soon: () => void; stop: () => void } {
  let isOn = seconds > 0;
  let isRunning = false;
  let isWanted = false;
  async function takeTurns(): Promise<void> {
    isRunning = true;
    while (isOn && isWanted) {
      isWanted = false;
      await work();
    }
    isRunning = false;
  }
  function soon(): void {
    isWanted = true;
    if (!isRunning) void takeTurns();
  }
  const timer = isOn ? setInterval(() => isRunning || soon(), seconds * 1000) : undefined;
  function stop(): void {
    isOn = false;
    clearInterval(timer);
  }
  return { soon, stop };
}
