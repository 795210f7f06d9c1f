// Asks the source host for the commits of a changed project. An upload supplies only a checked name and commit IDs.
import { z } from 'zod';
import { NotPublic, readLimited, requestOutside } from '../../http/outside';
import type { Commit, CommitList } from '../../model/api/changes';
import { shortened } from '../../model/notification';
import type { Services } from '../../storage/services';
import { gitilesOf, isPlainName, type Change } from './rules/projects';

const MAX_COMMITS = 100;
const MAX_ANSWER_BYTES = 16_000_000;
const MAX_SUBJECT_LENGTH = 300;
const TIMEOUT_MS = 15_000;

const Described = z.object({ message: z.string(), author: z.object({ name: z.string() }).nullish() });
const GitilesLog = z.object({ log: z.array(Described.extend({ commit: z.string() })), next: z.string().optional() });
const GitHubComparison = z.object({
  total_commits: z.number(),
  commits: z.array(z.object({ sha: z.string(), commit: Described })),
});

function commitOf(id: string, { message, author }: z.infer<typeof Described>): Commit {
  return { id, subject: shortened(message.split('\n', 1)[0]!, MAX_SUBJECT_LENGTH), author: author?.name ?? '' };
}

function fromGitiles(text: string): CommitList {
  const { log, next } = GitilesLog.parse(JSON.parse(text.replace(/^\)\]\}'/, '')));
  return { commits: log.map((each) => commitOf(each.commit, each)), hasMore: next !== undefined };
}

function fromGitHub(text: string): CommitList {
  const { commits, total_commits: total } = GitHubComparison.parse(JSON.parse(text));
  return {
    commits: commits.map(({ sha, commit }) => commitOf(sha, commit)).reverse(),
    hasMore: total > commits.length,
  };
}

const unavailable = (cause: string): CommitList => ({ commits: [], hasMore: false, unavailable: cause });

export async function readCommits(services: Services, { name, from, to }: Change): Promise<CommitList> {
  const { VTS_SOURCE: source, VTS_SOURCE_AUTHORIZATION: authorization } = services.settings;
  if (!source || source.type === 'checkout') return unavailable('No source host is set.');
  if (!from || !to) return unavailable(`The project was ${from ? 'removed' : 'added'}, so it has no range of commits.`);
  if (!isPlainName(name)) return unavailable("The project's name is not a plain one.");
  const isGitHub = source.type === 'github';
  const repository = [gitilesOf(source), name.replace(/\.git$/, '')].filter(Boolean).join('/');
  // A longer name would lead to some other route of GitHub's API.
  if (isGitHub && !/^[^/]+\/[^/]+$/.test(/\/repos\/(.*)/.exec(repository)?.[1] ?? ''))
    return unavailable("VTS_SOURCE and the project's name do not add up to /repos/OWNER/REPOSITORY.");
  const address = isGitHub
    ? `${repository}/compare/${from}...${to}?per_page=${MAX_COMMITS}`
    : `${repository}/+log/${from}..${to}?format=JSON&n=${MAX_COMMITS}`;
  try {
    const headers = { accept: 'application/json', ...(authorization && { authorization }) };
    const response = await requestOutside(services, address, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.statusCode !== 200) {
      response.destroy();
      return unavailable(`The source host answered with status ${response.statusCode}.`);
    }
    const body = await readLimited(response, MAX_ANSWER_BYTES);
    if (!body) return unavailable("The source host's answer is past the limit of 16 MB.");
    return (isGitHub ? fromGitHub : fromGitiles)(body.toString());
  } catch (err) {
    if (err instanceof NotPublic) return unavailable(err.message);
    services.log.warn({ err, name }, 'commits not read');
    return unavailable("The commits could not be read; the server's log has the cause.");
  }
}
