import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { until } from '../../testing/until';
import { startLab } from '../support/lab';
import { tradefedXml } from '../support/tradefed';

const XML = tradefedXml({ modules: [{ name: 'M', cases: { a: 'pass' } }] });

/** A request whose body has begun and does not end. */
function beginPost(url, firstBytes = '<') {
  const pending = request(url, { method: 'POST' }).on('error', () => {});
  pending.write(firstBytes);
  return pending;
}

function partialFiles({ services }) {
  const folder = join(services.folder, 'objects/.partial');
  return existsSync(folder) ? readdirSync(folder) : [];
}

it('answers a flood with 503 and Retry-After, and frees what abandoned requests held', async () => {
  const lab = await startLab({ environment: { VTS_MAX_REQUESTS: '3' } });
  const held = [1, 2, 3].map(() => beginPost(`${lab.url}/api/v1/uploads`));
  await until(() => partialFiles(lab).length === 3, 'three uploads to begin');
  const refused = await lab.request('/tests');
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '5']);

  for (const pending of held) pending.destroy();
  await until(() => partialFiles(lab).length === 0, 'the partial files to go');
  expect(await lab.upload(XML)).toMatchObject({ status: 'ingested' });
  expect(await lab.list('/uploads')).toHaveLength(1);
});

it('cuts off a client that trickles its body', async () => {
  const lab = await startLab({ environment: { VTS_CLIENT_TIMEOUT_SECONDS: '0.3' } });
  const pending = beginPost(`${lab.url}/api/v1/uploads`);
  const trickle = setInterval(() => pending.write(' '), 20);
  await new Promise((closed) => pending.on('close', closed));
  clearInterval(trickle);
  await until(() => partialFiles(lab).length === 0, 'the partial file to go');
  expect(await lab.list('/uploads')).toEqual([]);
});

it("holds a bounded amount of hosts' reports, and takes reports again afterwards", async () => {
  const lab = await startLab();
  const large = Buffer.alloc(30_000_000, 'A');
  const held = Array.from({ length: 9 }, () => beginPost(`${lab.url}/api/datastore`, large));
  const [refused] = await Promise.any(held.map((pending) => once(pending, 'response')));
  expect(refused.statusCode).toBe(503);

  for (const pending of held) pending.destroy();
  const statusOf = async () => (await fetch(`${lab.url}/api/datastore`, { method: 'POST', body: large })).status;
  await until(async () => (await statusOf()) !== 503, 'the held bodies to be freed');
  expect(await statusOf()).toBe(400);
});
