// What a file's path says of the other files of its run: that it is another attempt at them, or sums them up.
import type { CaseResult } from '../model/cases';

export interface FileSource extends Pick<CaseResult, 'attempt' | 'aggregateLevel'> {
  /** The same for all attempts. */
  place: string;
}

/** Firebase Test Lab and Flank run a device's tests again in a folder such as `Pixel-33-en-portrait-rerun_1`. */
const RERUN_FOLDER = /[-_]rerun_(\d{1,4})(?=\/)/;
/** Bazel moves each failed attempt here, and leaves the last one as `test.xml`. */
const BAZEL_ATTEMPT = /(?<=^|\/)test_attempts\/attempt_(\d{1,4})\.xml$/;
const BAZEL_LAST_ATTEMPT = 10_000;
/** Each can repeat those before it: Ant's and Test Lab's, then Flank's two. */
const AGGREGATES = [
  /(^|\/)TESTS-TestSuites\.xml$|test_results_merged\.xml$/,
  /(^|\/)JUnitReport\.xml$/,
  /(^|\/)FullJUnitReport\.xml$/,
];

/** A file that is no rerun is attempt 0, so Test Lab's count up from there and Bazel's lie below it. */
export function sourceOf(place: string): FileSource {
  const rerun = RERUN_FOLDER.exec(place);
  if (rerun) return { place: place.replace(RERUN_FOLDER, ''), attempt: Number(rerun[1]) };
  const failed = BAZEL_ATTEMPT.exec(place);
  if (failed)
    return { place: place.replace(BAZEL_ATTEMPT, 'test.xml'), attempt: Number(failed[1]) - BAZEL_LAST_ATTEMPT };
  return { place, aggregateLevel: AGGREGATES.findIndex((name) => name.test(place)) + 1 || undefined };
}
