import protobuf from 'protobufjs/minimal.js';

/** Values by field number. A number is a varint, an object a message, and a list a repeated field. */
export interface Fields {
  [field: number]: Value | Value[] | undefined;
}
type Value = number | string | Uint8Array | Fields;

export function encodeMessage(fields: Fields): Buffer {
  const writer = protobuf.Writer.create();
  for (const [field, values] of Object.entries(fields) as [string, Fields[number]][]) {
    for (const value of Array.isArray(values) ? values : [values]) {
      if (value === undefined) continue;
      writer.uint32(Number(field) * 8 + (typeof value === 'number' ? 0 : 2));
      if (typeof value === 'number') writer.int64(value);
      else if (typeof value === 'string') writer.string(value);
      else writer.bytes(value instanceof Uint8Array ? value : encodeMessage(value));
    }
  }
  return Buffer.from(writer.finish());
}
