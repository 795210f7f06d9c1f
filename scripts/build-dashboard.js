import { copyFile, readdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants } from 'node:zlib';
import { build } from 'vite';

const outDir = resolve('dist/dashboard');

await build({
  configFile: false,
  root: 'dashboard',
  logLevel: 'warn',
  // Scripts and styles find each other by relative paths, and so work below any project's base.
  experimental: { renderBuiltUrl: (_file, { hostType }) => ({ relative: hostType !== 'html' }) },
  build: {
    outDir,
    emptyOutDir: true,
    // The first versions with light-dark(), which the themes are written in.
    target: ['chrome123', 'firefox120', 'safari17.5'],
    modulePreload: { polyfill: false },
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
    // The benchmark holds the first view to its target, as it is sent: compressed.
    chunkSizeWarningLimit: Infinity,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});

await copyFile('node_modules/@fontsource-variable/inter/LICENSE', join(outDir, 'font-license.txt'));

// Compressed here, so that no request waits for it.
const assets = join(outDir, 'assets');
const params = { [constants.BROTLI_PARAM_QUALITY]: 10 };
for (const name of await readdir(assets)) {
  const path = join(assets, name);
  if (/\.(js|css)$/.test(name))
    await writeFile(`${path}.br`, await promisify(brotliCompress)(await readFile(path), { params }));
}
