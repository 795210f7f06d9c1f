// Names the source files of coverage reports whose paths are relative to roots of their own.
import { groupBy } from '../../../model/lists';
import { commonFolder } from '../../../model/paths';
import { cleanPath } from './coverage';

export interface RootedPath {
  path: string;
  /** The folders that the report lists, one of which holds the file. */
  roots: readonly string[];
}

/**
 * Gives a path for each, equal for those that are one file. A path stays as it is reported unless it stands for several
 * files: roots are the build machine's, and would cut a file's history whenever they change.
 */
export function resolvePaths(reported: readonly RootedPath[]): string[] {
  const fullPaths = new Map<RootedPath, string>();
  for (const namesakes of groupBy(reported, ({ path }) => path).values()) {
    // A report with several roots does not say which holds the file. The one that most namesakes list is the likeliest.
    const listings = groupBy(
      namesakes.flatMap(({ roots }) => roots),
      (root) => root,
    );
    const byListings = (left: string, right: string) => listings.get(right)!.length - listings.get(left)!.length;
    for (const each of namesakes) {
      const root = each.roots.toSorted(byListings)[0] ?? (listings.size === 1 ? [...listings.keys()][0] : undefined);
      fullPaths.set(each, cleanPath(root ? `${root}/${each.path}` : each.path) || '.');
    }
  }
  const files = [...groupBy(reported, (each) => fullPaths.get(each)!)].map(([full, spellings]) => {
    // Of the spellings of one file, the longest says most.
    const path = spellings.reduce((longest, { path }) => (path.length > longest.length ? path : longest), '');
    return { full, path };
  });
  const taken = new Set(files.map(({ path }) => path));
  const names = new Map<string, string>();
  for (const namesakes of groupBy(files, ({ path }) => path).values()) {
    const shared = commonFolder(namesakes.map(({ full, path }) => full.slice(0, -path.length)));
    for (const { full, path } of namesakes) {
      const short = namesakes.length === 1 ? path : full.slice(shared.length);
      const name = short !== path && taken.has(short) ? full : short;
      taken.add(name);
      names.set(full, name);
    }
  }
  return reported.map((each) => names.get(fullPaths.get(each)!)!);
}
