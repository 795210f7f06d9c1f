import { passOn } from './front-end';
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
    if (request.headers.authorization !== `Bearer ${tokenFor(front.url)}`) return void response.writeHead(403).end();
    passOn(functionUrl, request, response);
  });
  return front;
}
