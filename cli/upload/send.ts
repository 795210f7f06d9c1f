// One upload, from its paths on the disk to what is printed of it.
import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Connection } from '../../shared/model/api/client';
import { getUpload } from '../../shared/model/api/uploads';
import { messageOf, Problem } from '../../shared/model/errors';
import { pagePaths } from '../../shared/model/pages';
import type { Upload, UploadParameters } from '../../shared/model/upload';

import { uploadIdOf } from '../../shared/features/uploads';
import { counted } from '../../shared/model/wording';
import { callPatiently } from '../client/retry';
import { sendFile, waitForOutcome } from '../client/send';
import { printable, showStatus } from '../terminal';

export interface Sending {
  connection: Connection;
  parameters: UploadParameters;
  json?: boolean;
  /** In seconds, for each outcome. */
  timeout: number;
}

export interface Parcel {
  /** How the user is told of it. */
  label: string;
  paths: string[];
  /** Of the zip that the paths are packed in. By default, after their folder. */
  zipName?: string;
  /** The Tradefed result among the paths, whose logs are to follow it. */
  result?: string;
  /** The earlier attempts of a retry are sent too, and bring their own logs. */
  isInHistory?: boolean;
  /** Whether to ask first if the server has it already. */
  mayBeKnown?: boolean;
  /** It is fine if it proves to hold no results. */
  mayBeEmpty?: boolean;
}

export type Delivery = 'sent' | 'known' | 'empty' | 'rejected';

/** A fault of this parcel is printed, and sets the exit code. Any other is thrown, since it would only recur. */
export async function deliver(sending: Sending, parcel: Parcel): Promise<Delivery> {
  const { connection, json } = sending;
  const label = printable(parcel.label);
  let upload: Upload | undefined;
  try {
    const { id, isKnown } = await withFile(parcel, (path, fileName) => store(sending, parcel, path, fileName));
    showStatus(`${label}: stored, being read`);
    const outcome = await waitForOutcome(connection, id, sending.timeout);
    showStatus('');
    if (parcel.mayBeEmpty && outcome.error?.includes('holds no file of a known format')) return 'empty';
    upload = outcome;
    if (json) console.log(JSON.stringify(upload));
    if (upload.status === 'rejected') throw new Problem(400, upload.error!);
    if (!json) console.log(isKnown ? `${label}: already there` : describe(label, upload, connection));
    if (parcel.result && !(isKnown && upload.logs)) await (await import('./logs')).sendLogs(sending, upload, parcel);
    return isKnown ? 'known' : 'sent';
  } catch (error) {
    showStatus('');
    // Without a line, `gate -` would judge the other files as if they were all.
    if (json && !upload) console.log(JSON.stringify({ error: messageOf(error) }));
    const isUnreadable = error instanceof Error && 'path' in error && 'syscall' in error;
    if (!isUnreadable && !(error instanceof Problem && [400, 413].includes(error.status))) throw error;
    console.error(`${label}: rejected. ${printable(error.message)}`);
    process.exitCode = 1;
    return 'rejected';
  }
}

async function withFile<Result>(
  { label, paths, zipName, result }: Parcel,
  use: (path: string, fileName: string) => Promise<Result>,
): Promise<Result> {
  if (!zipName && paths.length === 1 && statSync(paths[0]!).isFile()) return use(paths[0]!, basename(paths[0]!));
  const { withZip, zipNameOf } = await import('../client/zip');
  showStatus(`${label}: packing`);
  return withZip(paths, { withoutLogs: result !== undefined }, (zip) => use(zip, zipName ?? zipNameOf(paths)));
}

async function store(sending: Sending, { label, mayBeKnown }: Parcel, path: string, fileName: string) {
  const known = mayBeKnown && (await findKnown(sending, path, fileName));
  // One that is still queued may have been set aside, and sending it again queues it anew.
  if (known && known.status !== 'queued') return { id: known.id, isKnown: true };
  const id = await sendFile(sending.connection, path, { ...sending.parameters, fileName }, (share) =>
    showStatus(`${label}: ${Math.floor(share * 100)}% sent`),
  );
  return { id, isKnown: false };
}

async function findKnown({ connection, parameters }: Sending, path: string, fileName: string) {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  const id = uploadIdOf(hash.digest('hex'), { kind: 'file', parameters, fileName });
  return callPatiently(connection, getUpload, { params: { id } }).catch((error: unknown) => {
    if (!(error instanceof Problem && error.status === 404)) throw error;
  });
}

function describe(label: string, upload: Upload, { baseUrl }: Connection): string {
  const { counts, coverage, runCount = 0, warnings = [] } = upload;
  const parts = [counted(runCount, 'run')];
  if (upload.projectCount) parts.push(`a manifest of ${counted(upload.projectCount, 'project')}`);
  if (counts?.results) {
    const [pass, fail, skip] = [counts.pass, counts.fail, counts.skip].map((count) => count.toLocaleString('en'));
    parts.push(`${counted(counts.results, 'result')} (${pass} pass, ${fail} fail, ${skip} skip)`);
  }
  if (coverage?.files)
    parts.push(`${coverage.covered.toLocaleString('en')} of ${counted(coverage.lines, 'line')} covered`);
  const notes = warnings.map((warning) => `  Warning: ${printable(warning)}`);
  const uncounted = upload.runTypes?.filter((type) => type !== 'postsubmit') ?? [];
  if (uncounted.length > 0) notes.unshift(`  Typed ${uncounted.join(' and ')}. Only postsubmit runs change counts.`);
  return [`${label}: ${parts.join(', ')}`, ...notes, `  ${baseUrl}${pageOf(upload)}`].join('\n');
}

function pageOf({ id, runs = [], plans = [] }: Upload): string {
  if (runs.length === 1) return pagePaths.run(runs[0]!.module, runs[0]!.id);
  return plans.length === 1 ? pagePaths.planRun(plans[0]!.id) : pagePaths.upload(id);
}
