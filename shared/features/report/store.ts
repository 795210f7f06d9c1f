import type { Figures } from '../../model/api/report';
import type { ProductScope } from '../../model/product';
import type { Entities } from '../../platform/entities';
import { digestOf, invertedTime } from '../../storage/keys';
import { Kind } from '../../storage/kind';
import type { Pinned } from '../../storage/pinned';

export interface Subscription {
  userId: string;
  /** The local administrator has none, and is mailed at VTS_LOCAL_EMAIL. */
  email?: string;
  product?: string;
  brand?: string;
}

/** Home's figures as a day of the job began: of all products, and of each that can be chosen. */
export interface DayFigures {
  atMs: number;
  scopes: { scope: Pinned<ProductScope, 'product' | 'brand'>; figures: Pinned<Figures, StoredFigures> }[];
}
type StoredFigures = 'failingModules' | 'newCount' | 'failCount' | 'flakyCount' | 'passCount' | 'staleModules';

const SUBSCRIPTIONS = new Kind<string, Subscription>('ReportSubscription', (userId) => [digestOf(userId)]);
/** By `dayOf`, newest first. */
const FIGURES = new Kind<number, DayFigures>('DayFigures', (day) => [invertedTime(day * 1000)]);

export function getSubscription(entities: Entities, userId: string): Promise<Subscription | undefined> {
  return SUBSCRIPTIONS.get(entities, userId);
}

export function putSubscription(entities: Entities, subscription: Subscription): Promise<void> {
  return entities.put([SUBSCRIPTIONS.entity(subscription.userId, subscription)]);
}

export function deleteSubscription(entities: Entities, userId: string): Promise<void> {
  return entities.delete([SUBSCRIPTIONS.key(userId)]);
}

export function allSubscriptions(entities: Entities): Promise<Subscription[]> {
  return SUBSCRIPTIONS.all(entities);
}

export async function hasFigures(entities: Entities, day: number): Promise<boolean> {
  return (await FIGURES.get(entities, day)) !== undefined;
}

/** The first of a day stay. */
export async function insertFigures(entities: Entities, day: number, figures: DayFigures): Promise<void> {
  await entities.insert(FIGURES.entity(day, figures));
}

/** Of the days after `day`, newest first. */
export function figuresAfter(entities: Entities, day: number): Promise<DayFigures[]> {
  return FIGURES.all(entities, { before: FIGURES.key(day) });
}
