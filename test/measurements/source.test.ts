import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import express from 'express';
import { readEnvironment, Settings } from '../../shared/model/settings';
import { serveHttp } from '../../testing/stand-ins/http-server';
import { startLab } from '../support/lab';
import { afterTests, scratchFolder } from '../support/scratch';
import { file, post } from './reports';

const TEXT = 'int main() { /* é */ }\n';
const BASE64 = Buffer.from(TEXT).toString('base64');

async function sourceOf(environment, record) {
  const lab = await startLab({ environment });
  const { path } = await post(lab, { files: [record] });
  const [entry] = await lab.list(`${path}/coverage`, { flat: true });
  return lab.get(`${path}/coverage/source`, { path: entry.path });
}

async function startHost(answer) {
  const requests = [];
  const host = await serveHttp(
    express().use((request, response) => {
      requests.push([request.url, request.headers.authorization]);
      answer(response);
    }),
  );
  afterTests(host.stop);
  return { url: host.url, requests };
}

it.each([
  ['gitiles', '', BASE64, '/platform/light/+/abcdef1/src/a%20%3F.c?format=TEXT'],
  ['gerrit', '/a/projects', BASE64, '/a/projects/platform%2Flight/commits/abcdef1/files/src%2Fa%20%3F.c/content'],
  ['github', '/repos', TEXT, '/repos/platform/light/contents/src/a%20%3F.c?ref=abcdef1'],
])('reads the measured revision from %s', async (type, base, body, address) => {
  const { url, requests } = await startHost((response) => response.send(body));
  const environment = { VTS_SOURCE: `${type}:${url}${base}/`, VTS_SOURCE_AUTHORIZATION: 'Bearer example' };
  expect(await sourceOf(environment, file('src/a ?.c', [1]))).toEqual({ text: TEXT, revision: 'abcdef1' });
  expect(requests).toEqual([[address, 'Bearer example']]);
});

it.each([
  ['a path that leaves its project', file('../other/a.c', [1])],
  ['a project that climbs', file('a.c', [1], { project: '../admin' })],
  ['a project with a query', file('a.c', [1], { project: 'light?x=' })],
  ['a revision that is a path', file('a.c', [1], { revision: '../../x' })],
  ["a project that is another of the host's routes", file('a.c', [1], { project: 'platform/light/issues' })],
])('asks the host nothing for %s', async (_, record) => {
  const { url, requests } = await startHost((response) => response.send(TEXT));
  expect(await sourceOf({ VTS_SOURCE: `github:${url}/repos` }, record)).toEqual({ unavailable: expect.any(String) });
  expect(requests).toEqual([]);
});

it.each([
  ['status 302', (response) => response.redirect('/elsewhere')],
  ['a page', (response) => response.send('<html>Sign in</html>')],
  ['limit of 16 MB', (response) => response.send('A'.repeat(17_000_000))],
])('names %s as the cause when a host gives no file', async (cause, answer) => {
  const { url, requests } = await startHost(answer);
  expect((await sourceOf({ VTS_SOURCE: `gitiles:${url}` }, file('a.c', [1]))).unavailable).toContain(cause);
  expect(requests).toHaveLength(1);
});

it('reads a checkout, and nothing hidden in it or outside it', async () => {
  const folder = scratchFolder();
  const checkout = join(folder, 'checkout');
  mkdirSync(checkout);
  for (const name of ['checkout/a.c', 'checkout/.env', 'outside.c']) writeFileSync(join(folder, name), TEXT);
  symlinkSync(join(folder, 'outside.c'), join(checkout, 'link.c'));
  const environment = { VTS_SOURCE: `checkout:${checkout}`, VTS_SOURCE_STRIP: '/ci/build/' };
  const read = (path) => sourceOf(environment, file(path, [1], { project: '', revision: '' }));
  expect(await read('/ci/build/a.c')).toEqual({ text: TEXT });
  for (const path of ['.env', '../outside.c', 'link.c', join(folder, 'outside.c'), 'missing.c']) {
    expect(await read(path)).toEqual({ unavailable: expect.any(String) });
  }
});

it('says so when no source is set, or the setting is wrong', async () => {
  expect((await sourceOf({}, file('a.c', [1]))).unavailable).toContain('No source is configured');
  expect(() => readEnvironment(Settings, { VTS_SOURCE: 'https://example.com' })).toThrow('expected gitiles:URL');
});
