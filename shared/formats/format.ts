import type { ReportSink } from '../model/report';
import type { SharedRun } from './shared-run';
import type { Clock } from './syntax/time';

/** The beginning of a file, by which its format is chosen. */
export interface Head {
  text: string;
  /** The name of the root element, if the file is XML. */
  root?: string;
}

export interface TextFile {
  /** For messages. */
  name: string;
  /** Tells the file from the others of its archive, alike from one upload to the next. Empty for a lone file. */
  place: string;
  /** Can be read once. The sink is drained between pieces. */
  pieces: AsyncIterable<string>;
  /** The text of a small file of the same archive, by its path from this file's folder. */
  readNeighbour?(path: string): Promise<string | undefined>;
}

export interface ReadContext {
  sink: ReportSink;
  /** Takes whatever names no module of its own. */
  shared: SharedRun;
  clock: Clock;
}

export interface Format {
  name: string;
  /** A member of an archive with such a name must be readable: a damaged one is not passed over as unknown. */
  fileNames?: RegExp;
  /** A file is one whole invocation of a suite, so a second copy of it adds nothing. */
  isInvocation?: boolean;
  /** It holds no results, so a damaged file among others is left out with a warning. */
  isCoverage?: boolean;
  /** Its results can begin anywhere in a log, as a kernel's follow its whole boot. */
  isPrintedInLogs?: boolean;
  /** Runners write it beside JUnit XML, so a file is passed over if that has the same results. */
  mayRepeatJunit?: boolean;
  recognizes(head: Head): boolean;
  read(file: TextFile, context: ReadContext): Promise<void>;
}
