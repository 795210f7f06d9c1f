import { demand } from '../grpc-server';
import { valuesOf } from './values';

export const MAX_REQUEST_BYTES = 10 * 1024 * 1024;
export const MAX_LOOKUP_KEYS = 1000;
const MAX_ENTITY_BYTES = 1_048_572;
const MAX_INDEXED_BYTES = 1500;
const MAX_UNINDEXED_BYTES = 1_000_000;
const MAX_INDEXED_VALUES = 20_000;
const MAX_KEY_BYTES = 6 * 1024;
const MAX_KEY_ELEMENTS = 100;

/** A transaction expires once it has made no call for this long, or is this old. */
export const TRANSACTION_MS = { idle: 60_000, total: 270_000 };

export const LEGACY = { entitiesInCommit: 500, groupsInTransaction: 25, msBetweenGroupWrites: 1000 };

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
const sizeOfString = (text: string) => Buffer.byteLength(text) + 1;

function sizeOfKey({ path }): number {
  return 16 + sum(path.map(({ kind, name }) => sizeOfString(kind) + sizeOfString(name)));
}

function sizeOfValue({ stringValue, blobValue, valueType }): number {
  if (valueType === 'stringValue') return sizeOfString(stringValue);
  return blobValue?.length ?? (valueType === 'booleanValue' ? 1 : 8);
}

/** As Google counts it for the limit and for the bill. */
export function sizeOfEntity({ key, properties }): number {
  const sizeOfProperty = ([name, property]) => sizeOfString(name) + sum(valuesOf(property).map(sizeOfValue));
  return 32 + sizeOfKey(key) + sum(Object.entries(properties).map(sizeOfProperty));
}

function checkName(name: string | undefined, what: string) {
  demand(name, `The ${what} is empty.`);
  demand(Buffer.byteLength(name) <= MAX_INDEXED_BYTES, `The ${what} is longer than ${MAX_INDEXED_BYTES} bytes.`);
  demand(!/^__.*__$/s.test(name), `The ${what} "${name}" is reserved.`);
}

export function checkKey(key) {
  demand(key.path.length > 0 && key.path.length <= MAX_KEY_ELEMENTS, 'A key path has 1 to 100 elements.');
  for (const { kind, name } of key.path) {
    checkName(kind, 'kind');
    checkName(name, 'key path element name');
  }
  demand(sizeOfKey(key) <= MAX_KEY_BYTES, 'The key is too large.');
}

function checkValue(name: string, value) {
  demand(value.valueType && !value.arrayValue, `The property "${name}" has no value, or nested arrays.`);
  const limit = value.excludeFromIndexes ? MAX_UNINDEXED_BYTES : MAX_INDEXED_BYTES;
  const bytes = Buffer.byteLength(value.stringValue ?? value.blobValue ?? '');
  demand(bytes <= limit, `The value of property "${name}" is longer than ${limit} bytes.`);
}

export function checkEntity(entity) {
  let indexedValues = 0;
  for (const [name, property] of Object.entries<{ arrayValue; excludeFromIndexes }>(entity.properties)) {
    checkName(name, 'property name');
    demand(!(property.arrayValue && property.excludeFromIndexes), 'An array itself cannot be excluded from indexes.');
    for (const value of valuesOf(property)) {
      checkValue(name, value);
      if (!value.excludeFromIndexes) indexedValues++;
    }
  }
  demand(indexedValues <= MAX_INDEXED_VALUES, 'Too many indexed properties.');
  demand(sizeOfEntity(entity) <= MAX_ENTITY_BYTES, 'The entity is too big.');
}
