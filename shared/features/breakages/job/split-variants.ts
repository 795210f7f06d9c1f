// The migration of format 1, whose variants were a branch, a target and an ABI, and whose builds had a simpler order.
import { groupBy } from '../../../model/lists';
import { buildKey, hasMarks, variantKey, variantOf } from '../../../model/run';
import type { EntityReader } from '../../../platform/entities';
import { swapVersion } from '../../../storage/versioned';
import { listActiveIssues } from '../../issues';
import {
  findRuns,
  findRunsLike,
  forEachModule,
  getTest,
  groupByBuild,
  listTasks,
  type StoredRun,
  type StoredTest,
  testEntity,
} from '../../runs';
import { type BuildPlace, placeOf } from '../../runs/rules';
import { newestBuild, type VariantState } from '../rules/module-state';
import { summarizeModule } from '../rules/module-summary';
import { addState, addTable, readState, readTable } from '../store/module-state';
import { updateTriage } from '../store/triage';
import { Effects } from './effects';
import { nextState, type RunChange } from './next-state';
import { updateModule } from './update-module';
import type { ModuleWork } from './work';

/** First, so that what they have to tell is told: the later steps tell nothing. */
export const countWaitingRuns = forEachModule('count the runs that wait', async (services, module) => {
  const { entities, now } = services;
  if ((await listTasks(entities, module)).length === 0) return;
  await updateModule(services, module, () => listActiveIssues(entities, now()));
});

/** Each new variant starts from a copy of the old one, which knows what was told, and is replayed from its own runs. */
export const splitVariants = forEachModule('give breakages their new variants', (services, module) => {
  const { entities, now } = services;
  const readTest = async (reader: EntityReader) => (await getTest(reader, module))!;
  return swapVersion<StoredTest>(services, readTest, async (test, blocks) => {
    const before = await readState(entities, test);
    const isDone = before.variants.some(({ variant, awaitsMarks }) => hasMarks(variant) || awaitsMarks);
    if (isDone || test.isEmpty) return undefined;

    // Its effects are never committed.
    const work = { services, module, blocks, effects: new Effects(blocks), version: test.version };
    const variants: VariantState[] = [];
    const runs: StoredRun[] = [];
    for (const type of ['local', 'presubmit'] as const) runs.push(...(await findRuns(entities, { module, type }, 100)));
    for (const old of before.variants) {
      const own = await findRunsLike(entities, module, old.variant);
      if (own.length === 0) variants.push({ ...old, awaitsMarks: true });
      for (const [at, ofVariant] of [...groupBy(own, variantKey).values()].entries()) {
        // What expired runs left goes to the variant of the next run.
        variants.push(await copyFor(work, { ...old, checkpoint: at === 0 ? old.checkpoint : undefined }, ofVariant));
        runs.push(ofVariant[0]!);
      }
    }
    await blocks.flush();
    const changes = runs.map((run): RunChange => ({ run, how: 'reread', sinceMs: now() }));
    const next = await nextState(work, { ...before, variants }, changes, await listActiveIssues(entities, now()));
    const after = { ...next, silence: before.silence };
    const held = await addState(blocks, after);
    if (held.state === test.state) return undefined;
    return (transaction) => {
      transaction.put([testEntity(module, { ...test, ...held, version: test.version + 1 }, summarizeModule(after))]);
      updateTriage(transaction, module, before, after);
    };
  });
});

/** The state under the variant of `runs`, with each build that it names in its new place. */
async function copyFor({ services, blocks }: ModuleWork, old: VariantState, runs: StoredRun[]): Promise<VariantState> {
  const oldKeyOf = (run: StoredRun) => buildKey({ ...run, suiteVersion: undefined });
  const places = new Map(groupByBuild(runs).map((build) => [oldKeyOf(build.runs[0]!), placeOf(build)]));
  const moved = <Place extends BuildPlace | null>(place: Place): Place =>
    place && { ...place, ...places.get(place.key) };
  const allMoved = <Place extends BuildPlace | null>(record: Record<string, Place>) =>
    Object.fromEntries(Object.entries(record).map(([name, place]) => [name, moved(place)]));

  // The newest table says which breakages were told, and the checkpoint's is where the replay starts.
  const tables = new Map<string, string>();
  for (const { table: id } of [newestBuild(old), old.checkpoint ?? []].flat()) {
    const table = await readTable(services.entities, id);
    tables.set(id, addTable(blocks, { ...table, builds: allMoved(table.builds) }));
  }
  const movedBuild = (build: VariantState['builds'][number]) => ({
    ...moved(build),
    table: tables.get(build.table) ?? build.table,
  });
  const { toldFault } = old;
  return {
    ...old,
    variant: variantOf(runs[0]!),
    builds: old.builds.map(movedBuild),
    checkpoint: old.checkpoint && movedBuild(old.checkpoint),
    knownSince: allMoved(old.knownSince),
    issueFixes: old.issueFixes && allMoved(old.issueFixes),
    unconfirmed: old.unconfirmed.map((told) => ({ ...told, first: moved(told.first), last: moved(told.last) })),
    toldFault: toldFault && { ...toldFault, buildKey: places.get(toldFault.buildKey)?.key ?? toldFault.buildKey },
    // So that it is reviewed even if all its runs lie before the checkpoint.
    issuesDigest: '',
  };
}
