import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

/** Those that hot loops use, and that no test replaces. */
const BUILT_INS =
  `Array ArrayBuffer BigInt Boolean Buffer DataView Float64Array Int32Array JSON Map Math Number Object Promise
  RegExp Set String Symbol Uint8Array Uint16Array Uint32Array`.split(/\s+/);

/**
 * Jest's sandbox answers each use of a global through a proxy, which makes code that computes several times as slow as it
 * is in the product. A constant of the same name is found first.
 */
export default class extends TestEnvironment {
  constructor(...settings) {
    super(...settings);
    runInContext(`const { ${BUILT_INS.join()} } = globalThis;`, this.context);
  }
}
