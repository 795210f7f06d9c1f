import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const PRELOAD = new URL('on-loopback.mjs', import.meta.url).href;

/** What the deployed image passes to Node. */
const DEPLOYED_ARGUMENTS = JSON.parse(
  /^CMD (.*)$/m.exec(readFileSync('terraform/function.Dockerfile', 'utf8'))[1],
).slice(1);

/** Runs a built function as its image does: from a copy of its folder, where no node_modules can be found. */
export async function startFunction(name: string, environment: object, nodeArguments = DEPLOYED_ARGUMENTS) {
  const folder = await mkdtemp(join(tmpdir(), `vts-${name}-`));
  await cp(`dist/functions/${name}`, folder, { recursive: true });
  const spawnedAt = performance.now();
  const child = spawn(process.execPath, ['--import', PRELOAD, ...nodeArguments], {
    cwd: folder,
    env: { PATH: process.env.PATH, NODE_ENV: 'production', FUNCTION_TARGET: name, ...environment },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const ended = once(child, 'close').finally(() => rm(folder, { recursive: true }));
  const nextMessage = () =>
    new Promise<number>((resolve, reject) => {
      child.once('message', resolve);
      ended.then(() => reject(new Error(`The ${name} function ended.\n${output}`)));
    });

  return {
    url: `http://127.0.0.1:${await nextMessage()}`,
    spawnedAt,
    output: () => output,
    /** In bytes, since it started. */
    peakMemory() {
      child.send('memory');
      return nextMessage();
    },
    async stop() {
      child.kill();
      await ended;
    },
  };
}
