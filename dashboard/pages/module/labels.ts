// Short labels for the grid, which has little room for each of many things.
import { formatDay } from '../../lib/format';

/** How many characters of a build's ID the header has room for. */
export const BUILD_LABEL_LENGTH = 18;
/** Long IDs that begin with this many equal characters are of one series, such as `eng.builder.`. */
const SERIES_PREFIX_LENGTH = 4;
const PART_SEPARATOR = ' · ';

/** The header cuts a long ID at its end, so one that begins like others loses what they share instead. */
export function buildLabels(builds: readonly string[]): string[] {
  return builds.map((build) => {
    const others = builds.filter((other) => other !== build && other.startsWith(build.slice(0, SERIES_PREFIX_LENGTH)));
    if (build.length <= BUILD_LABEL_LENGTH || others.length === 0) return build;
    let shared = 0;
    while (others.every((other) => other[shared] === build[shared])) shared++;
    return `…${build.slice(Math.min(shared, build.length + 1 - BUILD_LABEL_LENGTH))}`;
  });
}

/** A label for the first column of each day. A day of one column has room only for its number. */
export function dayLabels(starts: readonly string[]): (string | undefined)[] {
  const days = starts.map((start) => new Date(start).toDateString());
  return starts.map((start, at) => {
    if (days[at] === days[at - 1]) return undefined;
    return days[at] === days[at + 1] ? formatDay(start) : String(new Date(start).getDate());
  });
}

/** Takes out of variants' names the parts that all of them have, such as the branch. */
export function splitShared(names: readonly string[]): { shared: string; labels: string[] } {
  const parts = names.map((name) => name.split(PART_SEPARATOR));
  const shared = parts[0]?.filter((part) => parts.every((each) => each.includes(part))) ?? [];
  const labels = parts.map((each) => each.filter((part) => !shared.includes(part)).join(PART_SEPARATOR));
  return labels.includes('') ? { shared: '', labels: [...names] } : { shared: shared.join(PART_SEPARATOR), labels };
}
