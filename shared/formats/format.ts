import { InvalidUpload } from '../model/errors';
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
  recognizes(head: Head): boolean;
  read(file: TextFile, context: ReadContext): Promise<void>;
}

/** `cause` is a sentence. */
export function invalidFile(name: string, cause: string, line?: number): InvalidUpload {
  return new InvalidUpload(`${name}${line === undefined ? '' : `, line ${line}`}: ${cause}`);
}

/** Adds the place to a refusal that does not know it, such as the sink's. Other faults stay as they are. */
export function located(error: unknown, name: string, line?: number): unknown {
  return error instanceof InvalidUpload ? invalidFile(name, error.message, line) : error;
}

const QUOTED_CHARACTERS = 80;

/** Users' text, short enough for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text);
}

/** Like `quote`, but keeps the end, where the file's own name is. */
export function quotePath(path: string): string {
  return JSON.stringify(path.length > QUOTED_CHARACTERS ? `…${path.slice(-QUOTED_CHARACTERS)}` : path);
}
