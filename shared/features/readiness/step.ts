// Stores the findings of builds that have changed, and tells when one becomes ready or stops being so.
import { randomUUID } from 'node:crypto';
import type { BuildRef } from '../../model/api/readiness';
import { groupBy } from '../../model/lists';
import { buildsSubject } from '../../model/notification';
import type { EntityReader } from '../../platform/entities';
import { digestOf } from '../../storage/keys';
import type { Services } from '../../storage/services';
import type { Step } from '../../storage/step';
import { swapVersion } from '../../storage/versioned';
import { listWaiverChanges } from '../issues';
import { putNotifications } from '../notifications';
import { clearPlanChanges, listPlanChanges } from '../plans';
import { digestOfQuestion, findingsOf } from './findings';
import { Judge } from './judge';
import { findBuilds } from './list';
import { partsOf } from './rules/counting';
import * as store from './store';

const CHANGES_PER_JOB = 200;
/** A change of requirements or waivers is told of this many builds, those tested last. */
const WATCHED_BUILDS = 60;

export const reviewBuilds: Step = async (services, deadline) => {
  const { entities, now } = services;
  const changes = await listPlanChanges(entities, 'readiness', CHANGES_PER_JOB);
  let reviewed = 0;
  for (const ofBuild of groupBy(changes, ({ product, build }) => JSON.stringify([product, build])).values()) {
    if (now() > deadline) return reviewed;
    const { product, build } = ofBuild[0]!;
    const { shelf } = await Judge.open(services);
    const refs = [...(await shelf.refsOf({ product, build })), ...(await store.listReviews(entities, ofBuild[0]!))];
    const distinct = new Map(
      refs.map(({ product, brand, build }) => [digestOf(product, brand ?? '', build), { product, brand, build }]),
    );
    for (const ref of distinct.values()) await reviewBuild(services, ref);
    for (const change of ofBuild) await clearPlanChanges(entities, 'readiness', [change]);
    reviewed++;
  }
  // Listed before the terms are read, so that a change that comes meanwhile stays.
  const lists = [listWaiverChanges, store.listRequirementChanges].map((list) => list(entities, CHANGES_PER_JOB));
  const ofTerms = (await Promise.all(lists)).flat();
  reviewed += await reviewUnderNewTerms(services, deadline);
  if (ofTerms.length > 0 && now() <= deadline) await entities.delete(ofTerms);
  return reviewed;
};

/** Only a product with requirements is told of, so a lab without any spends two lookups here. */
async function reviewUnderNewTerms(services: Services, deadline: number): Promise<number> {
  const { entities, now } = services;
  const [{ rules }, last] = await Promise.all([store.readRequirements(entities), store.getReviewedTerms(entities)]);
  if (rules.length === 0 && last === undefined) return 0;
  const { requirements, waivers } = await Judge.open(services);
  const digest = rules.length > 0 ? digestOf(requirements, waivers) : undefined;
  if (digest === last) return 0;
  const { refs } = await findBuilds(services, { limit: WATCHED_BUILDS });
  for (const [at, ref] of refs.entries()) {
    if (now() > deadline) return at;
    await reviewBuild(services, ref);
  }
  const expiries = waivers.flatMap(({ expiresAt }) => (expiresAt ? Date.parse(expiresAt) : []));
  await store.putReviewedTerms(entities, digest, expiries.length > 0 ? Math.min(...expiries) : undefined);
  return refs.length;
}

function reviewBuild(services: Services, ref: BuildRef): Promise<void> {
  const { entities } = services;
  async function read(reader: EntityReader) {
    const last = await store.getReview(reader, ref);
    return { last, version: last?.version ?? 'absent' };
  }
  return swapVersion(services, read, async ({ last }, blocks) => {
    // Read after the review, so that of two jobs the one that knows less cannot have the last word.
    const judge = await Judge.open(services);
    const [{ questions }, verdict] = await Promise.all([judge.questionsOf(ref), judge.verdictOf(ref)]);
    const { ready, summary, requirements, testedAt, vendorFingerprint } = verdict;
    const findings: Record<string, string> = {};
    for (const question of questions.filter(({ planRuns }) => planRuns.length > 0)) {
      const digest = digestOfQuestion(question);
      if (digest) findings[digest] = store.addFindings(blocks, await findingsOf(entities, question));
    }
    const isSame = testedAt ? last?.ready === ready && digestOf(last.findings) === digestOf(findings) : !last;
    if (isSame) return undefined;
    const review = { ...ref, ready, findings, version: randomUUID() };
    const isNews = requirements === 'set' && ready !== (last?.ready ?? false);
    const notification = {
      kind: 'readiness' as const,
      module: buildsSubject(ref.product),
      identity: review.version,
      verdict: { ...ref, ready, summary },
    };
    return async (transaction) => {
      if (isNews) await putNotifications(services, transaction, [notification]);
      if (testedAt) transaction.put([store.reviewEntity(review, partsOf(vendorFingerprint))]);
      else transaction.delete([store.reviewKey(ref)]);
    };
  });
}
