import { MASK, privateValuesIn } from '../../model/masking';
import type { Attributes } from '../syntax/xml';

const PRIVATE_NAME = /imei|imsi|meid|iccid|subscriber|phone_?number/i;
const PRIVATE_NUMBER = /\d{7,20}/g;
/** A device has a few. The cap bounds the work on each failure. */
const MAX_VALUES = 32;

export function isPrivateName(name: string): boolean {
  // `runtimeInMs` and `timeId` hold the same letters.
  return PRIVATE_NAME.test(name.replace(/time/gi, ''));
}

function valuesOf(name: string, value: string): string[] {
  if (name === 'command_line_args') return privateValuesIn(value);
  return isPrivateName(name) ? (value.match(PRIVATE_NUMBER) ?? []).filter((number) => Number(number) > 0) : [];
}

/**
 * A device's IMEI and subscriber numbers, and the secrets on the command line. They are never stored, so masking on
 * reading could not know them where a failure quotes one without a label.
 */
export class PrivateValues {
  private readonly values = new Set<string>();

  collect(attributes: Attributes): void {
    for (const [name, text = ''] of Object.entries(attributes)) {
      for (const value of valuesOf(name, text)) if (this.values.size < MAX_VALUES) this.values.add(value);
    }
  }

  remove(text: string): string {
    for (const value of this.values) text = text.replaceAll(value, MASK);
    return text;
  }
}
