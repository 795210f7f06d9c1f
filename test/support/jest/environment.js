import { ModuleMocker } from 'jest-mock';

/** The worker's own globals, in place of a sandbox. `runtime.js` gives the reason. */
export default class {
  global = globalThis;
  moduleMocker = new ModuleMocker(globalThis);
  /** Jest replaces these for each file, and expects them to go with the sandbox. */
  #replaced = { console, exit: process.exit };

  getVmContext() {
    return null;
  }

  setup() {}

  teardown() {
    globalThis.console = this.#replaced.console;
    process.exit = this.#replaced.exit;
    // Where jest-circus keeps the file's listeners, and what it gave to `jest.setTimeout`.
    Reflect.deleteProperty(globalThis, Symbol.for('EVENT_HANDLERS'));
    Reflect.deleteProperty(globalThis, Symbol.for('TEST_TIMEOUT_SYMBOL'));
  }
}
