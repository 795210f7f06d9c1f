import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import { issueToken } from '../../shared/auth/api-tokens';
import { hostReportBody } from '../../testing/inputs';

export const bearer = (token) => ({ authorization: `Bearer ${token}` });

export const tokenFor = (lab, role, more = {}) => issueToken(lab.services, { name: role, role, ...more }, 'test');

/** Unlike fetch, it sends whatever Host, Origin and Sec-Fetch headers it is given. */
export function send({ url }, method, path, { headers, body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const request = url.startsWith('https') ? httpsRequest : httpRequest;
    request(url + path, { method, headers, ...options }, async (response) => {
      const answer = await text(response);
      const json = answer && /json/.test(response.headers['content-type']) ? JSON.parse(answer) : undefined;
      resolve({ status: response.statusCode, headers: response.headers, json });
    })
      .on('error', reject)
      .end(typeof body === 'object' ? JSON.stringify(body) : body);
  });
}

export const listTests = (lab, headers) => send(lab, 'GET', '/api/v1/tests', { headers });

export const callerOf = async (lab, headers) => (await send(lab, 'GET', '/api/v1/session', { headers })).json.caller;

export const postReport = (lab, token, seed = 1) =>
  send(lab, 'POST', '/api/datastore', { body: hostReportBody({ cases: 3, module: 'VtsLight', token, seed }) });

export async function signIn(lab, token, headers = {}, options = {}) {
  const answer = await send(lab, 'POST', '/api/v1/session', { headers, body: { token }, ...options });
  const setCookie = answer.headers['set-cookie']?.[0];
  return { ...answer, setCookie, cookie: setCookie?.split(';')[0] };
}
