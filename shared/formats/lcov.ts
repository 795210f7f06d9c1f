import { InvalidUpload } from '../model/errors';
import { type Format } from './format';
import { LineCounts } from './line-counts';
import { invalidFile, located } from './refusal';
import { linesOf } from './syntax/lines';

const MAX_LINE_CHARACTERS = 2 ** 20;
const LINE_END = /\r\n?|\n/;

export const lcov: Format = {
  name: 'LCOV',
  fileNames: /^(lcov|coverage)\.info$|\.lcov$/,
  isCoverage: true,
  recognizes: ({ text }) => /^(TN|SF|KF):/.test(firstRecordOf(text) ?? ''),
  async read(file, { shared }) {
    let section: LineCounts | undefined;
    let sectionCount = 0;
    let lineNumber = 0;

    function readLine(line: string): void {
      if (line.startsWith('DA:')) {
        if (!section) throw new InvalidUpload('A DA record must follow an SF record.');
        const [number, count] = line.slice(3).split(',', 2);
        section.add(number, count);
      } else if (line.startsWith('SF:') || line.startsWith('KF:')) {
        if (section) throw new InvalidUpload('The section before this one is truncated: it has no end_of_record.');
        section = new LineCounts(shared.run, line.slice(3).trim());
        sectionCount++;
      } else if (line.startsWith('end_of_record')) {
        section?.flush();
        section = undefined;
        // Files that were joined with `cat` may lack the line end between them.
        readLine(line.replace(/^(end_of_record\s*)+/, ''));
      }
    }

    for await (const { lines } of linesOf(file.pieces)) {
      try {
        for (const line of lines) {
          lineNumber++;
          if (line.length > MAX_LINE_CHARACTERS) throw new InvalidUpload('The line is longer than the limit of 1 MiB.');
          readLine(line.trim());
        }
      } catch (error) {
        throw located(error, file.name, lineNumber);
      }
    }
    if (section)
      throw invalidFile(file.name, 'The file is truncated: its last section has no end_of_record.', lineNumber);
    if (sectionCount === 0) throw invalidFile(file.name, 'The file lists no source files.');
  },
};

function firstRecordOf(text: string): string | undefined {
  const lines = text.split(LINE_END).map((line) => line.trim());
  return lines.find((line) => line !== '' && !line.startsWith('#'));
}
