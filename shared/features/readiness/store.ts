import { randomUUID } from 'node:crypto';
import type { BuildRef, Requirements } from '../../model/api/readiness';
import type { Entities, EntityReader, Key } from '../../platform/entities';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../storage/blocks';
import { Changes } from '../../storage/changes';
import type { EntityStore } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import { Kind } from '../../storage/kind';
import { jsonSection, parseSection } from '../../storage/sections';
import type { Findings } from './rules/findings';

interface StoredRequirements {
  rules: { product: string; brand?: string; plans: { plan: string; minVersion?: string; userdebug?: boolean }[] }[];
}

/** What the job last made of a build. No verdict is read from it. */
export interface BuildReview extends Pick<BuildRef, 'product' | 'brand' | 'build'> {
  version: string;
  ready: boolean;
  /** The ID of each plan's block of findings, by a digest of all that they follow from. */
  findings: Record<string, string>;
}

const REQUIREMENTS = new Kind<void, StoredRequirements>('Requirements', () => ['all']);
const REVIEWS = new Kind<BuildRef, BuildReview, { name: string[] }>('BuildReview', ({ product, brand = '', build }) => [
  digestOf(product, brand, build),
]);
/** A digest of the requirements and waivers with which the recent builds were last reviewed. */
const TERMS = new Kind<void, { digest: string }>('ReviewedTerms', () => ['all']);
/** No key is written twice, so the reader can delete those that it has listed without a transaction. */
const CHANGES = new Changes<string, object>(
  'requirements',
  () => REQUIREMENTS.key(),
  (token) => token,
);
const NEXT_EXPIRY = new Changes<void, object>('expiry', () => TERMS.key());

const FINDINGS: BlockDecoder<Findings> = {
  kind: 'Block',
  name: 'findings',
  sections: [0],
  decode: ([json]) => parseSection(json!),
};

export async function readRequirements(reader: EntityReader): Promise<Requirements> {
  return { rules: (await REQUIREMENTS.get(reader, undefined))?.rules ?? [] };
}

export function writeRequirements(entities: Entities, { rules }: Requirements): Promise<void> {
  return entities.put([REQUIREMENTS.entity(undefined, { rules }), CHANGES.entity(randomUUID(), {})]);
}

export function listRequirementChanges(entities: Entities, limit: number): Promise<Key[]> {
  return CHANGES.keys(entities, limit);
}

export function getReview(reader: EntityReader, ref: BuildRef): Promise<BuildReview | undefined> {
  return REVIEWS.get(reader, ref);
}

/** One for each brand, and those of the builds whose vendor has this name. */
export function listReviews(entities: Entities, { product, build }: BuildRef): Promise<BuildReview[]> {
  return REVIEWS.all(entities, { equal: { name: digestOf(product, build) } });
}

export function reviewKey(ref: BuildRef) {
  return REVIEWS.key(ref);
}

/** `vendor` is the product and build under which its runs on a generic system image are filed. */
export function reviewEntity(review: BuildReview, vendor: Partial<BuildRef>) {
  const names = [review, vendor].flatMap(({ product, build }) => (product ? digestOf(product, build) : []));
  return REVIEWS.entity(review, review, { name: [...new Set(names)] });
}

export function addFindings(blocks: BlockWriter, findings: Findings): string {
  return blocks.add('Block', [jsonSection(findings)]);
}

export async function readStoredFindings(entities: EntityStore, ref: BuildRef, digest: string) {
  const id = (await getReview(entities, ref))?.findings[digest];
  return id === undefined ? undefined : (await readBlocks(entities, FINDINGS, [id]))[0];
}

export async function getReviewedTerms(reader: EntityReader): Promise<string | undefined> {
  return (await TERMS.get(reader, undefined))?.digest;
}

/** `dueAt` is when the next waiver expires, which an idle job would not otherwise notice. */
export function putReviewedTerms(entities: Entities, digest: string | undefined, dueAt?: number): Promise<void> {
  return entities.transact(async (transaction) => {
    if (digest === undefined) transaction.delete([TERMS.key()]);
    else transaction.put([TERMS.entity(undefined, { digest })]);
    if (digest === undefined || dueAt === undefined) transaction.delete([NEXT_EXPIRY.key()]);
    else transaction.put([NEXT_EXPIRY.entity(undefined, {}, { dueAt })]);
  });
}
