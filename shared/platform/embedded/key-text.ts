// Keys as text whose byte order is that of their paths. Each part ends in \x01, and \x02 escapes what is not above it.
/* eslint-disable no-control-regex */
import type { Key } from '../entities';

/** Sorts after every key, since each starts with a kind. */
export const LAST_KEY_TEXT = '\x7f';
const LOW = /[\x00-\x02]/;

export function textOfKey(key: Key): string {
  let text = '';
  for (const part of key) text += `${LOW.test(part) ? escaped(part) : part}\x01`;
  return text;
}

function escaped(part: string): string {
  return part.replace(new RegExp(LOW, 'g'), (low) => `\x02${low.charCodeAt(0)}`);
}

export function keyOfText(text: string): Key {
  const parts = text.slice(0, -1).split('\x01');
  if (!text.includes('\x02')) return parts;
  return parts.map((part) => part.replace(/\x02(\d)/g, (_, code: string) => String.fromCharCode(Number(code))));
}
