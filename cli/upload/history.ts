// Sends a tree of Tradefed results as one upload each, and follows it as it grows.
import { createReadStream, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../../shared/model/errors';
import { counted } from '../../shared/model/wording';
import { filesAt } from '../client/zip';
import { printable } from '../terminal';
import { type FoundResult, readTree, type ResultTree, unlessGone } from './result-tree';
import { deliver, type Delivery, type Parcel, type Sending } from './send';

/** Past the closing tag, a report has at most a line end and a few log lines. */
const TAIL_BYTES = 4096;

export async function sendHistory(sending: Sending, root: string, tree: ResultTree): Promise<void> {
  const deliveries = await sendEach(sending, tree.results);
  if (tree.others.length > 0) {
    const parcel = {
      label: `The other files in ${root}`,
      paths: tree.others,
      zipName: `${basename(resolve(root))}.zip`,
    };
    deliveries.push(await deliver(sending, { ...parcel, mayBeKnown: true, mayBeEmpty: true }));
  }
  for (const folder of tree.unfinished) console.error(`${printable(folder)}: skipped. It has no test_result.xml.`);
  summarize(deliveries);
}

/** Never returns. A result is sent once it has looked the same at two rounds, and again if its report changes. */
export async function watchHistory(sending: Sending, roots: string[], intervalSeconds: number): Promise<never> {
  /** By path: the state of the report when it was sent, and of all files at the last round. */
  const sent = new Map<string, string>();
  let seen = new Map<string, string>();
  console.error(`Watching ${printable(roots.join(', '))} for finished results. Stop with Ctrl-C.`);
  for (; ; await sleep(intervalSeconds * 1000)) {
    const results = (await Promise.all(roots.map(readTree))).flatMap((tree) => tree.results);
    const waiting = results.filter(({ path, report }) => sent.get(path) !== stateOf([report]));
    const before = seen;
    seen = new Map(waiting.map((result) => [result.path, stateOf(pathsOf(result))]));
    const ready: FoundResult[] = [];
    for (const result of waiting.sort((left, right) => left.startedAt - right.startedAt)) {
      if (seen.get(result.path) === before.get(result.path) && (await isFinished(result))) ready.push(result);
    }
    if (ready.length === 0) continue;
    const states = new Map(ready.map(({ path, report }) => [path, stateOf([report])]));
    try {
      summarize(await sendEach(sending, ready, ({ path }) => sent.set(path, states.get(path)!)));
    } catch (error) {
      // A server that is down for a while must not end the watch. What is left is sent at a later round.
      if (!(error instanceof Problem && (error.status >= 500 || error.status === 429))) throw error;
      console.error(printable(error.message));
    }
  }
}

async function sendEach(sending: Sending, results: FoundResult[], onDone?: (result: FoundResult) => void) {
  const deliveries: Delivery[] = [];
  for (const [at, result] of results.entries()) {
    deliveries.push(await deliver(sending, parcelOf(result, `[${at + 1}/${results.length}] ${result.path}`)));
    onDone?.(result);
  }
  return deliveries;
}

function pathsOf({ path, logs }: FoundResult): string[] {
  return logs ? [path, logs] : [path];
}

function parcelOf({ path }: FoundResult, label: string): Parcel {
  return { label, paths: [path], result: path, isInHistory: true, mayBeKnown: true };
}

function statsOf(paths: string[]) {
  return unlessGone(() => paths.flatMap(filesAt).map((file) => statSync(file))) ?? [];
}

function stateOf(paths: string[]): string {
  return JSON.stringify(statsOf(paths).map(({ size, mtimeMs }) => [size, mtimeMs]));
}

/** Tradefed can pause while it writes a report. A zip that is still being copied is rejected, and sent again later. */
async function isFinished({ report }: FoundResult): Promise<boolean> {
  if (!report.endsWith('.xml')) return true;
  const start = Math.max((statsOf([report])[0]?.size ?? 0) - TAIL_BYTES, 0);
  const tail = await text(createReadStream(report, { start })).catch(() => '');
  return /<\/(Test)?Result>/.test(tail.replaceAll('\0', ''));
}

/** On standard error, so that `--json` prints only records. */
function summarize(deliveries: Delivery[]): void {
  const count = (wanted: Delivery) => deliveries.filter((each) => each === wanted).length;
  const [sent, known, rejected] = [count('sent'), count('known'), count('rejected')];
  console.error(
    `${counted(sent + known + rejected, 'result')}: ${sent} sent, ${known} already there, ${rejected} rejected.`,
  );
}
