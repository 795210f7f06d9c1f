import { createHash, randomUUID, type KeyObject } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { CRC32C } from '@google-cloud/storage';
import express, { type Request, type Response } from 'express';
import { Faults } from './grpc-server';
import { serveHttp } from './http-server';
import { hasValidSignature } from './signed-url';

const PAGE_ITEMS = 100;
const CHUNK_UNIT = 256 * 1024;

function demand(condition: unknown, status: number, message: string) {
  if (!condition) throw Object.assign(new Error(message), { status });
}

function describe(name: string, content: Buffer, contentEncoding?: string) {
  const crc32c = new CRC32C();
  crc32c.update(content);
  const md5Hash = createHash('md5').update(content).digest('base64');
  const timeCreated = new Date().toISOString();
  return { name, size: String(content.length), timeCreated, md5Hash, crc32c: String(crc32c), contentEncoding };
}

/** The second part of a multipart upload. The first is the metadata. */
function mediaIn(body: Buffer, contentType: string): Buffer {
  const boundary = `--${/boundary="?([^";]+)/.exec(contentType)[1]}`;
  const start = body.indexOf('\r\n\r\n', body.indexOf(boundary, boundary.length)) + 4;
  return body.subarray(start, body.lastIndexOf(`\r\n${boundary}--`));
}

/** One bucket behind the JSON API, and signed PUTs. Faults are planned by HTTP method; `cut` breaks a download. */
export async function startStorage(bucket: string, signingKey: KeyObject) {
  const objects = new Map<string, { content: Buffer; metadata: ReturnType<typeof describe> }>();
  const sessions = new Map<string, { name: string; generation: unknown; chunks: Buffer[] }>();
  const usage = { calls: 0, writes: 0, reads: 0, lists: 0 };
  const faults = new Faults<number | 'cut'>();

  function find(name: string) {
    demand(objects.has(name), 404, `No such object: ${bucket}/${name}`);
    return objects.get(name);
  }

  function checkGeneration(name: string, generation: unknown) {
    demand(generation !== '0' || !objects.has(name), 412, 'At least one of the preconditions did not hold.');
  }

  function store(name: string, generation: unknown, content: Buffer, response: Response, contentEncoding?: string) {
    checkGeneration(name, generation);
    usage.writes++;
    objects.set(name, { content, metadata: describe(name, content, contentEncoding) });
    demand(!response.locals.fault, response.locals.fault, 'A planned fault.');
    response.json(objects.get(name).metadata);
  }

  function beginUpload({ query, headers, body }: Request, response: Response) {
    const { name, ifGenerationMatch: generation, uploadType } = query as Record<string, string>;
    if (uploadType === 'multipart') return store(name, generation, mediaIn(body, headers['content-type']), response);
    checkGeneration(name, generation);
    const id = randomUUID();
    sessions.set(id, { name, generation, chunks: [] });
    response.location(`http://${headers.host}/upload/sessions/${id}`).end();
  }

  function continueUpload({ params, headers, body }: Request, response: Response) {
    const { name, generation, chunks } = sessions.get(params.id as string);
    const received = () => chunks.reduce((bytes, chunk) => bytes + chunk.length, 0);
    const [, start, total] = /^bytes (?:\*|(\d+)-(?:-?\d+|\*))\/(\d+|\*)$/.exec(headers['content-range']);
    demand(start === undefined || Number(start) === received(), 400, 'The chunk does not follow the last one.');
    chunks.push(body);
    if (Number(total) === received()) return store(name, generation, Buffer.concat(chunks), response);
    demand(body.length % CHUNK_UNIT === 0, 400, 'Every chunk but the last is a multiple of 256 KiB.');
    response.status(308).set(received() > 0 ? { range: `bytes=0-${received() - 1}` } : {});
    response.end();
  }

  function putSigned(request: Request, response: Response) {
    demand(hasValidSignature(request, signingKey), 403, 'SignatureDoesNotMatch');
    const { headers, body, params } = request;
    const maxBytes = Number(request.get('x-goog-content-length-range')?.split(',')[1] ?? Infinity);
    demand(body.length <= maxBytes, 400, 'EntityTooLarge');
    const name = (params.name as unknown as string[]).join('/');
    store(name, headers['x-goog-if-generation-match'], body, response, headers['content-encoding']);
  }

  function download(request: Request, response: Response) {
    const { content, metadata } = find(request.params.name as string);
    usage.reads++;
    if (request.query.alt !== 'media') return response.json(metadata);
    const ranges = request.range(content.length);
    demand(ranges !== -1, 416, 'The requested range cannot be satisfied.');
    const part = ranges ? content.subarray(ranges[0].start, ranges[0].end + 1) : content;
    response.writeHead(ranges ? 206 : 200, {
      'content-length': part.length,
      'x-goog-hash': `crc32c=${metadata.crc32c},md5=${metadata.md5Hash}`,
      'x-goog-stored-content-encoding': metadata.contentEncoding ?? 'identity',
      ...(metadata.contentEncoding && { 'content-encoding': metadata.contentEncoding }),
    });
    if (response.locals.fault === 'cut') response.write(part.subarray(0, part.length / 2), () => response.destroy());
    else response.end(part);
  }

  function list({ query: { prefix = '', pageToken = '' } }: Request, response: Response) {
    usage.lists++;
    const names = [...objects.keys()].filter((name) => name.startsWith(String(prefix)) && name > pageToken).sort();
    const items = names.slice(0, PAGE_ITEMS).map((name) => objects.get(name).metadata);
    response.json({ items, nextPageToken: names.length > PAGE_ITEMS ? items.at(-1).name : undefined });
  }

  // Given STORAGE_EMULATOR_HOST, this version of the client leaves the prefix out.
  const objectsPath = `{/storage/v1}/b/${bucket}/o`;
  const app = express()
    .use(async (request, response, next) => {
      usage.calls++;
      request.body = await buffer(request);
      const fault = faults.take(request.method);
      demand(!fault || fault.applied, fault?.status as number, 'A planned fault.');
      response.locals.fault = fault?.status;
      next();
    })
    .post(`/upload/storage/v1/b/${bucket}/o`, beginUpload)
    .put('/upload/sessions/:id', continueUpload)
    .put(`/${bucket}/*name`, putSigned)
    .get(objectsPath, list)
    .get(`${objectsPath}/:name`, download)
    .delete(`${objectsPath}/:name`, ({ params }, response) => {
      objects.delete(find(params.name).metadata.name);
      response.status(204).end();
    })
    .use(({ status = 500, message }, _request, response, _next) =>
      response.status(status).json({ error: { code: status, message } }),
    );
  return { ...(await serveHttp(app)), objects, usage, faults };
}
