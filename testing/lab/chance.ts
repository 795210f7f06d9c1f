import { hash } from 'node:crypto';

/** A number from 0 to 1 that depends only on the keys, so the lab is the same on every run and in any order. */
export function chance(...keys: unknown[]): number {
  return parseInt(digest(...keys).slice(0, 8), 16) / 2 ** 32;
}

/** Forty hex digits, like a commit ID. */
export function digest(...keys: unknown[]): string {
  return hash('sha1', keys.join('\n'));
}

/** `value`, give or take up to `share` of it, and mostly much less. */
export function around(value: number, share: number, ...keys: unknown[]): number {
  return Math.round(value * (1 + share * (chance(...keys, 1) + chance(...keys, 2) - 1)));
}
