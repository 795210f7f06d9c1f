import { availableParallelism } from 'node:os';

// Jest's workers inherit this, so it holds before they load anything.
process.env.METADATA_SERVER_DETECTION = 'none';

export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  // Node loads the tests, with no sandbox and no transform of Jest's.
  runtime: '<rootDir>/test/support/jest/runtime.js',
  testEnvironment: '<rootDir>/test/support/jest/environment.js',
  transform: {},
  setupFiles: ['<rootDir>/testing/environment.ts'],
  testSequencer: '<rootDir>/test/support/jest/sequencer.js',
  // Much of a test's time is spent waiting, for a server or for a legacy database's next write.
  maxWorkers: availableParallelism() + 3,
  // Only there to end a test that hangs, even on a busy machine.
  testTimeout: 300_000,
  // With less, a busy machine would make Jest warn of a leak.
  workerGracefulExitTimeout: 10_000,
};
