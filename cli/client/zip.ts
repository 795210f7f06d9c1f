import { createWriteStream, readdirSync, statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, relative, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import yauzl from 'yauzl';
import { ZipFile } from 'yazl';
import { Layout } from '../../shared/formats/layout';
import { Problem } from '../../shared/model/errors';

/** Fixed, with the order of the files, so that the same files make the same zip and so the same upload. */
const ENTRY = { mtime: new Date(2000, 0, 1), mode: 0o644, forceDosTimestamp: true, compressionLevel: 1 };
/** A larger one would hold up the results for the sake of a warning. */
const MAX_DAMAGED_LOG_BYTES = 32 * 2 ** 20;

export interface Packing {
  /** The folder that the names begin below. By default, the one that the paths lie in. */
  root?: string;
  /** An xTS installation's logs are sent apart. */
  withoutLogs?: boolean;
}

/** Zips files, and all the files below folders, into a file that lasts until `use` ends. */
export async function withZip<Result>(
  paths: readonly string[],
  packing: Packing,
  use: (zip: string) => Promise<Result>,
): Promise<Result> {
  const scratch = await mkdtemp(join(tmpdir(), 'vts-dashboard-'));
  try {
    await zipFiles(paths, packing, join(scratch, 'upload.zip'));
    return await use(join(scratch, 'upload.zip'));
  } finally {
    await rm(scratch, { recursive: true });
  }
}

async function zipFiles(paths: readonly string[], packing: Packing, target: string): Promise<void> {
  const files = paths.flatMap(filesAt).sort();
  if (files.length === 0) throw new Problem(400, `There are no files in ${paths.join(', ')}.`);
  const root = packing.root ?? commonFolder(paths.map((path) => resolve(path, '..')));
  const names = new Map(files.map((file) => [file, relative(root, file).replaceAll(sep, '/')]));
  const layout = new Layout([...names.values()]);
  const zip = new ZipFile();
  for (const [file, name] of names) {
    const role = layout.roleOf(name);
    // The test programs of an xTS installation take many gigabytes, and are no results.
    if (role === 'xts-test') continue;
    if (role !== 'xts-log' || !packing.withoutLogs || (await isDamagedZip(file))) zip.addFile(file, name, ENTRY);
  }
  zip.end();
  const output = createWriteStream(target);
  zip.on('error', (error: Error) => output.destroy(error));
  await pipeline(zip.outputStream, output);
}

/** Such a log goes with the results, so that their record says that it is lost. */
async function isDamagedZip(file: string): Promise<boolean> {
  if (!/\.zip$/i.test(file) || statSync(file).size > MAX_DAMAGED_LOG_BYTES) return false;
  return yauzl.openPromise(file, { lazyEntries: true }).then(
    (zip) => (zip.close(), false),
    () => true,
  );
}

export function zipNameOf(paths: readonly string[]): string {
  const absolute = paths.map((path) => resolve(path));
  return `${basename(commonFolder(absolute)) || 'results'}.zip`;
}

/** Links to folders are not followed: Tradefed's `results/latest` would add a run twice. */
export function filesAt(path: string): string[] {
  if (statSync(path).isFile()) return [resolve(path)];
  return readdirSync(path, { withFileTypes: true }).flatMap((entry) => {
    const below = join(path, entry.name);
    return entry.isDirectory() || statSync(below, { throwIfNoEntry: false })?.isFile() ? filesAt(below) : [];
  });
}

function commonFolder(paths: readonly string[]): string {
  const [first, ...others] = paths.map((path) => path.split(sep));
  const differsAt = first!.findIndex((part, at) => others.some((other) => other[at] !== part));
  return first!.slice(0, differsAt < 0 ? undefined : differsAt).join(sep) || sep;
}
