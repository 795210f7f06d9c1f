import { pipeline } from 'node:stream/promises';
import { route, type Route } from '../../http/route';
import { urlOf } from '../../model/api/endpoint';
import * as api from '../../model/api/evidence';
import { NotFound } from '../../model/errors';
import { maskPrivate } from '../../model/masking';
import type { EntityStore } from '../../storage/entity-store';
import { cursorOf, offsetOf } from '../../storage/paging';
import { RunCases } from '../cases';
import { requireRun, type RunRef } from '../runs';
import { crashesOf, readLines, readWholeLog } from './read';
import type { CaseEvidence } from './rules/case-evidence';
import { readBytes, readEvidence } from './store';

const NONE: CaseEvidence = { logs: [], crashes: [], files: [] };

async function evidenceOf(entities: EntityStore, { module, id }: RunRef, name: string) {
  const run = await requireRun(entities, module, id);
  return { run, ...((await readEvidence(entities, run)).get(name) ?? NONE) };
}

export const evidenceRoutes: Route[] = [
  route(api.getEvidence, async ({ params, query: { name, lines }, request }, { entities }) => {
    const { run, logs, files, serial, isCarried } = await evidenceOf(entities, params, name);
    if ((await new RunCases(entities, run.cases).positionOf(name)) === undefined) {
      throw new NotFound('case in this run named', name);
    }
    const crashes = await crashesOf(entities, run, name);
    const [first] = logs;
    // A long part is shown around its first crash, or else where it ends, as a failure does.
    const last = Math.min((crashes[0]?.line ?? Infinity) + Math.floor(lines / 2), first?.lineCount ?? 0);
    const firstLine = first?.isOwn ? Math.max(last - lines + 1, 1) : 1;
    const window = first && lines > 0 ? (await readLines(entities, first, firstLine, lines)).items : [];

    const urlFor = (file: string) =>
      request.baseUrl + urlOf(api.downloadEvidence, { params: { ...params }, query: { name, file } });
    const listed = logs.map(({ name, lineCount, isOwn, block }) => ({ name, lineCount, isOwn, url: urlFor(block) }));
    const describe = (file: CaseEvidence['files'][number]): api.Evidence['files'][number] =>
      'url' in file
        ? { name: file.name, url: maskPrivate(file.url), type: 'link' }
        : { name: file.name, url: urlFor(file.block), type: file.type.startsWith('image') ? 'image' : 'video' };
    return {
      log: window.map(({ text }) => `${text}\n`).join(''),
      firstLine,
      crashes,
      files: [...files.map(describe), ...listed.map(({ name, url }) => ({ name, url, type: 'text' as const }))],
      logs: listed,
      serial,
      isCarried,
    };
  }),

  route(api.listLogLines, async ({ params, query }, { entities }) => {
    const { name, log: place, from, limit, cursor, ...filter } = query;
    const log = (await evidenceOf(entities, params, name)).logs[place];
    if (!log) throw new NotFound('log of this case numbered', String(place));
    const { items, next } = await readLines(entities, log, offsetOf(cursor) || from, limit, filter);
    return { items, nextCursor: next === undefined ? undefined : cursorOf(String(next)) };
  }),

  route(api.downloadEvidence, async ({ params, query, response }, { entities }) => {
    const { logs, files } = await evidenceOf(entities, params, query.name);
    const file = [...logs, ...files].find((each) => 'block' in each && each.block === query.file);
    if (!file || !('block' in file)) throw new NotFound('file of this case', query.file);
    // Whatever a host has uploaded, no browser may take it for a page or a script of this origin.
    response
      .attachment(file.name.replace(/\.(gz|zip)$/, ''))
      .set('Content-Security-Policy', "sandbox; default-src 'none'");
    if ('type' in file) response.type(file.type).send((await readBytes(entities, [file.block]))[0]);
    else await pipeline(readWholeLog(entities, file), response.type('text/plain'));
    return undefined;
  }),
];
