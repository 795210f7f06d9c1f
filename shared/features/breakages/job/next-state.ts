// Works out a module's next state. It writes only blocks, which nothing points to before the commit.
import { compareText } from '../../../model/lists';
import { buildKey, variantKey } from '../../../model/run';
import { isoTimeOf } from '../../../model/upload';
import type { Issue } from '../../issues';
import type { StoredRun } from '../../runs';
import { lastStartOf, liveVariants, type ModuleState, type Silence, type VariantState } from '../rules/module-state';
import { isRetired, rhythmOf, startsOf } from '../rules/rhythm';
import { siblingsToAsk } from '../rules/telling';
import { withdrawVariant, type News } from './news';
import { replayVariant, type VariantChanges } from './replay';
import { reviewVariant, type VariantUpdate } from './review';
import { flakyCountOf } from './siblings';
import type { ModuleWork } from './work';

export interface RunChange {
  run: StoredRun;
  how: 'added' | 'deleted' | 'expired';
  /** When it happened, in milliseconds. */
  since: number;
}

export async function nextState(
  work: ModuleWork,
  before: ModuleState,
  allChanges: readonly RunChange[],
  issues: readonly Issue[],
  news: News,
): Promise<ModuleState> {
  const changes = allChanges.filter(({ run }) => run.type === 'postsubmit');
  const added = changes.filter(({ how }) => how === 'added');
  const replayed: Omit<VariantUpdate, 'retired' | 'flakyCount'>[] = [];
  for (const [key, { old, ...ofVariant }] of byVariant(before, changes)) {
    const { history, newest } = await replayVariant(work, old, ofVariant);
    const arrivals = added
      .filter(({ run }) => variantKey(run) === key)
      .map(({ run, since }) => ({ build: { ...run, key: buildKey(run) }, since }));
    const changedBuilds = new Set([...ofVariant.added, ...ofVariant.deleted].map(buildKey));
    const hasLostRuns = ofVariant.deleted.length > 0;
    if (history) replayed.push({ before: old, history, newest, arrivals, changedBuilds, hasLostRuns });
    else if (old) await withdrawVariant(work, old, news);
  }

  const histories = replayed.map(({ history }) => history);
  const updates = replayed.map((update) => ({
    ...update,
    retired: isRetired(update.history, histories, work.services.now()),
    flakyCount: flakyCountOf(update),
  }));
  const variants: VariantState[] = [];
  for (const update of updates) {
    const siblings = siblingsToAsk(updates.filter((other) => other !== update));
    variants.push(await reviewVariant(work, update, siblings, issues, news));
  }
  const arrivedAt = added.reduce((last, { since }) => Math.max(last, since), -Infinity);
  return { variants, silence: reviewSilence(work, liveVariants({ variants }), before.silence, arrivedAt, news) };
}

/** Every variant, old or new, in the order of their keys. */
function byVariant({ variants }: ModuleState, changes: readonly RunChange[]) {
  const all = new Map<string, VariantChanges & { old?: VariantState }>();
  const none = () => ({ added: [], deleted: [], expired: [] });
  for (const old of variants) all.set(variantKey(old.variant), { variant: old.variant, old, ...none() });
  for (const { run, how } of changes) {
    const { branch, target, abi } = run;
    if (!all.has(variantKey(run))) all.set(variantKey(run), { variant: { branch, target, abi }, ...none() });
    all.get(variantKey(run))![how].push(run);
  }
  return [...all].sort(([left], [right]) => compareText(left, right));
}

/** The module's rhythm is that of its busiest variant. `arrivedAt` is -Infinity if no run has just arrived. */
function reviewSilence(
  { services, module, version }: ModuleWork,
  variants: readonly VariantState[],
  before: Silence | undefined,
  arrivedAt: number,
  news: News,
): Silence | undefined {
  const rhythms = variants.flatMap((variant) => rhythmOf(startsOf(variant)) ?? []);
  const [rhythm] = rhythms.sort((left, right) => left.patienceMs - right.patienceMs);
  if (!rhythm) return undefined;
  const { usualGapMs, patienceMs } = rhythm;
  const lastStart = lastStartOf(variants);
  const tellAt = arrivedAt > -Infinity ? arrivedAt + patienceMs : before?.tellAt;
  // A start in the future must not keep the module looking fresh until then.
  const staleAt = Math.min(lastStart / 1000 + patienceMs, tellAt ?? before?.staleAt ?? Infinity);
  if (tellAt === undefined || tellAt > services.now()) return { usualGapMs, staleAt, tellAt };
  news.drafts.push({ kind: 'quiet', module, identity: version, lastRunAt: isoTimeOf(lastStart), usualGapMs });
  return { usualGapMs, staleAt };
}
