// The built product, as a user runs it.
import { createReadStream } from 'node:fs';
import { request, type Agent, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { callApi, type Connection } from '../../shared/model/api/client';
import { urlOf, type QueryOf } from '../../shared/model/api/endpoint';
import { getUpload, listUploads, postUpload } from '../../shared/model/api/uploads';
import type { Upload } from '../../shared/model/upload';
import { startListening } from './processes';
import { scratchFolder } from './scratch';

export const PROGRAM = join(import.meta.dirname, '../../dist/cli/main.js');

export type Server = Awaited<ReturnType<typeof startServer>>;

/** The alert timer is off, so that the job runs only where it is measured. */
export async function startServer(data = scratchFolder(), settings: Record<string, string> = {}, program = PROGRAM) {
  const command = [program, 'serve', '--port', '0', '--data', data, '--alert-every', '0'];
  // Its log goes to the terminal, which at the default level would get a line for each upload.
  return { ...(await startListening(command, { VTS_LOG_LEVEL: 'error', ...settings })), data };
}

/** Of its database. Pages that were freed are used again, and so do not count. */
export function usedBytes({ data }: Server): number {
  const sqlite = new Sqlite(join(data, 'vts.sqlite'), { readonly: true });
  const read = (name: string) => sqlite.pragma(name, { simple: true }) as number;
  const bytes = (read('page_count') - read('freelist_count')) * read('page_size');
  sqlite.close();
  return bytes;
}

/** Bytes, or a file to stream. */
export type Body = Buffer | { file: string };

/** `fetch` would take more of the machine than some of the servers that it is to measure. */
export async function post({ baseUrl, token }: Connection, path: string, body: Body, agent?: Agent): Promise<string> {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const sending = request(baseUrl + path, { method: 'POST', agent, headers }, resolve).on('error', reject);
    if (Buffer.isBuffer(body)) sending.end(body);
    else createReadStream(body.file, { highWaterMark: 2 ** 20 }).pipe(sending);
  });
  const answer = await text(response);
  if (response.statusCode! >= 300) throw new Error(`${path} answered ${response.statusCode}: ${answer}`);
  return answer;
}

/** Asks at a fiftieth of the time waited so far, which adds no more than that to it. */
async function until<Value>(check: () => Promise<Value | false>): Promise<Value> {
  for (const began = performance.now(); ; await sleep(3 + (performance.now() - began) / 50)) {
    const value = await check();
    if (value !== false) return value;
  }
}

export function ingested(server: Connection, id: string): Promise<Upload> {
  return until(async () => {
    const record = await callApi(server, getUpload, { params: { id } });
    if (record.error) throw new Error(record.error);
    return record.status === 'ingested' && record;
  });
}

/** Sends a file, and waits until it is ingested. */
export async function upload(server: Connection, body: Body, query: QueryOf<typeof postUpload> = {}): Promise<Upload> {
  const { id } = JSON.parse(await post(server, urlOf(postUpload, { query }), body)) as { id: string };
  return ingested(server, id);
}

/** Waits until every upload is ingested. */
export async function drained(server: Connection): Promise<void> {
  const first = async (status: Upload['status']) =>
    (await callApi(server, listUploads, { query: { status, limit: 1 } })).items[0];
  await until(async () => !(await first('queued')));
  const rejected = await first('rejected');
  if (rejected) throw new Error(rejected.error);
}
