import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { brotliDecompressSync, gzipSync } from 'node:zlib';
import { getUpload } from '../../shared/features/uploads';
import { putRawFile, rawFileOf } from '../../shared/features/uploads/raw-file';
import { MONTH, sessionXml } from '../../testing/inputs/month';
import { zipOf } from '../formats/files';
import { startLab } from '../support/lab';

const XML = Buffer.concat([
  ...sessionXml({ ...MONTH, modules: 5, cases: 20_000 }, { build: 0, product: 0, attempt: 1 }),
]);

let lab;
beforeAll(async () => (lab = await startLab()));

async function keptAndServed(file) {
  const { id, status } = await lab.upload(file);
  expect(status).toBe('ingested');
  const { object } = await getUpload(lab.services.entities, id);
  const served = Buffer.from(await (await lab.request(`/uploads/${id}/raw`)).arrayBuffer());
  expect(served.equals(file)).toBe(true);
  return buffer(lab.services.objects.read(object));
}

it('keeps text in little more than its gzip, and gives it back as it was sent', async () => {
  const kept = await keptAndServed(XML);
  expect(kept.length).toBeLessThan(1.5 * gzipSync(XML).length);
  expect(brotliDecompressSync(kept).equals(XML)).toBe(true);
});

it('keeps an archive as it is', async () => {
  const zip = await zipOf({ 'test_result.xml': XML });
  expect((await keptAndServed(zip)).equals(zip)).toBe(true);
});

it('reads ranges of an archive whose first piece was too short to tell it by', async () => {
  const { objects } = lab.services;
  const object = await putRawFile(objects, Readable.from([Buffer.from('PK'), Buffer.from('\x03\x04\0\0rest')]));
  expect(String(await buffer(rawFileOf(objects, { object, bytes: 10 }).read({ start: 5, end: 8 })))).toBe('\0re');
});

it('passes on the fault of a body that breaks off', async () => {
  const fault = new Error('cut off');
  async function* body() {
    yield XML;
    throw fault;
  }
  await expect(putRawFile({ put: (_, bytes) => buffer(bytes) }, body())).rejects.toBe(fault);
});
