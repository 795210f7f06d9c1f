// What the bundles of the CLI and of the functions have in common.
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';

/** What the CommonJS libraries in a bundle expect to find. */
const BANNER = `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url), __dirname = import.meta.dirname;`;

/** Bundles for Node. What is imported on demand becomes a file of its own, so that a start loads only what it uses. */
export async function bundle(options) {
  const { metafile } = await build({
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    banner: { js: BANNER },
    metafile: true,
    logLevel: 'warning',
    // A file that is imported for what it does must be among the `sideEffects` of package.json.
    logOverride: { 'ignored-bare-import': 'error' },
    ...options,
  });
  await writeFile(join(options.outdir, 'licenses.md'), await licensesOf(Object.keys(metafile.inputs)));
}

async function licensesOf(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const sections = new Set();
  for (const folder of [...folders].sort()) {
    const { name, version, license } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
    const notices = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const texts = await Promise.all(notices.map((file) => readFile(join(folder, file), 'utf8')));
    sections.add([`## ${name} ${version} (${license})`, ...texts].join('\n\n'));
  }
  return ['# The packages in this bundle', ...sections].join('\n\n');
}
