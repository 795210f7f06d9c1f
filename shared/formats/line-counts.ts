import { InvalidUpload } from '../model/errors';
import type { CoverageRecord } from '../model/measurements';
import type { RunSink } from '../model/report';
import { quote } from '../model/wording';

const MAX_LINE_NUMBER = 5_000_000;
/** The sink adds up the records of a file, so a long one is handed over in parts. */
const LINES_IN_RECORD = 100_000;

/** Gathers the line counts of one source file. */
export class LineCounts {
  private record: CoverageRecord;

  constructor(
    private readonly run: RunSink,
    path: string | undefined,
    roots?: readonly string[],
  ) {
    if (!path) throw new InvalidUpload('A source file has no path.');
    this.record = { path, roots, project: '', revision: '', lines: [], hits: [] };
  }

  add(lineText = '', hitsText = ''): void {
    const line = lineText ? Number(lineText) : NaN;
    const hits = hitsText ? Number(hitsText) : NaN;
    if (!Number.isInteger(line) || !Number.isFinite(hits)) {
      throw new InvalidUpload(
        `Expected a line number and a count, but found ${quote(lineText)} and ${quote(hitsText)}.`,
      );
    }
    if (line > MAX_LINE_NUMBER) {
      throw new InvalidUpload(`The line number ${line} is past the limit of ${MAX_LINE_NUMBER.toLocaleString('en')}.`);
    }
    // Compilers put generated code on line 0, and racing threads make gcov count below zero.
    if (line < 1) return;
    this.record.lines.push(line);
    this.record.hits.push(Math.min(Math.max(Math.ceil(hits), 0), Number.MAX_SAFE_INTEGER));
    if (this.record.lines.length >= LINES_IN_RECORD) this.flush();
  }

  flush(): void {
    this.run.addCoverage(this.record);
    this.record = { ...this.record, lines: [], hits: [] };
  }
}
