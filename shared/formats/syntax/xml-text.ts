// The characters of XML. Test tools write some that it forbids, also as references, and these are spelled out.
import { InvalidUpload } from '../../model/errors';
import { quote } from '../../model/wording';
import { escapeByte } from '../input/text';

// eslint-disable-next-line no-control-regex
const FORBIDDEN = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
const CHARACTER_REFERENCE = /^&#(\d+|x[\da-f]+);$/i;
const PREDEFINED = new Map(Object.entries({ '&lt;': '<', '&gt;': '>', '&amp;': '&', '&quot;': '"', '&apos;': "'" }));

/** Matches at every "&", as far as a reference could reach. */
export const REFERENCE = /&[^\s;&<>"']*;?/g;

export function spellOutForbidden(text: string): string {
  return text.replace(FORBIDDEN, (character) => (character < ' ' ? escapeByte(character.charCodeAt(0)) : '\ufffd'));
}

/** Android writes an emoji as two references to surrogates, which join again. */
export function resolveReference(reference: string): string {
  const predefined = PREDEFINED.get(reference);
  if (predefined) return predefined;
  if (!CHARACTER_REFERENCE.test(reference)) {
    throw new InvalidUpload(
      `The XML has an undefined entity or a bare "&" at ${quote(reference)}. Declared entities are never expanded.`,
    );
  }
  const code = Number(`0${reference.slice(2, -1)}`);
  return code > 0x10ffff ? '\ufffd' : spellOutForbidden(String.fromCodePoint(code));
}

export function lineEndsIn(text: string, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
