import { request as forward, type IncomingMessage, type ServerResponse } from 'node:http';
import { serveHttp } from './http-server';

/** Passes a request on to the server at `url`, and its answer back. */
export function passOn(url: string, request: IncomingMessage, response: ServerResponse) {
  const { method, url: path, headers } = request;
  const sent = forward(url, { method, path, headers }, (answer) =>
    answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
  );
  request.pipe(sent.on('error', () => response.destroy()));
}

/**
 * What stands before a Cloud Run service, at its strictest: it keeps every path that ends in `z`, refuses a POST of no
 * stated length, and turns away requests past `capacity` at once. A test may change `capacity` as it goes.
 */
export async function startRunFront(serviceUrl: string) {
  const load = { capacity: Infinity, inFlight: 0, turnedAway: 0 };
  const front = await serveHttp((request, response) => {
    const { method, url, headers } = request;
    if (url.split('?')[0].endsWith('z')) return void response.writeHead(404).end();
    const hasLength = 'content-length' in headers || 'transfer-encoding' in headers;
    if (method === 'POST' && !hasLength) return void response.writeHead(411).end();
    if (load.inFlight >= load.capacity) {
      load.turnedAway++;
      return void response.writeHead(429).end();
    }
    load.inFlight++;
    response.once('close', () => load.inFlight--);
    passOn(serviceUrl, request, response);
  });
  return { ...front, load };
}

/**
 * Identity-Aware Proxy, for one browser. While `session.headers` is set, requests are passed on with them. Otherwise a
 * script gets 401 if it says what it is, and all else is sent to sign in, which `session.signIn` may grant at once.
 */
export async function startIap(serviceUrl: string) {
  const session = { headers: undefined, signIn: () => undefined };
  const front = await serveHttp((request, response) => {
    if (request.headers['sec-fetch-dest'] === 'document') session.headers ??= session.signIn();
    if (session.headers)
      return passOn(
        serviceUrl,
        Object.assign(request, { headers: { ...request.headers, ...session.headers } }),
        response,
      );
    response.setHeader('x-goog-iap-generated-response', 'true');
    if (request.headers['x-requested-with'] === 'XMLHttpRequest') response.writeHead(401).end();
    else response.writeHead(302, { location: `${front.url}/sign-in-with-google` }).end();
  });
  return { ...front, session };
}
