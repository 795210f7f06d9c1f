import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { serveHttp } from './http-server';

export const HOST_CLIENT = '104000000000000000001';
export const IAP_AUDIENCE = '/projects/1/locations/us-central1/services/vts-query';
export const ID_AUDIENCE = 'https://vts.example.com';
/** The one in the sample reports. */
export const HOST_TOKEN = 'example-access-token';

export async function newKey(alg, kid) {
  const { privateKey, publicKey } = await generateKeyPair(alg);
  return { alg, kid, privateKey, jwk: { ...(await exportJWK(publicKey)), alg, kid, use: 'sig' } };
}

function sign({ alg, kid, privateKey }, claims) {
  const now = Math.floor(Date.now() / 1000);
  return new SignJWT({ iat: now, exp: now + 600, sub: '7', ...claims })
    .setProtectedHeader({ alg, kid })
    .sign(privateKey);
}

/** Google's key sets and tokeninfo, on loopback. Each status pushed on `outage` is the answer to one request. */
export async function startIdentity() {
  const keys = { '/iap': [await newKey('ES256', 'iap-1')], '/certs': [await newKey('RS256', 'id-1')] };
  const accessTokens = new Map();
  const requests = [];
  const outage = [];
  const server = await serveHttp((request, response) => {
    const answer = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    requests.push(request.url);
    const fault = outage.shift();
    if (fault === 'reset') return request.socket.destroy();
    if (fault) return answer(fault, {});
    if (keys[request.url]) return answer(200, { keys: keys[request.url].map(({ jwk }) => jwk) });
    const info = accessTokens.get(request.headers.authorization?.replace('Bearer ', ''));
    return info ? answer(200, info) : answer(400, { error: 'invalid_token' });
  });
  return {
    keys,
    requests,
    outage,
    accessTokens,
    stop: server.stop,
    environment: {
      VTS_TOKENINFO_URL: `${server.url}/tokeninfo`,
      VTS_ID_TOKEN_KEYS_URL: `${server.url}/certs`,
      VTS_IAP_KEYS_URL: `${server.url}/iap`,
      VTS_HOST_CLIENT_IDS: `1, ${HOST_CLIENT}`,
      VTS_ID_TOKEN_AUDIENCES: ID_AUDIENCE,
    },
    accessToken(client = HOST_CLIENT, seconds = 3599, token = `ya29.c.${crypto.randomUUID()}`) {
      accessTokens.set(token, { azp: client, aud: client, scope: 'openid', expires_in: String(seconds) });
      return token;
    },
    assertion: (claims, key = keys['/iap'][0]) =>
      sign(key, { iss: 'https://cloud.google.com/iap', aud: IAP_AUDIENCE, sub: 'accounts.google.com:7', ...claims }),
    idToken: (claims, key = keys['/certs'][0]) =>
      sign(key, { iss: 'https://accounts.google.com', aud: ID_AUDIENCE, email_verified: true, ...claims }),
  };
}
