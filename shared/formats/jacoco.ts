import { posix } from 'node:path';
import { InvalidUpload } from '../model/errors';
import { quote } from '../model/wording';
import { type Format } from './format';
import { LineCounts } from './line-counts';
import { invalidFile } from './refusal';
import { fromEpochMs } from './syntax/time';
import { readXml } from './syntax/xml';

export const jacoco: Format = {
  name: 'JaCoCo XML',
  fileNames: /^jacoco.*\.xml$/i,
  isCoverage: true,
  recognizes: ({ root, text }) =>
    root === 'report' && /\/\/JACOCO\/\/|<(sessioninfo|sourcefile)\s|<counter\s[^<>]{0,200}\bmissed\s*=/.test(text),
  async read(file, { shared }) {
    const groups: string[] = [];
    const groupOfPath = new Map<string, string>();
    let folder = '';
    let source: LineCounts | undefined;

    /** Two groups can hold different files of one path. The later one is filed under its group. */
    function pathOf(name = ''): string {
      // A copy, since text cut from a piece of the file would keep the piece in memory.
      const [path, group] = structuredClone([name && posix.join(folder, name), groups.join('/')] as const);
      if (!groupOfPath.has(path)) groupOfPath.set(path, group);
      return groupOfPath.get(path) === group ? path : posix.join(group, path);
    }

    await readXml(file, {
      open(element, { name, nr, ci = '0', start, dump }, depth) {
        if (element === 'line') source?.add(nr, hitsOf(ci));
        else if (element === 'sourcefile') source = new LineCounts(shared.run, pathOf(name));
        else if (element === 'package') folder = name ?? '';
        else if (element === 'group') groups.push(name ?? '');
        else if (element === 'sessioninfo') shared.noteTime(fromEpochMs(Number(start)), lengthOf(start, dump));
        else if (depth === 1) shared.noteTitle(name);
        return false;
      },
      close(element) {
        if (element === 'group') groups.pop();
        if (element !== 'sourcefile') return;
        source?.flush();
        source = undefined;
      },
    });
    if (groupOfPath.size === 0) throw invalidFile(file.name, 'The file lists no source files.');
  },
};

/** JaCoCo counts a line's covered instructions, and not how often it ran. */
function hitsOf(instructions: string): string {
  if (!/^\s*\d+\s*$/.test(instructions)) throw new InvalidUpload(`Expected a count, but found ${quote(instructions)}.`);
  return Number(instructions) > 0 ? '1' : '0';
}

function lengthOf(start: string | undefined, dump: string | undefined): number | undefined {
  const milliseconds = Number(dump) - Number(start);
  return milliseconds >= 0 ? milliseconds : undefined;
}
