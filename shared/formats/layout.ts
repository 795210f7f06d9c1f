// What the members of an archive are, by their paths alone: results, logs, or the twins of other results.
import { posix } from 'node:path';

/** What macOS adds to a zip, and the logs, images and programs that lie beside results. */
const CLUTTER =
  /(^|\/)(__MACOSX\/|\._[^/]*$|bugreport[^/]*\.zip$)|\.(png|jpe?g|mp4|html?|css|xs[ld]|apk|jar|so)$|(logcat|host_log)[^/]*\.gz$|(?<!(^|\/)test[-_]result)\.pb$/i;
/** How xTS names the folders of an invocation. */
export const XTS_STAMP = /\d{4}\.\d\d\.\d\d_\d\d\.\d\d\.\d\d/;
/** Matches the top of an xTS installation, such as `android-cts/`, by what lies in it. */
const XTS_HOME = new RegExp(
  `^(|.*?/)(?:(?:results|logs)/${XTS_STAMP.source}|results/[^/]+/test_result\\.xml$|tools/[\\w-]+-tradefed$)`,
);
const LOG = /(^|\/)(logs?\/|(tombstone|logcat|anr|dumpstate|recovery)[^/]*$)|\.(txt|log)\.gz$/i;

/** For the path of a twin, the folder of its original, and the original's path from there. */
const TWINS: [twin: RegExp, original: RegExp][] = [
  [/(?<=^|\/)test_result\.pb$/, /^test_result\.xml$/],
  // The xTS console copies the results of its Mobly modules into the report.
  [/(?<=^|\/)non-tradefed_results\/.*$/, /^test_result\.xml$/],
  [/(?<=^|\/)instrumentation\.results$/, /^test_result_\d+\.xml$/],
  // The Android Gradle plugin keeps the raw output in a folder for each device.
  [/(?<=^|\/)[^/]+\/testlog\/test-results\.log$/, /^TEST-[^/]*\.xml$/],
  // It has a protobuf in that folder too, and one of all devices above.
  [/(?<=^|\/)[^/]+\/test-result\.pb$/, /^TEST-[^/]*\.xml$/],
  [/(?<=^|\/)test-result\.pb$/, /^([^/]+\/)?TEST-[^/]*\.xml$/],
  // Bazel keeps the output of each attempt, which may be TAP.
  [/(?<=^|\/)(test|test_attempts\/attempt_\d+)\.log$/, /^test\.xml$/],
  [/(?<=^|\/)testng-results\.xml$/, /^(junitreports\/)?TEST-[^/]*\.xml$/],
];

/**
 * `log` is a place where a damaged archive loses no result. `xts-log` and `xts-test` are never results, even if they look
 * so: a suite ships sample reports, and its logs quote the runs that its report already has.
 */
export type Role = 'xts-test' | 'xts-log' | 'log' | 'other';

/** Such a file is never opened. */
export function isClutter(path: string): boolean {
  return CLUTTER.test(path);
}

const XTS_LOG = new RegExp(`(^|/)logs/${XTS_STAMP.source}[^/]*/`);

/** Such a file has the role `xts-log`, whatever lies beside it. */
export function isXtsLog(path: string): boolean {
  return XTS_LOG.test(path);
}

export class Layout {
  private readonly homes = new Set<string>();
  /** The names of the files read so far, from the folder that each lies in and from the one above. */
  private readonly readIn = new Map<string, string[]>();
  private readonly stemsRead = new Set<string>();

  constructor(paths: readonly string[]) {
    for (const path of paths) {
      const home = XTS_HOME.exec(path)?.[1];
      if (home !== undefined) this.homes.add(home);
    }
  }

  roleOf(path: string): Role {
    for (const { 0: folder, index } of path.matchAll(/(?<=^|\/)(logs|testcases)\//g)) {
      const above = path.slice(0, index);
      if (this.homes.has(above) || /(^|\/)android-[a-z]+ts\/$/.test(above))
        return folder === 'logs/' ? 'xts-log' : 'xts-test';
    }
    return LOG.test(path) ? 'log' : 'other';
  }

  /** Such a file must wait until the others are read. */
  static mayBeTwin(path: string): boolean {
    return TWINS.some(([twin]) => twin.test(path));
  }

  noteRead(path: string): void {
    this.stemsRead.add(stemOf(path));
    const parts = path.split('/');
    for (const depth of [1, 2].filter((each) => each <= parts.length)) {
      const folder = path.slice(0, path.length - parts.slice(-depth).join('/').length);
      if (!this.readIn.has(folder)) this.readIn.set(folder, []);
      this.readIn.get(folder)!.push(path.slice(folder.length));
    }
  }

  /** Whether its producer writes it beside a file that was read, with the same results. */
  isTwin(path: string): boolean {
    return TWINS.some(([twin, original]) => {
      const match = twin.exec(path);
      return match && this.readIn.get(path.slice(0, match.index))?.some((name) => original.test(name));
    });
  }

  /** Whether results were read from a file of the same name, with another extension. */
  hasNamesake(path: string): boolean {
    return this.stemsRead.has(stemOf(path));
  }
}

function stemOf(path: string): string {
  return path.slice(0, path.length - posix.extname(path).length);
}
