import { groupBy } from '../../model/lists';
import type { EntityStore } from '../../storage/entity-store';
import { type OpenBreakage, scanBreakages } from '../breakages';
import { RunCases, TRACES } from '../cases';
import { devicesOf } from '../evidence';
import { getRuns, getTest, listDevices, runKey, type StoredRun } from '../runs';
import type { BugFacts } from './rules/bug';
import { oldestOf, type FailureGroup } from './rules/groups';

const CASES_NAMED = 5;
const DEVICES_NAMED = 4;
const RUNS_READ = 12;

/** `groups` are all of one cluster. Its oldest breakage gives the range and the trace. */
export async function readBugFacts(entities: EntityStore, groups: readonly FailureGroup[]): Promise<BugFacts> {
  const { cluster, example } = oldestOf(groups);
  const modules = [...new Set([example.module, ...groups.map(({ module }) => module)])];
  const members: (OpenBreakage & { module: string })[] = [];
  for (const module of modules.slice(0, CASES_NAMED)) {
    for await (const { breakages } of scanBreakages(entities, module, await getTest(entities, module), [])) {
      const own = breakages.filter((each) => each.cluster === cluster);
      const wanted = own.filter(({ name }, at) => at < CASES_NAMED || name === example.case);
      members.push(...wanted.map((each) => ({ ...each, module })));
    }
  }
  const first = members.find(({ name }) => name === example.case);
  const shown = first ? [first, ...members] : members;
  const firstOfEach = (keyOf: (member: (typeof members)[number]) => string) =>
    [...groupBy(shown, keyOf).values()].map(([member]) => member!);
  const refs = firstOfEach(({ module, runId }) => module + runId).map(({ module, runId }) => ({ module, id: runId }));
  const runs = await getRuns(entities, refs.slice(0, RUNS_READ));
  const named = firstOfEach(({ module, name }) => module + name).map(({ module, name }) => ({ module, case: name }));
  const namesIn = ({ module, id }: StoredRun) =>
    shown.filter((each) => each.module === module && each.runId === id).map(({ name }) => name);
  const devices = await Promise.all(runs.flatMap((run) => (run ? describeDevices(entities, run, namesIn(run)) : [])));
  return {
    cases: named.length > 0 ? named.slice(0, CASES_NAMED) : [example],
    caseCount: groups.reduce((sum, { cases }) => sum + cases, 0),
    moduleCount: modules.length,
    firstFailedBuild: example.firstFailedBuild,
    lastPassedBuild: example.lastPassedBuild ?? undefined,
    message: first?.message,
    trace: runs[0] && (await readTrace(entities, runs[0], example.case)),
    products: [...new Set(groups.flatMap(({ products }) => products))].filter(Boolean).sort(),
    devices: [...new Set(devices.filter(Boolean))].slice(0, DEVICES_NAMED),
  };
}

async function readTrace(entities: EntityStore, run: StoredRun, name: string): Promise<string | undefined> {
  const cases = new RunCases(entities, run.cases);
  const position = await cases.positionOf(name);
  return position === undefined ? undefined : (await cases.detailsAt([position], [TRACES]))[0]!.trace;
}

/** Of a sharded run's devices, it names those that the logs say failed `names`, and otherwise all. */
async function describeDevices(entities: EntityStore, run: StoredRun, names: readonly string[]): Promise<string> {
  const { module, id, fingerprint, target, build, abi } = run;
  const devices = await listDevices(entities, runKey(module, id));
  const image = fingerprint ?? `${target} ${build}`;
  const logged = await devicesOf(entities, run);
  const own = names.map((name) => logged?.byCase[name] ?? logged?.serial);
  const serials = [...new Set(own.every(Boolean) ? own : devices.flatMap(({ serial }) => serial || []))];
  return [image, abi, serials.join(', ')].filter((part) => part.trim()).join(' · ');
}
