// The layout's rules about imports. docs/architecture.md gives their reasons.

/** Lowest first. A feature may use only those before it. */
const FEATURES = [
  'cases',
  'runs',
  'owners',
  'notifications',
  'issues',
  'measurements',
  'plans',
  'evidence',
  'breakages',
  'triage',
  'devices',
  'readiness',
  'history',
  'uploads',
  'changes',
  'compare',
  'search',
  'report',
  'upkeep',
  'projects',
  'access',
];

/** What each folder may import besides itself. Everything may import the model. */
const LAYERS = {
  'shared/model': [],
  'shared/formats': [],
  'shared/platform': [],
  'shared/storage': ['shared/platform'],
  'shared/http': ['shared/platform', 'shared/storage'],
  'shared/auth': ['shared/platform', 'shared/storage', 'shared/http'],
  'shared/features': ['shared'],
  functions: ['shared'],
  cli: ['shared', 'functions'],
  dashboard: [],
  testing: ['shared', 'functions', 'cli'],
  test: ['shared', 'functions', 'cli', 'dashboard', 'testing'],
  bench: ['shared', 'functions', 'cli', 'testing'],
};

const OURS = '^(shared|functions|cli|dashboard|testing|test|bench)/';
const FEATURE = '^shared/features/([^/]+)/';
const anyOf = (folders) => `^(${folders.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    ...Object.entries(LAYERS).map(([folder, allowed]) =>
      forbid('layers', { path: anyOf([folder]) }, { path: OURS, pathNot: anyOf([folder, 'shared/model', ...allowed]) }),
    ),
    forbid(
      'only-entry-points-pick-an-adapter',
      { path: '^(shared|functions)/', pathNot: ['^shared/platform/', '/entry\\.ts$'] },
      { path: '^shared/platform/(google|embedded)/' },
    ),
    ...FEATURES.map((name, at) =>
      forbid(
        'features-use-only-lower-ones',
        { path: `^shared/features/${name}/` },
        { path: FEATURE, pathNot: `^shared/features/(${FEATURES.slice(0, at + 1).join('|')})/` },
      ),
    ),
    forbid('every-feature-is-listed-here', { path: FEATURE, pathNot: `^shared/features/(${FEATURES.join('|')})/` }, {}),
    forbid(
      'features-meet-through-index',
      { path: FEATURE },
      { path: FEATURE, pathNot: ['^shared/features/$1/', `${FEATURE}(rules/)?index\\.ts$`] },
    ),
    forbid(
      'features-are-used-through-index',
      { path: '^(functions|cli)/' },
      { path: FEATURE, pathNot: `${FEATURE}index\\.ts$` },
    ),
    forbid(
      'rules-are-pure',
      { path: `${FEATURE}rules(/|\\.ts$)` },
      {
        pathNot: [
          '^(node:)?(crypto|path)$',
          '^shared/model/',
          `${FEATURE}rules(/|\\.ts$)`,
          'node_modules/(zod|simple-statistics|ignore|@date-fns)/',
        ],
      },
    ),
    forbid(
      'only-a-store-makes-a-kind',
      { path: '^(shared|functions|cli)/', pathNot: ['/store(/|\\.ts$)', '^shared/storage/'] },
      { path: '^shared/storage/kind\\.ts$' },
    ),
    forbid(
      'pages-share-through-components',
      { path: '^dashboard/pages/([^/]+)/' },
      { path: '^dashboard/pages/', pathNot: '^dashboard/pages/$1/' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^test/fixtures/' },
    // Imports of types count too.
    tsPreCompilationDeps: true,
    skipAnalysisNotInRules: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
