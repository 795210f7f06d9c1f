import { InvalidUpload } from '../model/errors';

/** `cause` is a sentence. */
export function invalidFile(name: string, cause: string, line?: number): InvalidUpload {
  return new InvalidUpload(`${name}${line === undefined ? '' : `, line ${line}`}: ${cause}`);
}

/** Adds the place to a refusal that does not know it, such as the sink's. Other faults stay as they are. */
export function located(error: unknown, name: string, line?: number): unknown {
  return error instanceof InvalidUpload ? invalidFile(name, error.message, line) : error;
}
