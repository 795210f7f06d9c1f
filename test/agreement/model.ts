// What a lab's uploads say, worked out the slow way from the manual. It shares no code with the product.

export const MODULES = ['A', 'B'];
export const CASES = ['a', 'b', 'c'];
/** Each oldest first. */
export const BUILDS = ['2.0.4', '2.0.4.1', '2.0.5', '2.0.9', '2.0.10', '2.1'];
export const SUITE_VERSIONS = ['14_r2', '14_r10'];

export const groups = (items, keyOf) =>
  [...new Set(items.map(keyOf))].map((key) => items.filter((item) => keyOf(item) === key));

/** In the order in which they count. */
export function runsOf(uploads, module) {
  const rank = ({ build, suiteVersion }) => BUILDS.indexOf(build) * 10 + SUITE_VERSIONS.indexOf(suiteVersion);
  return uploads
    .flatMap((upload) => upload.modules.filter(({ name }) => name === module).map((run) => ({ ...upload, ...run })))
    .sort((left, right) => rank(left) - rank(right) || left.start - right.start);
}

export function verdictOf(runs, name) {
  const results = runs.flatMap(({ cases }) => cases[name] ?? []);
  const last = results.findLast((result) => result !== 'IGNORED');
  if (!last) return results.length > 0 ? 'skipped' : 'absent';
  if (last === 'fail') return 'failed';
  return results.includes('fail') ? 'flaky' : 'passed';
}

export const casesThat = (verdict, runs) => CASES.filter((name) => verdictOf(runs, name) === verdict);

export function isUnfinished(runs) {
  const size = ({ cases }) => Object.keys(cases).length;
  const makesGood = (later, run) =>
    later.history.includes(run.start) || (later.done && !later.isNarrowed && size(later) >= size(run));
  return runs.some((run, at) => !run.done && !runs.slice(at + 1).some((later) => makesGood(later, run)));
}

const isWhole = (runs) => !isUnfinished(runs) && runs.some(({ isNarrowed }) => !isNarrowed);
const postsubmits = (results) => results.filter(({ type }) => type === 'postsubmit');
const buildsOf = (runs) => groups(postsubmits(runs), ({ build, suiteVersion }) => build + suiteVersion);

/** `runs` are those of one module and variant. */
export function brokenCases(runs) {
  return CASES.filter((name) => {
    let [isBroken, absences] = [false, 0];
    for (const build of buildsOf(runs)) {
      const verdict = verdictOf(build, name);
      if (verdict !== 'absent') absences = 0;
      else if (isWhole(build) && ++absences === 3) isBroken = false;
      if (verdict !== 'absent' && verdict !== 'skipped') isBroken = verdict === 'failed';
    }
    return isBroken;
  });
}

/** Those of one variant that stand for a build. */
export function ownResults(results, build) {
  const ofBuild = results.filter((each) => each.build === build);
  return postsubmits(ofBuild).length > 0 ? postsubmits(ofBuild) : ofBuild;
}

/** The runs that `latest` stands for, where the head is a postsubmit build. */
export function baseOf(runs, build) {
  const before = buildsOf(runs).filter(([run]) => BUILDS.indexOf(run.build) < BUILDS.indexOf(build));
  return before.slice(-5).findLast(isWhole) ?? before.at(-1) ?? [];
}
