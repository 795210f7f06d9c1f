import { z } from 'zod';
import { BuildVerdict } from './api/readiness';
import { buildKey, Variant } from './run';

export const MAX_LISTED = 100;
/** Of one list, as JSON. A hundred of the longest case names would not fit in an entity. */
const MAX_LIST_BYTES = 128 * 1024;
/** Characters of a reason. The pages have the whole text. */
const MAX_REASON_LENGTH = 300;

/** Those that may hold only their first items. */
export const LISTS = ['broken', 'fixed', 'rises', 'changes'] as const;
/** The IDs of the blocks of each list that has more than `MAX_LISTED` items. */
export type WholeLists = Partial<Record<(typeof LISTS)[number], string[]>>;

const CaseOnVariant = Variant.extend({ case: z.string() });
export type CaseOnVariant = z.infer<typeof CaseOnVariant>;

export const BrokenCase = CaseOnVariant.extend({
  firstFailedBuild: z.string(),
  lastPassedBuild: z.string().nullish().describe('None when the case has never passed'),
  reason: z.string().optional().describe('The start of its failure message'),
  runId: z.string().optional().describe('A run in which it failed'),
  cluster: z.string().optional(),
});
export type BrokenCase = z.infer<typeof BrokenCase>;

export const FixedCase = CaseOnVariant.extend({ fixedBuild: z.string().optional(), cluster: z.string().optional() });
export type FixedCase = z.infer<typeof FixedCase>;

export const RateRise = CaseOnVariant.extend({
  before: z.number().describe('The share of builds that failed, from 0 to 1'),
  after: z.number(),
  sinceBuild: z.string().optional(),
});
export type RateRise = z.infer<typeof RateRise>;

export const LevelChange = Variant.extend({
  point: z.string(),
  series: z.string().optional().describe('The label and options that tell it from other series of the point'),
  build: z.string().describe('The first with the new level'),
  direction: z.enum(['regression', 'improvement']),
  percent: z.number().describe('Negative when the value fell'),
  before: z.number().optional(),
  after: z.number().optional(),
  unit: z.string().optional(),
});
export type LevelChange = z.infer<typeof LevelChange>;

export const NotifiedBuild = z.object({ name: z.string(), key: z.string().describe('Equal for the same build') });
export type NotifiedBuild = z.infer<typeof NotifiedBuild>;

export function notifiedBuild(run: Parameters<typeof buildKey>[0]): NotifiedBuild {
  return { name: run.build || run.systemBuild || run.testBuild, key: buildKey(run) };
}

const Common = z.object({
  id: z.string(),
  module: z.string(),
  createdAt: z.iso.datetime(),
  build: NotifiedBuild.optional().describe('Delivery waits until this build is quiet'),
  broken: z.array(BrokenCase),
  brokenTotal: z.int(),
  fixed: z.array(FixedCase),
  fixedTotal: z.int(),
});

const changes = { changes: z.array(LevelChange), changesTotal: z.int() };

/** Each list holds the first of its items, at most `MAX_LISTED`, and has the true total beside it. */
export const Notification = z.discriminatedUnion('kind', [
  Common.extend({ kind: z.literal('cases') }),
  Common.extend({ kind: z.literal('failure-rate'), rises: z.array(RateRise), risesTotal: z.int() }),
  Common.extend({
    kind: z.literal('lab-fault'),
    variant: Variant,
    reason: z.string(),
    caseCount: z.int().optional().describe('The failures that are put down to the fault'),
    host: z.string().optional(),
    serial: z.string().optional().describe('The device, if it is suspect'),
    runId: z.string().optional(),
  }),
  Common.extend({
    kind: z.literal('quiet'),
    variant: Variant.optional(),
    lastRunAt: z.iso.datetime(),
    usualGapMs: z.number(),
  }),
  Common.extend({ kind: z.literal('performance'), ...changes }),
  Common.extend({ kind: z.literal('performance-digest'), day: z.iso.date(), ...changes }),
  Common.extend({
    kind: z.literal('coverage'),
    variant: Variant,
    before: z.number().describe('Percent of lines'),
    after: z.number(),
    sinceBuild: z.string().describe('The build that `before` was measured on'),
    runId: z.string().optional(),
  }),
  Common.extend({
    kind: z.literal('readiness'),
    verdict: BuildVerdict.pick({ product: true, brand: true, build: true, ready: true, summary: true }),
  }),
]);
export type Notification = z.infer<typeof Notification>;
export type NotificationOf<Kind extends Notification['kind']> = Extract<Notification, { kind: Kind }>;

type DraftOf<Each> = Each extends Notification
  ? Omit<Each, 'id' | 'createdAt' | 'broken' | 'fixed' | `${string}Total`> &
      Partial<Pick<Each, Extract<keyof Each, 'broken' | 'fixed' | `${string}Total`>>> & {
        /** Any JSON that tells this event from others of its kind and module. The ID is derived from it. */
        identity: unknown;
        whole?: WholeLists;
      }
  : never;

/** What a step of the alert job decides. Lists may be of any length; give a total only for one that is already cut. */
export type NotificationDraft = DraftOf<Notification>;

export function fromDraft({ identity, whole, ...draft }: NotificationDraft, id: string, now: number): Notification {
  const { broken = [], fixed = [] } = draft;
  const common = {
    id,
    createdAt: new Date(now).toISOString(),
    broken: firstThatFit(broken.slice(0, MAX_LISTED).map(briefly)),
    brokenTotal: draft.brokenTotal ?? broken.length,
    fixed: firstThatFit(fixed),
    fixedTotal: draft.fixedTotal ?? fixed.length,
  };
  switch (draft.kind) {
    case 'failure-rate':
      return {
        ...draft,
        ...common,
        rises: firstThatFit(draft.rises),
        risesTotal: draft.risesTotal ?? draft.rises.length,
      };
    case 'performance':
    case 'performance-digest': {
      const changesTotal = draft.changesTotal ?? draft.changes.length;
      return { ...draft, ...common, changes: firstThatFit(draft.changes), changesTotal };
    }
    case 'lab-fault':
      return { ...draft, ...common, reason: brief(draft.reason) };
    default:
      return { ...draft, ...common };
  }
}

/** Never empty for a list that has items. */
function firstThatFit<Item>(items: readonly Item[]): Item[] {
  const encoder = new TextEncoder();
  let bytes = 0;
  return items.slice(0, MAX_LISTED).filter((item, index) => {
    bytes += encoder.encode(JSON.stringify(item)).length;
    return index === 0 || bytes <= MAX_LIST_BYTES;
  });
}

export function briefly(item: BrokenCase): BrokenCase {
  return { ...item, reason: item.reason && brief(item.reason) };
}

function brief(reason: string): string {
  return shortened(reason.trim().split('\n', 1)[0]!, MAX_REASON_LENGTH);
}

/** At most `length` UTF-16 units, never cut within a character. */
export function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** How many things it tells of, listed or not. */
export function totalOf(notification: Notification): number {
  if (notification.kind === 'cases') return notification.brokenTotal + notification.fixedTotal;
  if (notification.kind === 'failure-rate') return notification.risesTotal;
  return 'changes' in notification ? notification.changesTotal : 1;
}

export function buildOf(notification: Notification): string | undefined {
  return (notification.kind === 'readiness' ? notification.verdict.build : notification.build?.name) || undefined;
}

const BUILDS_OF = 'Builds of ';

/** Stands as the `module` of a notification about a product's builds, and of a favourite that asks for those. */
export function buildsSubject(product: string): string {
  return BUILDS_OF + product;
}

export function productOfSubject(module: string): string | undefined {
  return module.startsWith(BUILDS_OF) ? module.slice(BUILDS_OF.length) : undefined;
}
