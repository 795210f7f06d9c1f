import { chance } from '../../testing/lab/chance';
import { sized } from '../support/size';
import { fingerprintOf, labRequiring, result } from './support';

const PLANS = ['cts', 'gts'];
const MODULES = ['M', 'N'];
const CASES = ['a', 'b'];

/** Whole runs, runs of a module or of one case, and runs on other keys. Any may break off or lack a module. */
function randomRun(roll, hour) {
  const pick = (items) => items[Math.floor(roll() * items.length)];
  const kind = pick(['whole', 'whole', 'whole', 'module', 'case', 'other keys']);
  const isPart = kind === 'module' || kind === 'case';
  const modules = {};
  for (const module of isPart || roll() < 0.15 ? [pick(MODULES)] : MODULES) {
    const done = roll() > 0.12;
    const names = kind === 'case' || !done ? ['a'] : CASES;
    modules[module] = {
      done,
      total: 2,
      ...Object.fromEntries(names.map((name) => [name, roll() < 0.12 ? 'fail' : 'pass'])),
    };
  }
  const args = isPart ? `-m ${Object.keys(modules)[0]}${kind === 'case' ? ' -t C#a' : ''}` : '';
  return { hour, kind, modules, args, plan: pick(PLANS) };
}

/** What must block, whatever else does. */
function mustBlock(present, waived) {
  const signed = present.filter(({ kind }) => kind !== 'other keys');
  const counting = (signed.length > 0 ? signed : present).toSorted((left, right) => left.hour - right.hour);
  return PLANS.some((plan) => {
    const runs = counting.filter((run) => run.plan === plan);
    if (!runs.some(({ args }) => args === '')) return true;
    return MODULES.some((module) => {
      const results = runs.flatMap(({ modules }) => modules[module] ?? []);
      const last = (name) => results.findLast((cases) => cases[name])?.[name];
      const isOpen = (name) => !last(name) || (last(name) === 'fail' && !waived.has(`${module} ${name}`));
      return !results.some(({ done }) => done) || CASES.some(isOpen);
    });
  });
}

it('never finds a build ready while a plan is missing or unfinished, or a failure has no waiver', async () => {
  const lab = await labRequiring(...PLANS);
  const seen = { true: 0, false: 0 };
  for (let seed = 1; seed <= Number(process.env.READINESS_SEEDS ?? sized(5, 12)); seed++) {
    let rolls = 0;
    const roll = () => chance('readiness', seed, rolls++);
    const build = String(seed);
    const runs = Array.from({ length: 7 }, (_, hour) => randomRun(roll, hour));
    const [uploads, waived, verdicts] = [new Map(), new Map(), new Map()];
    for (let step = 0; step < 18; step++) {
      const run = runs[Math.floor(roll() * runs.length)];
      const [module, name] = [MODULES[Math.floor(roll() * 2)], CASES[Math.floor(roll() * 2)]];
      if (roll() < 0.2) {
        const id = waived.get(`${module} ${name}`);
        if (id && waived.delete(`${module} ${name}`)) await lab.call('DELETE', `/known-issues/${id}`);
        else waived.set(`${module} ${name}`, (await lab.waive({ module, case: `C#${name}` })).id);
      } else if (!uploads.has(run)) {
        const fingerprint = fingerprintOf(build, run.kind === 'other keys' ? 'user/dev-keys' : undefined);
        const total = run.args ? 1 : MODULES.length;
        uploads.set(run, await lab.upload(result(run.hour, run.modules, { ...run, fingerprint, total })));
      } else if (roll() < 0.5) {
        await lab.call('DELETE', `/uploads/${uploads.get(run).id}`);
        uploads.delete(run);
      } else await lab.runAlerts();

      const { ready, summary } = await lab.verdict(build);
      seen[ready]++;
      if (mustBlock([...uploads.keys()], waived)) expect({ seed, step, ready }).toEqual({ seed, step, ready: false });
      // The same runs and waivers give the same verdict, however they came about.
      const state = JSON.stringify([[...uploads.keys()].map(({ hour }) => hour).sort(), [...waived.keys()].sort()]);
      expect(summary).toBe(verdicts.get(state) ?? summary);
      verdicts.set(state, summary);
    }
    for (const id of waived.values()) await lab.call('DELETE', `/known-issues/${id}`);
  }
  expect(Math.min(seen.true, seen.false)).toBeGreaterThan(sized(3, 10));
}, 300_000);
