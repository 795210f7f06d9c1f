// Kills the built server with SIGKILL at random moments under load, and then looks for every upload that it acknowledged.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { clientOf } from '../../testing/client';
import { tradefedXml } from '../support/tradefed';

const SENDERS = 3;
const MODULES = ['Audio', 'Camera'];
const LONGEST_LIFE_MS = 400;

const { values } = parseArgs({ options: { kills: { type: 'string', default: '200' } } });
const data = mkdtempSync(join(tmpdir(), 'vts-kills-'));
/** The ID of the upload of each build that was acknowledged. */
const acknowledged = new Map<number, string>();
let lastBuild = 0;

/** Now and then an upload is large, so that kills strike in the middle of one. */
const caseCountOf = (build: number) => (build % 20 === 0 ? 3000 : 10);

function resultOf(build: number) {
  const outcomeOf = (at) => (at === build % 10 ? ['fail', `Failed in build ${build}`] : 'pass');
  const cases = Object.fromEntries(Array.from({ length: caseCountOf(build) }, (_, at) => [`case${at}`, outcomeOf(at)]));
  const modules = MODULES.map((name) => ({ name, cases }));
  return tradefedXml({ build: String(build), start: Date.UTC(2026, 0, 1) + build * 60_000, modules });
}

async function start() {
  const command = ['dist/cli/main.js', 'serve', '--port', '0', '--data', data, '--alert-every', '0.1'];
  const child = spawn(process.execPath, command, { detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
  // The workers share the pipe, so this also waits for them.
  const closed = once(child, 'close');
  const [greeting] = await once(child.stderr, 'data');
  const url = /is at (\S+),/.exec(greeting)?.[1];
  if (!url) throw new Error(`The server did not start: ${greeting}`);
  child.stderr.pipe(process.stderr);
  async function kill({ withWorkers }) {
    process.kill(withWorkers ? -child.pid : child.pid, 'SIGKILL');
    await closed;
  }
  return { ...clientOf(url), kill };
}

async function sendOne(server) {
  const build = ++lastBuild;
  const id = await server.send(resultOf(build));
  acknowledged.set(build, id);
  return id;
}

/** Nothing is sent again, so no loss can hide behind a retry. */
async function sendUntilKilled(server) {
  try {
    for (;;) await sendOne(server).then(() => sleep(Math.random() * 40));
  } catch (error) {
    if (error.status) throw error;
  }
}

async function liveAndDie(withWorkers: boolean) {
  const server = await start();
  // Most lives last until ingest is under way. The others end while the workers start.
  const first = await sendOne(server);
  if (Math.random() < 0.8) await server.outcome(first);
  const senders = Array.from({ length: SENDERS }, () => sendUntilKilled(server));
  await sleep(Math.random() * LONGEST_LIFE_MS);
  await server.kill({ withWorkers });
  await Promise.all(senders);
}

/** Whether each module has the build once and whole. */
async function isWhole(server, build: number) {
  for (const module of MODULES) {
    const runs = await server.list(`/tests/${module}/runs`, { build });
    if (runs.length !== 1) return false;
    const cases = await server.list(`/tests/${module}/runs/${runs[0].id}/cases`);
    if (cases.length !== caseCountOf(build) || runs[0].failCount !== 1) return false;
  }
  return true;
}

async function audit(server) {
  const lost = [];
  for (const [build, id] of acknowledged) {
    const { status } = await server.outcome(id).catch(() => ({}));
    const raw = await server.request(`/uploads/${id}/raw`).then((response) => response.text());
    if (status !== 'ingested' || raw !== resultOf(build)) lost.push(build);
  }
  // Those that were recorded but never acknowledged go in too.
  for (const { id } of await server.list('/uploads', { status: 'queued' })) await server.outcome(id);
  const runs = (await Promise.all(MODULES.map((module) => server.list(`/tests/${module}/runs`)))).flat();
  const builds = new Set([...acknowledged.keys(), ...runs.map(({ build }) => Number(build))]);
  const damaged = [];
  for (const build of builds) if (!(await isWhole(server, build))) damaged.push(build);
  await server.runAlerts();
  const breakages = await server.list(`/tests/${MODULES[0]}/breakages`);
  const newest = Math.max(...builds);
  if (breakages.map((breakage) => breakage.case).join() !== `C#case${newest % 10}`) damaged.push(newest);
  return { lost, damaged };
}

const kills = Number(values.kills);
for (let kill = 0; kill < kills; kill++) await liveAndDie(kill % 2 === 0);
const server = await start();
const { lost, damaged } = await audit(server).finally(() => server.kill({ withWorkers: true }));
const totals = { kills, sent: lastBuild, acknowledged: acknowledged.size, lost: lost.length, damaged: damaged.length };
console.log(JSON.stringify(totals));
if (lost.length + damaged.length === 0) rmSync(data, { recursive: true });
else {
  console.error(`Lost builds: ${lost}. Damaged builds: ${damaged}. The data folder is ${data}.`);
  process.exitCode = 1;
}
