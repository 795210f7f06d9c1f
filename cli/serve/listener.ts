import { readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { createSecureContext } from 'node:tls';
import type { Express } from 'express';
import type { Logger } from 'pino';
import { messageOf, Problem } from '../../shared/model/errors';

export interface TlsFiles {
  tlsCert?: string;
  tlsKey?: string;
}

const HTTP_LIMITS = {
  // A name of 16 KiB, percent-encoded, fits in a URL.
  maxHeaderSize: 64 * 1024,
  headersTimeout: 60_000,
  // Longer than proxies keep an idle connection. A request that is sent just as this side closes is lost.
  keepAliveTimeout: 130_000,
  // A large file on a slow link may take any time, so long as it keeps coming.
  requestTimeout: 0,
};

/** An HTTP server, or with a certificate an HTTPS one, which reads the files again on SIGHUP. */
export function createListener({ tlsCert, tlsKey }: TlsFiles, app: Express, log: Logger): Server {
  if (!tlsCert && !tlsKey) return createServer(HTTP_LIMITS, app);
  if (!tlsCert || !tlsKey) throw new Problem(400, 'HTTPS needs both --tls-cert and --tls-key.');
  const server = createTlsServer({ ...HTTP_LIMITS, ...readCertificate(tlsCert, tlsKey) }, app);
  process.on('SIGHUP', () => {
    try {
      server.setSecureContext(readCertificate(tlsCert, tlsKey));
      log.info('certificate renewed');
    } catch (error) {
      log.error({ cause: messageOf(error) }, 'the old certificate stays in use');
    }
  });
  return server;
}

function readCertificate(certFile: string, keyFile: string): { cert: Buffer; key: Buffer } {
  try {
    const pair = { cert: readFileSync(certFile), key: readFileSync(keyFile) };
    createSecureContext(pair);
    return pair;
  } catch (error) {
    throw new Problem(400, `Cannot use the certificate ${certFile} with the key ${keyFile} (${messageOf(error)}).`);
  }
}
