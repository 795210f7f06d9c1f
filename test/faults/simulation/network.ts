import { EventEmitter } from 'node:events';
import http from 'node:http';
import { syncBuiltinESMExports } from 'node:module';

/** Hands every HTTP request to `answer`, which gives its status, so that none opens a socket. */
export function answerRequests(answer) {
  http.request = (_url, { headers }, onResponse) => {
    const request = new EventEmitter();
    request.end = (body) =>
      answer({ headers, body }).then(
        (statusCode) => onResponse({ statusCode, destroy() {} }),
        (error) => request.emit('error', error),
      );
    return request;
  };
  syncBuiltinESMExports();
}
