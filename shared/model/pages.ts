// The dashboard's addresses, for the pages themselves and for every message that links to one.

type Query = Record<string, string | undefined>;

/** Cloud Run keeps for itself some paths that end in `z`, as a module's name may. Every route also takes a final slash. */
export function notEndingInZ(path: string): string {
  return path.endsWith('z') ? `${path}/` : path;
}

/** Values that are undefined or empty are left out. */
export function withQuery(path: string, query: Query): string {
  const search = new URLSearchParams(Object.entries(query).filter((entry): entry is [string, string] => !!entry[1]));
  return search.size > 0 ? `${path}?${search}` : path;
}

/** One string for each `:name` of a pattern. */
type Segments<Pattern> = Pattern extends `${string}:${infer Rest}` ? [string, ...Segments<Rest>] : [];

/** A path in which each `:name` is one percent-encoded segment. */
export function fillPattern(pattern: string, valueOf: (name: string) => string): string {
  return notEndingInZ(pattern.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(valueOf(name))));
}

/** Every page, in the order of the menus. `base` is a project's path, such as `/p/NAME`, or empty. */
export function pagePathsBelow(base: string) {
  /** Gives a function from the pattern's segments, followed by the arguments of `queryOf`, to the page's address. */
  function page<Pattern extends string, Rest extends unknown[] = []>(
    pattern: Pattern,
    queryOf?: (...rest: Rest) => Query,
  ) {
    function pathOf(...values: [...Segments<Pattern>, ...Rest]): string {
      const path = fillPattern(pattern, () => values.shift() as string);
      return withQuery(base + path, queryOf?.(...(values as unknown as Rest)) ?? {});
    }
    return Object.assign(pathOf, { pattern });
  }

  return {
    builds: page('/builds', ({ product, brand }: { product?: string; brand?: string } = {}) => ({ product, brand })),
    build: page(
      '/builds/verdict',
      ({ product, brand, build }: Record<'product' | 'build', string> & { brand?: string }) => ({
        product,
        brand,
        build,
      }),
    ),
    home: page('/'),
    /** With a variant's key, the grid of that variant. */
    module: page('/tests/:module', (variant?: string) => ({ variant })),
    runs: page('/tests/:module/runs'),
    breakages: page('/tests/:module/breakages'),
    /** With a case's name, the page opens on that case. */
    run: page('/tests/:module/runs/:id', (name?: string) => ({ case: name })),
    evidence: page('/tests/:module/runs/:id/evidence', (name: string, view: Query = {}) => ({ name, ...view })),
    case: page('/tests/:module/case', (name: string) => ({ name })),
    performance: page('/tests/:module/performance'),
    coverage: page('/tests/:module/coverage'),
    plans: page('/plans', (plan?: string) => ({ plan })),
    planBuild: page('/plans/build', (plan: string, build: string, product?: string, brand?: string) => ({
      plan,
      build,
      product,
      brand,
    })),
    planRun: page('/plan-runs/:id'),
    planHalCoverage: page('/plan-runs/:id/hal-coverage'),
    triage: page('/triage'),
    cluster: page('/triage/clusters/:id'),
    flakyCases: page('/triage/flaky'),
    knownIssues: page('/triage/known-issues'),
    owners: page('/triage/owners'),
    /** With a serial, the page opens on that device. */
    devices: page('/devices', (serial?: string) => ({ q: serial })),
    /** Takes the parameters of the API's comparison. */
    compare: page('/compare', (query: Query = {}) => query),
    performanceModules: page('/performance'),
    coverageModules: page('/coverage'),
    /** Takes the parameters of the API's report. */
    report: page('/report', (query: Query = {}) => query),
    notifications: page('/notifications'),
    uploads: page('/uploads'),
    upload: page('/uploads/:id'),
    settings: page('/settings'),
    /** With a module, the page offers to mute it. */
    favorites: page('/favorites', (mute?: string) => ({ mute })),
    reportSettings: page('/settings/report'),
    access: page('/settings/access'),
    /** With a product, the page offers a rule for it. */
    requirements: page('/settings/requirements', (product?: string) => ({ for: product })),
    tokens: page('/settings/tokens'),
    buildSettings: page('/settings/builds'),
    tracker: page('/settings/tracker'),
    webhooks: page('/settings/webhooks'),
    deliveries: page('/settings/deliveries'),
    projectSettings: page('/settings/project'),
    projects: page('/settings/projects'),
  };
}

/** For the server and the CLI, which put a project's whole address in front. Pages use `dashboard/lib/paths.ts`. */
export const pagePaths = pagePathsBelow('');
