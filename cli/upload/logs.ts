// Sends what the failures need of xTS's folder of logs, once the results are in. Nothing here fails the command.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWorthSending, roleOf } from '../../shared/features/evidence';
import { XTS_STAMP } from '../../shared/formats/layout';
import type { Connection } from '../../shared/model/api/client';
import { getUpload } from '../../shared/model/api/uploads';
import { messageOf, Problem } from '../../shared/model/errors';
import { LIMITS } from '../../shared/model/limits';
import type { Upload } from '../../shared/model/upload';
import { counted } from '../../shared/model/wording';
import { callPatiently } from '../client/retry';
import { sendFile, waitForOutcome } from '../client/send';
import { filesAt, withZip } from '../client/zip';
import { printable, showStatus } from '../terminal';
import { logsOf, readHead, readTree } from './result-tree';

/** Small files that name their case come first, since they say the most for their size. */
const TURN_OF_ROLE = { excerpt: 1, harness: 1, logcat: 2, host: 3 };

interface Sending {
  connection: Connection;
  /** In seconds. */
  timeout: number;
}

/** `result` is a results folder, its report or its archive. */
export async function sendLogs(sending: Sending, results: Upload, { result = '', isInHistory = false }): Promise<void> {
  let folder = result;
  const say = (text: string) => console.error(`${printable(folder)}: ${text}`);
  try {
    // `results/latest` is a link.
    const given = realpathSync(result);
    const path = given.endsWith('.xml') ? dirname(given) : given;
    if (!XTS_STAMP.test(basename(path)) || !existsSync(join(path, '../../logs'))) return;
    const head = await readHead(statSync(path).isFile() ? path : join(path, 'test_result.xml'));
    const hasFailures = Boolean(results.counts?.fail || results.flakyCount);
    if (!hasFailures && !head?.isSharded) return;
    let upload = results;
    const own = logsOf(path);
    if (own) upload = await sendFolder(sending, upload, (folder = own), hasFailures, say);

    if (!hasFailures || isInHistory || !head?.retryOf?.length) return;
    for (const { startedAt, logs } of (await readTree(dirname(path))).results.reverse()) {
      if (!logs || logs === own || !head.retryOf.includes(startedAt) || upload.logs?.uncutCount === 0) continue;
      upload = await sendFolder(sending, upload, (folder = logs), true, say);
    }
  } catch (error) {
    showStatus('');
    say(`the logs were left out. ${printable(messageOf(error))}`);
  }
}

async function sendFolder(
  { connection, timeout }: Sending,
  results: Upload,
  folder: string,
  hasFailures: boolean,
  say: (text: string) => void,
): Promise<Upload> {
  const all = filesAt(folder);
  const turnOf = (path: string) => TURN_OF_ROLE[roleOf(path) ?? 'excerpt'];
  const needed = all.filter((path) => isWorthSending(path.replaceAll('\\', '/'), hasFailures));
  const sent: string[] = [];
  let room: number = LIMITS.logBytesSent;
  for (const path of needed.sort((left, right) => turnOf(left) - turnOf(right))) {
    const { size } = statSync(path);
    if (size > room) say(`${printable(basename(path))} was left out, since the logs are past the limit of 2,000 MiB.`);
    else {
      sent.push(path);
      room -= size;
    }
  }
  const others = all.length - needed.length;
  const rest = others > 0 ? `; ${others} left out, which no failure needs` : '';
  if (sent.length === 0) return (say(`no log sent${rest}.`), results);

  showStatus(`${printable(folder)}: packing`);
  const query = { logsOf: results.id, fileName: `logs-${basename(folder)}.zip` };
  const id = await withZip(sent, { root: join(folder, '../..') }, (zip) =>
    sendFile(connection, zip, query, (share) => showStatus(`${printable(folder)}: ${Math.floor(share * 100)}% sent`)),
  );
  // The server deletes the logs' upload once it has cut them.
  const failed = await waitForOutcome(connection, id, timeout).catch((error: unknown) => {
    if (!(error instanceof Problem && error.status === 404)) throw error;
  });
  if (failed) throw new Error(failed.error);
  const upload = await callPatiently(connection, getUpload, { params: { id: results.id } });
  showStatus('');
  say(`${counted(sent.length, 'file')} sent${rest}.`);
  for (const warning of upload.warnings ?? []) {
    if (!results.warnings?.includes(warning)) console.error(`  Warning: ${printable(warning)}`);
  }
  return upload;
}
