// The dashboard's addresses, for the pages themselves and for every message that links to one.
const segment = encodeURIComponent;

/** Cloud Run keeps for itself some paths that end in `z`, as a module's name may. Every route also takes a final slash. */
export function notEndingInZ(path: string): string {
  return path.endsWith('z') ? `${path}/` : path;
}

/** Values that are undefined or empty are left out. */
export function withQuery(path: string, query: Record<string, string | undefined>): string {
  const search = new URLSearchParams(Object.entries(query).filter((entry): entry is [string, string] => !!entry[1]));
  return search.size > 0 ? `${path}?${search}` : path;
}

export const pagePaths = {
  home: () => '/',
  module: (module: string) => notEndingInZ(`/tests/${segment(module)}`),
  runs: (module: string) => `/tests/${segment(module)}/runs`,
  breakages: (module: string) => `/tests/${segment(module)}/breakages`,
  /** With a case's name, the page opens on that case. */
  run: (module: string, id: string, name?: string) =>
    withQuery(`/tests/${segment(module)}/runs/${segment(id)}`, { case: name }),
  case: (module: string, name: string) => `/tests/${segment(module)}/case?${new URLSearchParams({ name })}`,
  performance: (module: string) => `/tests/${segment(module)}/performance`,
  coverage: (module: string) => `/tests/${segment(module)}/coverage`,
  plans: () => '/plans',
  plan: (name: string) => withQuery('/plans', { plan: name }),
  planBuild: (plan: string, build: string) => withQuery('/plans/build', { plan, build }),
  planRun: (id: string) => `/plan-runs/${segment(id)}`,
  planHalCoverage: (id: string) => `/plan-runs/${segment(id)}/hal-coverage`,
  /** Takes the parameters of the API's comparison. */
  compare: (query: Record<string, string | undefined> = {}) => withQuery('/compare', query),
  uploads: () => '/uploads',
  upload: (id: string) => `/uploads/${segment(id)}`,
  triage: () => '/triage',
  cluster: (id: string) => `/triage/clusters/${segment(id)}`,
  flakyCases: () => '/triage/flaky',
  knownIssues: () => '/triage/known-issues',
  notifications: () => '/notifications',
  /** With a module, the page offers to mute it. */
  favorites: (mute?: string) => (mute === undefined ? '/favorites' : `/favorites?${new URLSearchParams({ mute })}`),
};
