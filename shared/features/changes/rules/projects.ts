import type { ChangedProject } from '../../../model/api/changes';
import { compareText } from '../../../model/lists';
import type { Source } from '../../../model/settings/source';
import type { PinnedProject } from '../../../model/sources';

export type Change = Pick<ChangedProject, 'path' | 'name' | 'from' | 'to'> & Pick<PinnedProject, 'fetch'>;

/** By path, since one repository can be checked out twice. */
export function changesBetween(base: readonly PinnedProject[], head: readonly PinnedProject[]): Change[] {
  const [before, after] = [base, head].map((projects) => new Map(projects.map((each) => [each.path, each])));
  return [...new Map([...before!, ...after!]).values()]
    .map(({ path, name, fetch }) => {
      const [from = null, to = null] = [before!, after!].map((side) => side.get(path)?.revision);
      return { path, name, fetch, from, to };
    })
    .filter(({ from, to }) => !from || !to || !(from.startsWith(to) || to.startsWith(from)))
    .sort((left, right) => compareText(left.path, right.path));
}

/** Where the text first has a word as a whole. `android.media.cts` does not mention the project `cts`. */
function placeOf(word: string, text: string): number {
  for (let at = /\w/.test(word) ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + 1)) {
    const after = text.slice(at + word.length, at + word.length + 2);
    if (!/[\w.-]/.test(text[at - 1] ?? '') && !/^\.?[\w-]/.test(after)) return at;
  }
  return Infinity;
}

/** Those that the text mentions come first, in the order of the text. */
export function byMention(changes: readonly Change[], text: string): (Change & { mentioned: boolean })[] {
  return changes
    .map((change) => ({ change, at: Math.min(placeOf(change.path, text), placeOf(change.name, text)) }))
    .sort((left, right) => left.at - right.at || 0)
    .map(({ change, at }) => ({ ...change, mentioned: at < Infinity }));
}

/** A name is a part of an address, and comes from an upload. */
export function isPlainName(name: string): boolean {
  return /^(\w[\w.+-]*(\/\w[\w.+-]*)*)?$/.test(name);
}

/** Gerrit's own API lists no range of commits, but the Gitiles that comes with it does. */
export function gitilesOf({ type, url }: Extract<Source, { url: string }>): string {
  return type === 'gerrit' ? url.replace(/\/projects(?=\/|$)/, '/plugins/gitiles') : url;
}

function pagesOf(source: Source | undefined): { root: string; isGitHub: boolean } | undefined {
  if (!source || source.type === 'checkout') return undefined;
  if (source.type !== 'github') return { root: gitilesOf(source).replace('/a/plugins/', '/plugins/'), isGitHub: false };
  return {
    root: source.url.replace('//api.github.com', '//github.com').replace(/(\/api\/v3)?\/repos(?=\/|$)/, ''),
    isGitHub: true,
  };
}

/** On the project's own remote if that is a web address, and otherwise on the source host. */
export function logUrlOf({ name, fetch = '', from, to }: Change, source: Source | undefined): string | undefined {
  const remote = /^https?:\/\/[^?#@\s]+$/.test(fetch) && fetch.replace(/\/+$/, '');
  const pages = remote ? { root: remote, isGitHub: /^https?:\/\/github\./.test(remote) } : pagesOf(source);
  if (!pages || !to || !isPlainName(name)) return undefined;
  const repository = [pages.root, name.replace(/\.git$/, '')].filter(Boolean).join('/');
  if (pages.isGitHub) return from ? `${repository}/compare/${from}...${to}` : `${repository}/commits/${to}`;
  return `${repository}/+log/${from ? `${from}..${to}` : to}`;
}
