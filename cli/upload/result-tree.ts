// Finds the Tradefed results in a folder, however a lab has filed them.
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { HEAD_BYTES, peek, UnpackedBudget } from '../../shared/formats/input/bytes';
import { decodeHead } from '../../shared/formats/input/text';
import { ARCHIVE_NAME, type Packed, unpack } from '../../shared/formats/input/unpack';
import { isClutter, XTS_STAMP } from '../../shared/formats/layout';
import { rootElementOf } from '../../shared/formats/syntax/xml';

const REPORT = /(^|\/)test(_r|R)esult\.xml$/;

export interface FoundResult {
  /** A results folder, an archive of one, or a report by itself. */
  path: string;
  /** The file that has the report. */
  report: string;
  /** The folder that xTS keeps apart from the results, if there is one. */
  logs?: string;
  /** In milliseconds. For a report that does not say, the time of its file. */
  startedAt: number;
}

export interface ResultTree {
  /** Oldest first. */
  results: FoundResult[];
  /** Results folders without a report, as of a run that is under way or was killed. */
  unfinished: string[];
  /** Files that belong to none of these, and may be results of another format. */
  others: string[];
}

/** Links to folders are not followed: `results/latest` would add a result twice. */
export async function readTree(root: string): Promise<ResultTree> {
  const tree: ResultTree = { results: [], unfinished: [], others: [] };

  async function visit(folder: string): Promise<void> {
    const entries = unlessGone(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    const report = entries.find(({ name }) => REPORT.test(name));
    if (report) return add(folder, join(folder, report.name), true);
    if (isXtsFolder(folder, 'results')) return void tree.unfinished.push(folder);
    const isXtsHome = unlessGone(() => readdirSync(join(folder, 'results')))?.some((name) => XTS_STAMP.test(name));
    for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) {
        if (!isXtsHome || !/^(logs|testcases|tools|subplans|jdk|lib|lib64)$/.test(entry.name)) await visit(path);
      } else if (!isClutter(entry.name) && unlessGone(() => statSync(path))?.isFile()) {
        await add(path, path, ARCHIVE_NAME.test(path) && XTS_STAMP.test(entry.name));
      }
    }
  }

  /** What is named as a result counts as one even if it is damaged, so that it is rejected by itself. */
  async function add(path: string, report: string, isNamedAsResult: boolean): Promise<void> {
    const head = await readHead(report);
    if (!head) return;
    if (!head.isReport && !isNamedAsResult) return void tree.others.push(path);
    tree.results.push({ path, report, logs: logsOf(path), startedAt: head.startedAt });
  }

  await visit(root);
  const paths = new Set(tree.results.map(({ path }) => path));
  const unpackedOf = (path: string) => path.replace(ARCHIVE_NAME, '');
  const archived = new Set([...paths].map(unpackedOf));
  return {
    results: tree.results
      .filter(({ path }) => unpackedOf(path) === path || !paths.has(unpackedOf(path)))
      .sort((left, right) => left.startedAt - right.startedAt || (left.path < right.path ? -1 : 1)),
    unfinished: tree.unfinished.filter((folder) => !archived.has(folder)),
    others: tree.others,
  };
}

/** `path` is a results folder, or an archive of one. */
export function logsOf(path: string): string | undefined {
  const logs = join(path, '../../logs', basename(path).replace(ARCHIVE_NAME, ''));
  return XTS_STAMP.test(basename(path)) && unlessGone(() => statSync(logs))?.isDirectory() ? logs : undefined;
}

function isXtsFolder(path: string, parent: string): boolean {
  return XTS_STAMP.test(basename(path)) && basename(dirname(path)) === parent;
}

/** A lab's clean-up can remove a result at any moment. */
export function unlessGone<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

interface ReportHead {
  isReport: boolean;
  startedAt?: number;
  /** The starts of the earlier attempts, in milliseconds. */
  retryOf?: number[];
  isSharded?: boolean;
}

/** Undefined if the file is gone. */
export async function readHead(report: string): Promise<(ReportHead & { startedAt: number }) | undefined> {
  const stats = unlessGone(() => statSync(report));
  if (!stats) return undefined;
  const context = { path: report, size: stats.size };
  const head = (await heads.fetch(`${stats.size} ${stats.mtimeMs} ${report}`, { context }))!;
  return { ...head, startedAt: head.startedAt ?? stats.mtimeMs };
}

/** By a file's size, time and path, so that watching a tree does not list its archives again and again. */
const heads = new LRUCache<string, ReportHead, { path: string; size: number }>({
  max: 100_000,
  async fetchMethod(_key, _stale, { context: { path, size } }) {
    if (!ARCHIVE_NAME.test(path) && !/\.xml(\.[gx]z)?$/i.test(path)) return { isReport: false };
    const read = (range?: { start: number; end: number }) =>
      createReadStream(path, range && { start: range.start, end: range.end - 1 });
    // Whatever is wrong with the file is told when it is sent.
    const text = await headOf({ name: path, level: 0, open: read, source: { size, read } }).catch(() => '');
    const root = rootElementOf(text, true);
    const start = /<Result\b[^>]*?\sstart\s*=\s*["'](\d+)/.exec(text)?.[1];
    return {
      isReport: start !== undefined || (root === 'TestResult' && text.includes('testPlan')),
      startedAt: Number(start) || undefined,
      retryOf: [...text.matchAll(/(?:<Run start=|startTime)\D{1,9}(\d+)/g)].map(([, time]) => Number(time)),
      isSharded: /<Result\b[^>]*?\sdevices\s*=\s*["'][^"']*,/.test(text),
    };
  },
});

/** The beginning of the file or, if it is an archive, of the first report in it. */
function headOf(file: Packed): Promise<string> {
  return unpack(file, new UnpackedBudget(), async (content) => {
    if (content.kind === 'plain') return decodeHead(content.head);
    const report = content.kind === 'archive' && content.members.find(({ path }) => REPORT.test(path));
    if (!report) return '';
    const { head, close } = await peek(report.open(), HEAD_BYTES);
    await close();
    return decodeHead(head);
  });
}
