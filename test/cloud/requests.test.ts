import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { LIMITS } from '../../shared/model/limits';
import { deploy } from '../../testing/cloud/deployment';
import { startLab } from '../support/lab';
import { tradefedXml } from '../support/tradefed';

const REPORT = readFileSync('test/fixtures/vts-host/01-basic-run.b64');
const XML = Buffer.from(tradefedXml({ modules: [{ name: 'Module', cases: { 'a+b&c=é': 'pass' } }] }));
const MEGABYTE = Buffer.alloc(1_000_000, 'A');

let lab, embedded;
beforeAll(async () => {
  [lab, embedded] = await Promise.all([deploy(), startLab()]);
});
afterAll(() => lab.stop());

/** Sends no header about the body but these, and stops sending once there is an answer. */
async function post(url: string, path: string, headers: object, chunks: Buffer[]) {
  // A server that is told to close does so as it answers, and a write may then fail before the answer has been read.
  const sent = request(url, { method: 'POST', path, headers: { ...headers, connection: 'keep-alive' }, agent: false });
  const answered = once(sent, 'response');
  sent.on('error', () => {});
  for (const chunk of chunks) sent.write(chunk);
  sent.end();
  const [response] = await answered;
  const answer = { status: response.statusCode, body: await json(response) };
  sent.destroy();
  return answer;
}

const LAUNCHERS = {
  'as it is deployed': undefined,
  "by the framework's installed command": [resolve('node_modules/.bin/functions-framework')],
};

describe.each(Object.entries(LAUNCHERS))('the upload function, started %s', (_, nodeArguments) => {
  let upload;
  beforeAll(async () => {
    upload = await lab.start('upload', {}, nodeArguments);
  });

  it('holds nothing of what an anonymous caller sends, beyond the limit of a request', async () => {
    const hugeWhenInflated = Array(900).fill(gzipSync(MEGABYTE));
    const inflating = { 'content-type': 'text/plain', 'content-encoding': 'gzip' };
    const before = await upload.peakMemory();
    const answers = [
      await post(upload.url, '/api/v1/uploads', inflating, hugeWhenInflated),
      await post(upload.url, '/api/datastore', inflating, hugeWhenInflated),
      await post(upload.url, '/no/such/route', inflating, hugeWhenInflated),
      await post(upload.url, '/api/datastore', { 'content-type': 'text/plain' }, Array(400).fill(MEGABYTE)),
    ];
    expect(answers.map(({ status }) => status)).toEqual([401, expect.any(Number), 404, 413]);
    // What it has let go of is not collected at once.
    expect((await upload.peakMemory()) - before).toBeLessThan(3 * LIMITS.requestBytes);
  });

  const TYPES = ['application/json', 'application/x-www-form-urlencoded', 'text/plain; charset=utf-16', undefined];
  const typed = (type) => (type ? { 'content-type': type } : {});

  it.each([
    ...TYPES.map((type) => [`a file sent as ${type}`, '/api/v1/uploads', typed(type), XML, 202]),
    ...TYPES.map((type) => [`a report sent as ${type}`, '//api/datastore', typed(type), REPORT, 200]),
    [
      'a gzipped file',
      '/api/v1/uploads',
      { 'content-type': 'text/xml', 'content-encoding': 'gzip' },
      gzipSync(XML),
      202,
    ],
    ['an empty file', '/api/v1/uploads', typed('application/json'), Buffer.alloc(0), 400],
    ['a mistyped parameter', '/api/v1/uploads?modul=x', {}, XML, 400],
    ['broken JSON', '/api/v1/tokens', typed('application/json'), Buffer.from('name=x'), 400],
    ['a broken path', '/api/datastore/%E0', {}, REPORT, 400],
  ])('answers %s as the embedded server does', async (_, path, headers, body, status) => {
    const authorization = path.startsWith('/api/v1') ? { authorization: `Bearer ${lab.token}` } : {};
    const answer = await post(upload.url, path, { ...headers, ...authorization }, [body]);
    // An upload's ID is a digest of the bytes that were stored.
    expect(answer).toEqual(await post(embedded.url, path, headers, [body]));
    expect(answer.status).toBe(status);
  });

  it('says how to send a file that is too large for a request', async () => {
    const headers = { authorization: `Bearer ${lab.token}` };
    const stored = lab.cloud.storage.objects.size;
    expect(await post(upload.url, '/api/v1/uploads', headers, Array(33).fill(MEGABYTE))).toMatchObject({
      status: 413,
      body: { detail: expect.stringContaining('vts-dashboard upload') },
    });
    expect(lab.cloud.storage.objects.size).toBe(stored);
  });
});

describe.each(['upload', 'ingest', 'alert', 'query'])('the bundle of %s', (name) => {
  const folder = `dist/functions/${name}`;
  const codeOf = (file: string) => readFileSync(`${folder}/${file}`, 'utf8').replaceAll('\\\n', '');

  it('holds no SQLite', () => {
    const files = readdirSync(folder).filter((file) => file.endsWith('.mjs'));
    expect(files.filter((file) => /better_sqlite3\.node|node:sqlite/.test(codeOf(file)))).toEqual([]);
  });

  it("loads Datastore's client at the start, and the others only when it needs them", () => {
    const loaded = new Set(['functions-framework.mjs', 'index.mjs']);
    for (const file of loaded) {
      for (const [, chunk] of codeOf(file).matchAll(/(?:from|import)\s*"\.\/([^"]+)"/g)) loaded.add(chunk);
    }
    const code = [...loaded].map(codeOf).join();
    const clients = ['google.datastore.v1.Datastore', 'google.pubsub.v1.Publisher', '/upload/storage/v1/b'];
    expect(clients.filter((client) => code.includes(client))).toEqual([clients[0]]);
  });
});
