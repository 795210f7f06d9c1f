// Virtual time and seeded chance for a whole process. Import it before the product, which then draws on both.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { Transform } from 'node:stream';
import zlib from 'node:zlib';
import FakeTimers from '@sinonjs/fake-timers';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
/** After the day's digest, so that the next one comes when a story is over. */
export const START = Date.UTC(2026, 0, 10, 8);
/** The embedded topic's poll would otherwise be most of the work of a virtual hour. */
const MIN_INTERVAL = MINUTE;

const realImmediate = setImmediate;
const workOutside = new Set<Promise<unknown>>();

/** Mulberry32. */
export function seedRandom(seed: number): void {
  let state = Math.imul(seed, 0x9e3779b1);
  Math.random = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export const happens = (chance: number) => Math.random() < chance;
export const below = (limit: number) => Math.floor(Math.random() * limit);
export const oneOf = <Item>(items: readonly Item[]) => items[below(items.length)];
/** Each order of magnitude up to `limit` is as likely as any other. */
export const upTo = (limit: number) => Math.floor(limit ** Math.random());
export const sleep = (ms: number) => new Promise((wake) => setTimeout(wake, ms));

// Neither the system's randomness nor the timing of the thread pool would be the same in a replay.
crypto.randomUUID = () => `${below(2 ** 32).toString(16)}-0-0-0-${below(2 ** 32).toString(16)}`;
crypto.randomInt = below;
zlib.brotliCompress = (raw, options, done) => done(null, zlib.brotliCompressSync(raw, options));
const FASTEST = { [zlib.constants.BROTLI_PARAM_QUALITY]: 0 };
const inOneStep = (convert) => () => {
  const pieces = [];
  return new Transform({
    transform: (piece, _, done) => done(null, void pieces.push(piece)),
    flush: (done) => done(null, convert(Buffer.concat(pieces))),
  });
};
Object.defineProperties(zlib, {
  createBrotliCompress: { value: inOneStep((raw) => zlib.brotliCompressSync(raw, { params: FASTEST })) },
  createBrotliDecompress: { value: inOneStep(zlib.brotliDecompressSync) },
});
syncBuiltinESMExports();

/** Time stands still until this real input or output has ended. */
export function outside<Answer>(work: Promise<Answer>): Promise<Answer> {
  const ended = work.catch(() => {}).then(() => workOutside.delete(ended));
  workOutside.add(ended);
  return work;
}

/** Runs `story` one timer at a time, with no real wait, so that the seed alone decides the order of events. */
export async function inVirtualTime<Answer>(seed: number, story: () => Promise<Answer>): Promise<Answer> {
  seedRandom(seed);
  const toFake = ['setTimeout', 'clearTimeout', 'setImmediate', 'setInterval', 'clearInterval', 'Date', 'performance'];
  const clock = FakeTimers.install({ now: START, toFake });
  const { setInterval } = globalThis;
  globalThis.setInterval = Object.assign((work, ms) => setInterval(work, Math.max(ms, MIN_INTERVAL)), setInterval);
  let isOver = false;
  const answer = story().finally(() => (isOver = true));
  answer.catch(() => {});
  try {
    for (;;) {
      await new Promise(realImmediate);
      if (workOutside.size > 0) await Promise.all(workOutside);
      else if (isOver) return await answer;
      else if (clock.countTimers() === 0) throw new Error('The story waits for something that will never happen.');
      else clock.next();
    }
  } finally {
    clock.uninstall();
  }
}
