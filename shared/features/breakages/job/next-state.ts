// Works out a module's next state. It writes only blocks, which nothing points to before the commit.
import { compareText } from '../../../model/lists';
import { compareStarts, shortKey, qualifierAmong, buildKey, variantKey, variantOf } from '../../../model/run';
import { isoTimeOf } from '../../../model/upload';
import type { Issue } from '../../issues';
import { placeOfRun, buildOrder, type StoredRun } from '../../runs';
import { lastStartOf, liveVariants, newestBuild, type ModuleState, type VariantState } from '../rules/module-state';
import { isRetired, nextSilence } from '../rules/rhythm';
import { siblingsToAsk } from '../rules/telling';
import { readPage } from '../store/module-state';
import { replayVariant } from './replay';
import { reviewVariant } from './review';
import { flakyCountOf } from './siblings';
import { nextUncounted } from './uncounted';
import type { ModuleWork, VariantRuns, VariantUpdate } from './work';

export interface RunChange {
  run: StoredRun;
  how: 'added' | 'deleted' | 'expired' | 'reread';
  sinceMs: number;
}

export async function nextState(
  ofModule: ModuleWork,
  before: ModuleState,
  allChanges: readonly RunChange[],
  issues: readonly Issue[],
): Promise<ModuleState> {
  const changes = allChanges.filter(({ run }) => run.type === 'postsubmit');
  const work = { ...ofModule, changedRuns: new Set(changes.map(({ run }) => run.id)) };
  const added = changes.filter(({ how }) => how === 'added');
  const replayed: Omit<VariantUpdate, 'retired' | 'flakyCount'>[] = [];
  for (const [key, { old, ...ofVariant }] of byVariant(before, changes)) {
    const { history, newest } = await replayVariant(work, old, ofVariant);
    if (!history) {
      if (old) await withdrawVariant(work, old);
      continue;
    }
    const buildChanges = {
      order: buildOrder(history.ordering),
      oldest: history.builds[0]!,
      newest: newestBuild(history),
      previous: old && newestBuild(old),
      changedBuilds: new Set([...ofVariant.added, ...ofVariant.deleted].map(buildKey)),
      hasLostRuns: ofVariant.deleted.length > 0,
      arrivals: added
        .filter(({ run }) => variantKey(run) === key)
        .map(({ run, sinceMs }) => ({ build: placeOfRun(run), atMs: sinceMs })),
    };
    replayed.push({ before: old, history, newest, changes: buildChanges });
  }

  const qualify = qualifierAmong(replayed.map(({ history }) => history.variant));
  for (const { history } of replayed) history.variant = qualify(history.variant);
  const histories = replayed.map(({ history }) => history);
  const updates = replayed.map((update) => ({
    ...update,
    retired: isRetired(update.history, histories, work.services.now()),
    flakyCount: flakyCountOf(update),
  }));
  const variants: VariantState[] = [];
  for (const update of updates) {
    const siblings = siblingsToAsk(updates.filter((other) => other !== update));
    variants.push(await reviewVariant(work, update, siblings, issues));
  }

  const { module, version, effects, services } = work;
  const live = liveVariants({ variants });
  const arrivedAtMs = added.length > 0 ? added.reduce((last, { sinceMs }) => Math.max(last, sinceMs), 0) : undefined;
  const { silence, tell } = nextSilence(before.silence, live, arrivedAtMs, services.now());
  if (tell) {
    const lastRunAt = isoTimeOf(lastStartOf(live));
    effects.notifications.push({ kind: 'quiet', module, identity: version, lastRunAt, usualGapMs: silence.usualGapMs });
  }
  const [changed, counted] = [allChanges.map(({ run }) => run), variants.map(({ variant }) => variant)];
  return { variants, silence, uncounted: await nextUncounted(work, before.uncounted, changed, counted) };
}

/** Every variant, old or new, in the order of their keys. */
function byVariant({ variants }: ModuleState, changes: readonly RunChange[]) {
  const all = new Map<string, VariantRuns & { old?: VariantState }>();
  const none = () => ({ added: [], deleted: [], expired: [], reread: [] });
  for (const old of joinNextRuns(variants, changes))
    all.set(variantKey(old.variant), { variant: old.variant, old, ...none() });
  for (const { run, how } of changes) {
    if (!all.has(variantKey(run))) all.set(variantKey(run), { variant: variantOf(run), ...none() });
    all.get(variantKey(run))![how].push(run);
  }
  return [...all].sort(([left], [right]) => compareText(left, right));
}

function joinNextRuns(variants: readonly VariantState[], changes: readonly RunChange[]): VariantState[] {
  const known = new Set(variants.flatMap(({ variant, awaitsMarks }) => (awaitsMarks ? [] : variantKey(variant))));
  return variants.map((state) => {
    if (!state.awaitsMarks) return state;
    const [next] = changes
      .flatMap(({ run, how }) => (how === 'added' && !known.has(variantKey(run)) ? run : []))
      .filter((run) => shortKey(run) === shortKey(state.variant))
      .sort(compareStarts);
    return next ? { ...state, variant: variantOf(next), awaitsMarks: undefined } : state;
  });
}

/** For a variant whose every run was deleted. */
async function withdrawVariant({ services, effects }: ModuleWork, { toldFault, pages }: VariantState): Promise<void> {
  if (toldFault) effects.withdraw(toldFault.id);
  for (const { id } of pages) {
    for (const { name, notificationId } of await readPage(services.entities, id)) {
      if (notificationId) effects.withdrawCase(notificationId, name);
    }
  }
}
