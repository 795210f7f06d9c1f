import { type Format } from './format';
import { LineCounts } from './line-counts';
import { invalidFile } from './refusal';
import { readXml } from './syntax/xml';

const ABSOLUTE = /^([a-z]:)?[/\\]/i;
/** Each source file keeps a copy of them, and the first few tell one report from another. */
const MAX_ROOTS = 8;

export const cobertura: Format = {
  name: 'Cobertura XML',
  fileNames: /cobertura.*\.xml$/,
  isCoverage: true,
  // Clover has the same root, with `project` below it.
  recognizes: ({ root, text }) => root === 'coverage' && /<(packages|sources)\b|\sline-rate\s*=/.test(text),
  async read(file, { shared }) {
    let source: LineCounts | undefined;
    let classDepth = 0;
    let roots: string[] = [];
    await readXml(file, {
      open(name, attributes, depth) {
        if (depth === 1) roots = [];
        else if (name === 'class' && !source) {
          const { filename = '' } = attributes;
          source = new LineCounts(shared.run, filename, ABSOLUTE.test(filename) ? undefined : roots);
          classDepth = depth;
        } else if (name === 'line' && depth === classDepth + 2) {
          // The same lines come again, deeper, under each method.
          source?.add(attributes.number, attributes.hits);
        }
        return name === 'source';
      },
      close(name, depth, text) {
        // Cobertura itself lists its own option `--source` among them.
        if (name === 'source' && /^\s*[^\s-]/.test(text) && roots.length < MAX_ROOTS) roots = [...roots, text.trim()];
        if (depth !== classDepth) return;
        source?.flush();
        source = undefined;
      },
    });
    if (classDepth === 0) throw invalidFile(file.name, 'The file lists no source files.');
  },
};
