import asyncHooks from 'node:async_hooks';
import { createRequire, register } from 'node:module';
import { pathToFileURL } from 'node:url';
import Runtime from 'jest-runtime';

const require = createRequire(import.meta.url);
/** Node's own, which reads the source maps of `import-hooks.js`. Jest puts another in its place for each file. */
const { prepareStackTrace } = Error;
let imports = 0;

process.setSourceMapsEnabled(true);
register('./import-hooks.js', import.meta.url);

/**
 * jest-circus makes an AsyncLocalStorage for each file and never disables it, and on Node 20 each one slows every later
 * promise. Without it, an uncaught error fails the file rather than the test.
 */
class NoStorage {
  run = (store, work) => work();
  getStore() {}
}

/**
 * Leaves the loading of modules to Node, so that a worker loads and optimises the product once. Jest would do it again for
 * each file, in a sandbox whose globals are slow. `jest.mock`, Jest's fake timers and `--coverage` need that sandbox.
 */
export default class extends Runtime {
  /** Loads jest-circus. It keeps a file's tests in its module, so each file needs a new copy. */
  requireInternalModule(path) {
    const { AsyncLocalStorage } = asyncHooks;
    // Node 24 refuses the change, and its storage costs nothing.
    Reflect.set(asyncHooks, 'AsyncLocalStorage', NoStorage);
    Reflect.deleteProperty(require.cache, path);
    const circus = require(path);
    Reflect.set(asyncHooks, 'AsyncLocalStorage', AsyncLocalStorage);
    return circus;
  }

  unstable_shouldLoadAsEsm() {
    return true;
  }

  unstable_importModule(path) {
    Error.prepareStackTrace = prepareStackTrace;
    globalThis.jest = this.requireModuleOrMock(path, '@jest/globals').jest;
    return import(`${pathToFileURL(path)}?copy=${imports++}`);
  }
}
