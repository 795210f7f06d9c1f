import { randomUUID } from 'node:crypto';
import type { EntityReader, Transaction } from '../../platform/entities';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../storage/blocks';
import type { EntityStore } from '../../storage/entity-store';
import { invertedTime } from '../../storage/keys';
import { Kind } from '../../storage/kind';
import { jsonSection, parseSection } from '../../storage/sections';
import type { Commit } from '../../storage/versioned';
import type { Review } from './rules/review';
import type { Session } from './rules/use';

/** Points to the block that holds the content. */
interface Head {
  version: string;
  block?: string;
}

/** The sessions of the plan runs that began in one period. */
const PERIODS = new Kind<string, Head>('DeviceUse', (period) => [period]);
const REVIEWS = new Kind<string, Head & { product: string }, { hasSuspects: boolean }>('DeviceReview', (product) => [
  product,
]);

/** A plan run's ID begins with its inverted start in hex, of which this many digits stay the same for 19 hours. */
const PERIOD_DIGITS = 5;
const PERIOD_MICROSECONDS = 16 ** (invertedTime(0).length - PERIOD_DIGITS);
/** Thirty days. */
const RECENT_PERIODS = 38;
/** A retry lies in the period of its first attempt, which is seldom longer ago than this. */
const PERIODS_OF_RETRIES = 18;

const ABSENT: Head = { version: 'absent' };

function decoderOf<Content extends object>(name: string): BlockDecoder<Content> {
  return { kind: 'Block', name, sections: [0], decode: ([json]) => parseSection(json!) };
}

function headOf(blocks: BlockWriter, content: object): Head {
  return { version: randomUUID(), block: blocks.add('Block', [jsonSection(content)]) };
}

export function periodOf(planRunId: string): string {
  return planRunId.slice(0, PERIOD_DIGITS);
}

export async function getPeriod(reader: EntityReader, period: string): Promise<Head> {
  return (await PERIODS.get(reader, period)) ?? ABSENT;
}

export async function readSessions(entities: EntityStore, periods: readonly Head[]): Promise<Session[]> {
  const ids = periods.flatMap(({ block }) => block ?? []);
  return (await readBlocks(entities, decoderOf<Session[]>('device-sessions'), ids)).flat();
}

export function preparePeriod(blocks: BlockWriter, period: string, sessions: Session[]): Commit {
  if (sessions.length === 0) return (transaction) => transaction.delete([PERIODS.key(period)]);
  const entity = PERIODS.entity(period, headOf(blocks, sessions));
  return (transaction) => transaction.put([entity]);
}

/** Of the last thirty days of testing. Time in which the lab stood idle does not count. */
export async function recentSessions(entities: EntityStore): Promise<Session[]> {
  const periods = await PERIODS.query(entities, {}, RECENT_PERIODS);
  return readSessions(
    entities,
    periods.map(({ document }) => document),
  );
}

/** Those that began from `from` up to `to`, which are ISO times. */
export async function sessionsBetween(entities: EntityStore, { from, to }: { from: string; to: string }) {
  const [first, end] = [Date.parse(from) * 1000, Date.parse(to) * 1000];
  const keyAt = (time: number) => PERIODS.key(periodOf(invertedTime(time)));
  const range = {
    after: keyAt(end + PERIOD_MICROSECONDS),
    before: keyAt(first - PERIODS_OF_RETRIES * PERIOD_MICROSECONDS),
  };
  const sessions = await readSessions(entities, await PERIODS.all(entities, range));
  return sessions.filter(({ startedAt }) => startedAt >= first && startedAt < end);
}

export async function getReviewHead(reader: EntityReader, product: string): Promise<Head> {
  return (await REVIEWS.get(reader, product)) ?? ABSENT;
}

export async function readReview(entities: EntityStore, { block }: Head): Promise<Review> {
  if (!block) return { cells: [], suspects: [] };
  return (await readBlocks(entities, decoderOf<Review>('device-review'), [block]))[0]!;
}

export function prepareReview(blocks: BlockWriter, product: string, review: Review) {
  if (review.cells.length === 0) return (transaction: Transaction) => transaction.delete([REVIEWS.key(product)]);
  const head = { ...headOf(blocks, review), product };
  const entity = REVIEWS.entity(product, head, { hasSuspects: review.suspects.length > 0 });
  return (transaction: Transaction) => transaction.put([entity]);
}

export async function reviewsWithSuspects(entities: EntityStore): Promise<(Review & { product: string })[]> {
  const heads = await REVIEWS.all(entities, { equal: { hasSuspects: true } });
  return Promise.all(heads.map(async (head) => ({ product: head.product, ...(await readReview(entities, head)) })));
}
