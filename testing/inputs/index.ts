// Seeded inputs for benchmarks and tests. The XML generators yield pieces, so a file of any size costs no memory.
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

export type { InputOptions } from './cases';
export { hostReportBody } from './host-report';
export { junitXml, tradefedXml } from './xml';

export function writeInput(path: string, pieces: Iterable<Buffer>): Promise<void> {
  return pipeline(pieces, createWriteStream(path));
}
