// A data folder with a real lab's month in it. Filling one takes minutes, so it is kept between commands.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { runAlerts } from '../../shared/model/api/jobs';
import { counted } from '../../shared/model/wording';
import { FORMAT_VERSION } from '../../shared/platform/format-version';
import { DAY_MS } from '../../testing/inputs/cases';
import { MONTH, sessionsOf, sessionXml, type MonthShape, type Session } from '../../testing/inputs/month';
import { figure, type Report } from './report';
import { atEnd, scratchFolder, using } from './scratch';
import { post, startServer, upload, type Server } from './server';

const CACHE = join(homedir(), '.cache/vts-dashboard-bench/months');
const GENERATORS = ['month.ts', 'cases.ts'].map((name) => join(import.meta.dirname, '../../testing/inputs', name));
const WEEK_MS = 7 * DAY_MS;

/** The month that ended as this week began, so that its runs are recent and its folder lasts for some days. */
export function recentMonth(changes: Partial<MonthShape> = {}): MonthShape {
  return { ...MONTH, firstStart: Math.floor(Date.now() / WEEK_MS) * WEEK_MS - 31 * DAY_MS, ...changes };
}

export function monthOf(report: Report): MonthShape {
  return recentMonth(report.sized({ modules: 100, cases: 5200, builds: 5 }, {}));
}

export function describeMonth({ builds, products, retries, modules, cases, deqpCases }: MonthShape): string {
  return (
    `${builds} builds on ${counted(products, 'product')}, each run once and retried ${retries} times, of ${figure(modules)} ` +
    `modules on two ABIs (${figure(cases + deqpCases)} cases a file)`
  );
}

export function sessionBytes(shape: MonthShape, session: Session): Buffer {
  return Buffer.concat([...sessionXml(shape, session)]);
}

async function fill(server: Server, shape: MonthShape): Promise<void> {
  for (const session of sessionsOf(shape)) {
    await upload(server, sessionBytes(shape, session));
    const endsBuild = session.attempt === shape.retries && session.product === shape.products - 1;
    if (endsBuild) await post(server, runAlerts.path, Buffer.of());
  }
}

/**
 * A copy of the filled folder, to change at will. All is ingested, and the job has run after each build. The key has
 * the format's version, so empty the cache when what is stored changes within one version. `baseline` is
 * another program to fill it with.
 */
export async function monthFolder(shape: MonthShape, baseline?: string): Promise<string> {
  const hash = createHash('sha256').update(JSON.stringify([baseline ?? FORMAT_VERSION, Object.entries(shape).sort()]));
  for (const file of GENERATORS) hash.update(readFileSync(file));
  const kept = join(CACHE, hash.digest('hex').slice(0, 16));
  if (!existsSync(kept)) {
    mkdirSync(CACHE, { recursive: true });
    const filling = mkdtempSync(`${kept}-filling-`);
    atEnd(() => rmSync(filling, { recursive: true, force: true }));
    await using(startServer(filling, {}, baseline), (server) => fill(server, shape));
    // Another command may have filled it meanwhile.
    if (!existsSync(kept)) renameSync(filling, kept);
  }
  const copy = scratchFolder();
  cpSync(kept, copy, { recursive: true });
  return copy;
}
