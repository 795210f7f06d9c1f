import { rm } from 'node:fs/promises';
import { relative } from 'node:path';
import { bundle } from './bundling.js';

/**
 * Every command needs zod, and finding its many files would take a quarter of the command's start. Google's clients
 * would be more than half of an install, and only `import` and `export` load them.
 */
const BUNDLED = /^(zod$|@google-cloud\/|google-gax$)/;

/** Relative, since a checkout that npm builds may itself lie in a node_modules. */
const isOfPackage = (file) => relative('.', file).includes('node_modules');

const leaveOtherPackagesOut = {
  name: 'leave-other-packages-out',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[\w@]/ }, ({ path, kind, importer }) =>
      kind === 'entry-point' || BUNDLED.test(path) || isOfPackage(importer) ? undefined : { path, external: true },
    ),
};

await rm('dist/cli', { recursive: true, force: true });
await bundle({
  entryPoints: { main: 'cli/main.ts', worker: 'cli/serve/worker.ts' },
  outdir: 'dist/cli',
  plugins: [leaveOtherPackagesOut],
});
