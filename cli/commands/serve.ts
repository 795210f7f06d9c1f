import { once } from 'node:events';
import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { z } from 'zod';
import { readEnvironment, Settings } from '../../shared/model/settings';
import { dataOption, DEFAULT_PORT, examples, parsedBy } from '../options';
import type { ServerOptions } from '../serve/server';

const Port = z.coerce.number().int().min(0).max(65535);
/** Below this, a worker cannot load its own code. */
const Mebibytes = z.coerce.number().int().min(32);
const Seconds = z.coerce
  .number()
  .min(0)
  .max(24 * 3600);

export const serveCommand = new Command('serve')
  .description('run the whole dashboard on this machine, over SQLite')
  .addOption(new Option('--port <number>', 'the port').env('VTS_PORT').default(DEFAULT_PORT).argParser(parsedBy(Port)))
  .addOption(
    new Option('--host <address>', 'where to listen; beyond loopback, sign-in is required')
      .env('VTS_HOST')
      .default('127.0.0.1'),
  )
  .addOption(dataOption())
  .addOption(new Option('--tls-cert <file>', 'serve HTTPS with this PEM certificate chain').env('VTS_TLS_CERT'))
  .addOption(new Option('--tls-key <file>', "the certificate's PEM private key").env('VTS_TLS_KEY'))
  .addOption(
    new Option('--alert-every <seconds>', 'how often the alert job runs, besides after each upload; 0 turns both off')
      .env('VTS_ALERT_EVERY')
      .default(10)
      .argParser(parsedBy(Seconds)),
  )
  .addOption(
    new Option('--worker-memory <MiB>', "each worker's heap; by default half the machine's memory, up to 4096")
      .env('VTS_WORKER_MEMORY')
      .argParser(parsedBy(Mebibytes)),
  )
  .addHelpText('after', examples('serve', 'serve --host 0.0.0.0 --port 8443 --tls-cert lab.crt --tls-key lab.key'))
  .action(async (options: ServerOptions) => {
    const settings = readEnvironment(Settings, process.env);
    const stopSignal = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
    const { startServer } = await import('../serve/server');
    const server = await startServer(options, settings);
    console.error(`vts-dashboard is at ${server.url}, with its data in ${resolve(options.data)}`);
    for (const hint of server.hints) console.error(hint);
    await stopSignal;
    await server.stop();
  });
