// The definitions of verdict, build order, breakage and counts, written apart from the product's code.

export const CASES = ['a', 'b', 'c', 'd'];
export const TARGETS = ['heron', 'crane'];

function buildsOf(runs) {
  const byKey = new Map();
  for (const run of runs.toSorted((left, right) => left.start - right.start)) {
    const key = run.build ? `${run.build} ${run.testBuild}` : run.id;
    byKey.set(key, [...(byKey.get(key) ?? []), run]);
  }
  const builds = [...byKey].map(([key, own]) => ({ key, name: own[0].build, runs: own }));
  // Runs are received in the order of their IDs, and after every start that is in the past.
  const timeOf = ({ clock, start, id }) => (clock === 'future' || clock === 'none' ? 1e15 + id : start);
  const firstOf = (own) => Math.min(...own.map(timeOf));
  const firstOfDevice = ({ name, runs: own }) => firstOf(name ? runs.filter(({ build }) => build === name) : own);
  const areVersions = [/^\d+$/, /^UP1A\.\d+$/].some((shape) => builds.every(({ name }) => shape.test(name)));
  const rankOf = (build) => (areVersions ? Number(build.name.split('.').at(-1)) : firstOfDevice(build));
  return builds.sort((left, right) => rankOf(left) - rankOf(right) || firstOf(left.runs) - firstOf(right.runs));
}

function verdictOf({ runs }, name) {
  const all = runs.flatMap(({ results }) => results[name] ?? []);
  const tried = all.filter((result) => result !== 'skip');
  if (tried.length === 0) return all.length > 0 ? 'skipped' : 'absent';
  if (tried.at(-1) === 'fail') return 'failed';
  return tried.includes('fail') ? 'flaky' : 'passed';
}

const sizeOf = ({ results }) => Object.values(results).flat().length;

function isWhole({ runs }) {
  const isMadeGood = (run, at) =>
    runs.slice(at + 1).some((later) => later.extent === 'whole' && sizeOf(later) >= sizeOf(run));
  return (
    runs.every((run, at) => run.extent !== 'incomplete' || isMadeGood(run, at)) &&
    runs.some((run) => run.extent !== 'filtered' && sizeOf(run) > 0)
  );
}

/** A case's verdicts other than skipped, oldest first, since it was last retired. */
function historyOf(builds, name) {
  let [history, absences] = [[], 0];
  for (const build of builds) {
    const verdict = verdictOf(build, name);
    if (verdict !== 'absent') absences = 0;
    else if (isWhole(build) && ++absences === 3) history = [];
    if (verdict !== 'absent' && verdict !== 'skipped') history.push({ ...build, verdict });
  }
  return history;
}

/** By `target case`: its history, and the end of that in which it only failed. */
export function standingsOf(runs) {
  const standings = new Map();
  for (const target of TARGETS) {
    const builds = buildsOf(runs.filter((run) => run.target === target));
    for (const name of CASES) {
      const history = historyOf(builds, name);
      const passed = history.findLastIndex(({ verdict }) => verdict !== 'failed');
      standings.set(`${target} ${name}`, { history, streak: history.slice(passed + 1), lastPassed: history[passed] });
    }
  }
  return standings;
}
