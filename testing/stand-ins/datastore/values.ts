/** Datastore's order of keys and values, as strings that JavaScript compares the same way. */

const asBytes = (text: string) => Buffer.from(text).toString('latin1');

/** Each part ends in a mark below every byte, so a key's place begins with that of each of its ancestors. */
export function placeOfKey({ path }): string {
  const placeOfPart = (text: string) => `${asBytes(text).replaceAll('\0', '\0\x02')}\0\x01`;
  return path.map(({ kind, name }) => placeOfPart(kind) + placeOfPart(name)).join('');
}

export function groupOf({ path }): string {
  return placeOfKey({ path: path.slice(0, 1) });
}

/** Values of different types never match, and sort by their type. */
export function placeOfValue(value): string {
  switch (value.valueType) {
    case 'integerValue':
      return `1${(BigInt(value.integerValue) + 2n ** 63n).toString(16).padStart(16, '0')}`;
    case 'booleanValue':
      return `2${Number(value.booleanValue)}`;
    case 'stringValue':
      return `3${asBytes(value.stringValue)}`;
    case 'keyValue':
      return `4${placeOfKey(value.keyValue)}`;
    default:
      throw new Error(`The stand-in cannot index a ${value.valueType}.`);
  }
}

export function valuesOf(property) {
  return property.arrayValue?.values ?? [property];
}

/** What the indexes know of a property: nothing, if it is absent or excluded. */
export function indexedValuesOf({ key, properties }, name: string) {
  if (name === '__key__') return [{ valueType: 'keyValue', keyValue: key }];
  return Object.hasOwn(properties, name) ? valuesOf(properties[name]).filter((value) => !value.excludeFromIndexes) : [];
}
