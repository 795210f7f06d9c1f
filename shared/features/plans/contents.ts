// The steps in making a plan run's contents that need its runs.
import pMap from 'p-map';
import { compareText } from '../../model/lists';
import { ModuleName } from '../../model/upload';
import { cached, type EntityStore } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import { Alignment, byStart, countVerdicts, evidenceOf } from '../cases';
import { getRuns, listDevices, runKey, findRuns } from '../runs';
import { cellsOf, needsFolding } from './rules/matrix';
import { memberOf, testedOf, type Invocation, type PlanContents } from './rules/plan-run';
import { distinctDevices, lastEndOf } from './rules/summary';

const CONCURRENT_QUERIES = 16;
const CONCURRENT_FOLDS = 4;
const COUNTS_BYTES = 200;

/** Of invocations with one ID the last counts. Cases are read only for cells whose runs no part has folded yet. */
export async function mergeContents(entities: EntityStore, parts: readonly PlanContents[]): Promise<PlanContents> {
  const byId = new Map(parts.flatMap((part) => part.invocations).map((invocation) => [invocation.id, invocation]));
  const invocations = [...byId.values()].sort(byStart);
  const known = new Map(parts.flatMap((part) => part.folded));
  const folded: PlanContents['folded'] = await pMap(
    cellsOf(invocations).filter(needsFolding),
    async ({ key, attempts }) => [key, known.get(key) ?? (await foldMembers(entities, attempts))],
    { concurrency: CONCURRENT_FOLDS },
  );
  return { invocations, folded };
}

async function foldMembers(entities: EntityStore, members: Invocation['members']) {
  const runs = (await getRuns(entities, members)).filter((run) => run !== undefined);
  if (runs.length === 0) return countVerdicts(new Uint32Array());
  const key = `cell ${digestOf(runs.map(({ cases, startedAt, retryOf }) => [cases.names, cases.codes, startedAt, retryOf]))}`;
  return cached(
    entities,
    key,
    () => COUNTS_BYTES,
    async () => {
      const alignment = await Alignment.of(
        entities,
        runs.map(({ cases }) => cases),
      );
      return countVerdicts(await evidenceOf(entities, alignment, runs));
    },
  );
}

/** Looks for the runs that a host's plan report lacks, in a query for each. Answers `invocation` itself if none came. */
export async function findAwaited(entities: EntityStore, invocation: Invocation): Promise<Invocation> {
  const { awaited = [] } = invocation;
  const concurrently = { concurrency: CONCURRENT_QUERIES };
  const found = await pMap(awaited, (named) => runsStartedAt(entities, named), concurrently);
  const runs = found.flat();
  if (runs.length === 0) return invocation;

  const devices = await pMap(runs, ({ module, id }) => listDevices(entities, runKey(module, id)), concurrently);
  const members = [...invocation.members, ...runs.map(memberOf)];
  // The earliest run speaks for the plan run, whichever came first.
  const first = members.reduce((best, member) => (precedes(member, best) ? member : best));
  const tested = runs.find(({ module, id }) => module === first.module && id === first.id) ?? invocation;
  return {
    ...invocation,
    ...testedOf(tested),
    endedAt: lastEndOf([invocation, ...runs]),
    hosts: [...new Set([...invocation.hosts, ...runs.map(({ host }) => host)])].sort(),
    devices: distinctDevices([...invocation.devices, ...devices.flat()]),
    members,
    awaited: awaited.filter((_, at) => found[at]!.length === 0),
  };
}

function precedes(left: { module: string; id: string }, right: { module: string; id: string }): boolean {
  return (compareText(right.id, left.id) || compareText(left.module, right.module)) < 0;
}

async function runsStartedAt(entities: EntityStore, { module, startedAt }: { module: string; startedAt: number }) {
  if (!ModuleName.safeParse(module).success) return [];
  return findRuns(entities, { module, startedFrom: startedAt, startedUntil: startedAt });
}
