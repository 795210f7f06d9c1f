import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

export async function serveHttp(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Lets requests end first: a client whose request is cut off would go on trying after its test. */
    async stop() {
      const sweeper = setInterval(() => server.closeIdleConnections(), 10);
      await once(server.close(), 'close');
      clearInterval(sweeper);
    },
  };
}
