import { resolvePaths } from '../../shared/features/measurements/rules/source-roots';

/** Each is a path and its roots, between spaces. */
it.each([
  ['keeps paths that are unambiguous', ['a.py /w/api', 'b.py /w/cli'], ['a.py', 'b.py']],
  ['adds as much of the root as tells files apart', ['u.py /ci/7/api', 'u.py /ci/7/cli'], ['api/u.py', 'cli/u.py']],
  ['does so for Windows', ['u.py C:\\w\\api', 'u.py C:\\w\\cli\\'], ['api/u.py', 'cli/u.py']],
  ['joins two spellings of a file', ['u.py /w/api', 'api/u.py /w'], ['api/u.py', 'api/u.py']],
  ['joins an absolute path', ['u.py /w/api', 'w/api/u.py'], ['w/api/u.py', 'w/api/u.py']],
  ['joins a report without roots', ['u.py /w/api', 'u.py'], ['u.py', 'u.py']],
  ['takes a root that two reports share', ['u.py /w/api /w/lib', 'u.py /w/cli /w/lib'], ['u.py', 'u.py']],
  ["takes no other file's name", ['u.py /w/a', 'u.py /w/b', 'a/u.py /x'], ['w/a/u.py', 'b/u.py', 'a/u.py']],
])('%s', (_, reported, paths) => {
  const rooted = reported.map((each) => each.split(' ')).map(([path, ...roots]) => ({ path, roots }));
  expect(resolvePaths(rooted)).toEqual(paths);
});
