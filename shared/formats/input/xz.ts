import xz from 'xz-decompress';
import { invalidFile } from '../refusal';
import type { Bytes, Meter, UnpackedBudget } from './bytes';

/** The decoder's codes for a dictionary past its limit, and for a check or filter that it lacks. */
const UNSUPPORTED = /error code [2346]$/;
/** The uploads that are in the middle of an xz stream. */
const decoding = new WeakSet<UnpackedBudget>();

export function isXz(head: Buffer): boolean {
  return head.toString('latin1', 0, 6) === '\xfd7zXZ\0';
}

export async function* unxz(bytes: Bytes, meter: Meter): Bytes {
  const { name, budget } = meter;
  // The library decodes one stream at a time, so the inner one would wait for the outer one for ever.
  if (decoding.has(budget)) throw invalidFile(name, 'Compressed data inside xz is not read. Compress it only once.');
  decoding.add(budget);
  const pieces = bytes[Symbol.asyncIterator]();
  let inputFault: { error: unknown } | undefined;
  const input = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        try {
          const next = await pieces.next();
          if (next.done) controller.close();
          else controller.enqueue(next.value);
        } catch (error) {
          inputFault = { error };
          throw error;
        }
      },
    },
    { highWaterMark: 0 },
  );
  const reader = new xz.XzReadableStream(input).getReader();
  const read = () =>
    reader.read().catch((error: unknown) => {
      if (inputFault) throw inputFault.error;
      const cause = UNSUPPORTED.test(String(error))
        ? 'The xz data uses a filter, check or dictionary size that is not read. Compress it with the defaults of xz.'
        : 'The xz data is truncated or damaged.';
      throw invalidFile(name, cause);
    });
  try {
    let unpacked = 0;
    for (let next = await read(); !next.done; next = await read()) {
      meter.advance((unpacked += next.value.length), next.value.length);
      yield Buffer.from(next.value.buffer, next.value.byteOffset, next.value.length);
    }
  } finally {
    await reader.cancel().catch(() => {});
    await pieces.return?.();
    decoding.delete(budget);
  }
}
