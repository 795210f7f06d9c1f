import { request as forward } from 'node:http';
import { serveHttp } from './http-server';

const tokenFor = (audience: string) =>
  [{ alg: 'none' }, { aud: audience, exp: 2 ** 32 }, {}]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');

/** Gives a function an ID token for the audience that it asks for, when `GCE_METADATA_HOST` points here. */
export async function startMetadataServer() {
  const server = await serveHttp((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://metadata');
    const isKnown = pathname === '/computeMetadata/v1/instance/service-accounts/default/identity';
    response.writeHead(isKnown ? 200 : 404, { 'metadata-flavor': 'Google' });
    response.end(isKnown ? tokenFor(searchParams.get('audience')) : undefined);
  });
  return { ...server, host: new URL(server.url).host };
}

/** Cloud Run's front of a private function: it passes on only requests with an ID token for its own address. */
export async function startIamFront(functionUrl: string) {
  const front = await serveHttp((request, response) => {
    const { method, url, headers } = request;
    if (headers.authorization !== `Bearer ${tokenFor(front.url)}`) return void response.writeHead(403).end();
    const sent = forward(functionUrl + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(sent.on('error', () => response.writeHead(503).end()));
  });
  return front;
}
