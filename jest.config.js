import { availableParallelism } from 'node:os';

// Jest's workers inherit this, so it also holds for code that runs outside a test's sandbox.
process.env.METADATA_SERVER_DETECTION = 'none';

export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      { jsc: { experimental: { keepImportAttributes: true }, target: 'es2023', parser: { syntax: 'typescript' } } },
    ],
  },
  testEnvironment: '<rootDir>/test/support/jest-environment.js',
  setupFiles: ['<rootDir>/testing/environment.ts'],
  testSequencer: '<rootDir>/test/support/jest-sequencer.js',
  // Much of a test's time is spent waiting, for a server or for a legacy database's next write.
  maxWorkers: availableParallelism() + 3,
  // Only there to end a test that hangs, even on a busy machine.
  testTimeout: 300_000,
};
