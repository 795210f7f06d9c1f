/** Builds that are searched at once, so that a job's work does not grow with the history. */
const SEARCHED_BUILDS = 500;
/** A change this near to an edge has too little beside it to be found, and is left to the next window. */
const MARGIN = 50;

/** The builds from `start` to `end` are searched for the changes from `from` to `to`. The ends are exclusive. */
export interface Window {
  start: number;
  end: number;
  from: number;
  to: number;
}

/** Newest first, and never none. Each build's changes belong to exactly one. */
export function windowsOf(buildCount: number): Window[] {
  const windows: Window[] = [];
  for (let end = buildCount; windows.at(-1)?.start !== 0; end -= SEARCHED_BUILDS - 2 * MARGIN) {
    const start = Math.max(end - SEARCHED_BUILDS, 0);
    windows.push({ start, end, from: start && start + MARGIN, to: windows.at(-1)?.from ?? end });
  }
  return windows;
}
