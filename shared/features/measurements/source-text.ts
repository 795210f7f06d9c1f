// Fetches the text of a covered file. The upload supplies only names below the configured source, and each is checked.
import { createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { textOf } from '../../formats/input/text';
import { NotPublic, readLimited, requestOutside } from '../../http/outside';
import type { SourceText } from '../../model/api/coverage';
import type { Source } from '../../model/settings/source';
import type { Services } from '../../storage/services';
import { cleanPath } from './rules/coverage';
import type { FileHeader } from './store/children';

const MAX_SOURCE_BYTES = 16_000_000;
const TIMEOUT_MS = 15_000;
const PROJECT = /^(\w[\w.-]*(\/\w[\w.-]*)*)?$/;
const COMMIT = /^[0-9a-f]{7,64}$/i;

/** Its message is fit for the viewer. */
class Unavailable extends Error {}

export async function readSourceText(services: Services, file: FileHeader): Promise<SourceText> {
  const { settings, log, project } = services;
  const source = settings.VTS_SOURCE;
  if (!source)
    return {
      unavailable: `No source is configured. An administrator can set ${project ? 'one under Settings' : 'VTS_SOURCE'}.`,
    };
  try {
    const located = locate(file, cleanPath(settings.VTS_SOURCE_STRIP ?? ''));
    if (source.type === 'checkout') return { text: textOf(await readCheckout(source.folder, located)) };
    const bytes = await readHost(services, source, located);
    return { text: textOf(bytes), revision: located.revision || undefined };
  } catch (err) {
    if (err instanceof Unavailable || err instanceof NotPublic) return { unavailable: err.message };
    log.warn({ err, path: file.path }, 'source not read');
    return { unavailable: "The source could not be read; the server's log has the cause." };
  }
}

/** Answers with the path within the project. */
function locate({ path, project, revision }: FileHeader, strip: string): FileHeader {
  const prefix = `${project || strip}/`;
  const isBelow = path.startsWith(prefix);
  if (!PROJECT.test(project) || (project && !isBelow))
    throw new Unavailable("The file's project is not a plain name, or its path leaves the project.");
  if (revision && !COMMIT.test(revision)) throw new Unavailable("The file's revision is not a commit ID.");
  const inner = isBelow ? path.slice(prefix.length) : path;
  checkVisible(inner.split('/'));
  return { path: inner, project, revision };
}

/** This refuses `..`, and also `.git` and `.env`, where a checkout keeps its secrets. */
function checkVisible(segments: readonly string[]): void {
  if (segments.some((segment) => segment.startsWith('.'))) {
    throw new Unavailable('The path is hidden, or leads out of the source.');
  }
}

function describeSought({ project, path }: Pick<FileHeader, 'project' | 'path'>): string {
  return project
    ? `It was sought at ${project}/${path} below VTS_SOURCE.`
    : `It was sought at ${path} below VTS_SOURCE. VTS_SOURCE_STRIP takes the build's folder off the front of a path.`;
}

async function readCheckout(folder: string, { project, path }: FileHeader): Promise<Buffer> {
  const root = await realpath(folder);
  const real = await realpath(join(root, project, path)).catch(() => undefined);
  if (real) checkVisible(relative(root, real).split(sep));
  if (!real?.startsWith(root) || !(await stat(real)).isFile())
    throw new Unavailable(`The checkout has no such file. ${describeSought({ project, path })}`);
  return readWhole(createReadStream(real));
}

async function readHost(
  services: Services,
  source: Extract<Source, { url: string }>,
  file: FileHeader,
): Promise<Buffer> {
  const authorization = services.settings.VTS_SOURCE_AUTHORIZATION;
  const isRaw = source.type === 'github';
  const response = await requestOutside(services, addressOf(source, file), {
    headers: {
      accept: isRaw ? 'application/vnd.github.raw+json' : 'text/plain',
      ...(authorization && { authorization }),
    },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.statusCode !== 200) {
    response.destroy();
    throw new Unavailable(`The source host answered with status ${response.statusCode}. ${describeSought(file)}`);
  }
  const body = await readWhole(response);
  if (isRaw) return body;
  if (/[^A-Za-z0-9+/=\s]/.test(body.toString('latin1')))
    throw new Unavailable('The source host answered with a page, and not a file.');
  return Buffer.from(body.toString('latin1'), 'base64');
}

function addressOf({ type, url }: Extract<Source, { url: string }>, { project, path, revision }: FileHeader): string {
  const segments = path.split('/').map(encodeURIComponent).join('/');
  const repository = project ? `${url}/${type === 'gerrit' ? encodeURIComponent(project) : project}` : url;
  if (type === 'gitiles') return `${repository}/+/${revision || 'HEAD'}/${segments}?format=TEXT`;
  if (type === 'gerrit') {
    return `${repository}/${revision ? `commits/${revision}` : 'branches/HEAD'}/files/${encodeURIComponent(path)}/content`;
  }
  // A longer project would name some other route of GitHub's API.
  if (!/^[^/]+\/[^/]+$/.test(/\/repos\/(.*)/.exec(repository)?.[1] ?? '')) {
    throw new Unavailable("VTS_SOURCE and the file's project do not add up to /repos/OWNER/REPOSITORY.");
  }
  return `${repository}/contents/${segments}${revision && `?ref=${revision}`}`;
}

async function readWhole(stream: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const bytes = await readLimited(stream, MAX_SOURCE_BYTES);
  if (!bytes) throw new Unavailable('The file is past the limit of 16 MB.');
  return bytes;
}
