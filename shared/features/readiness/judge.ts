// Gives builds their verdicts, from their plan runs, the requirements and the waivers as they are now.
import type { BuildRef, PlanDetail, Readiness, RequiredPlan, Requirements } from '../../model/api/readiness';
import { Problem } from '../../model/errors';
import { groupBy } from '../../model/lists';
import { cached } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import type { Services } from '../../storage/services';
import { listActiveIssues, type Issue } from '../issues';
import type { StoredPlanRun } from '../plans';
import { digestOfQuestion, findingsOf, type Question } from './findings';
import { imageOf } from './rules/counting';
import { coverOf, type Cover } from './rules/cover';
import { inferredNeeds, setNeeds, usualTerms } from './rules/requirements';
import { judgeBuild, judgePlan } from './rules/verdict';
import { Shelf } from './shelf';
import { readRequirements } from './store';

type PlanQuestion = Question & { required: RequiredPlan; isRequired: boolean };

/** It serves one request or job, and keeps what that has read. */
export class Judge {
  readonly waivers: Issue[];
  readonly cover: Cover;
  private readonly waiversDigest: string;

  private constructor(
    private readonly services: Services,
    readonly shelf: Shelf,
    readonly requirements: Requirements,
    issues: readonly Issue[],
  ) {
    this.waivers = issues.filter(({ waiver }) => waiver);
    this.waiversDigest = digestOf(this.waivers);
    this.cover = coverOf(issues);
  }

  static async open(services: Services, everything?: readonly StoredPlanRun[]): Promise<Judge> {
    const { entities, now } = services;
    const [requirements, issues] = await Promise.all([readRequirements(entities), listActiveIssues(entities, now())]);
    return new Judge(services, new Shelf(entities, everything), requirements, issues);
  }

  /** Fills in the brand, where only one has the build. */
  async resolve({ product, brand, build }: BuildRef): Promise<BuildRef> {
    const refs = brand ? [{ product, brand, build }] : await this.shelf.refsOf({ product, build });
    if (refs.length === 1) return refs[0]!;
    const brands = refs.map((ref) => ref.brand).join(', ');
    throw new Problem(400, `Several brands have this product and build. Give one as the brand: ${brands}.`);
  }

  /** What to ask of each plan that the build needs or has run. */
  async questionsOf(ref: BuildRef) {
    const planRuns = await this.shelf.planRunsOf(ref);
    const summaries = planRuns.map(({ summary }) => summary);
    const image = imageOf(summaries);
    const ranWhole = summaries.filter(({ filtered }) => !filtered).map(({ plan }) => plan);
    const byPlan = groupBy(planRuns, ({ summary }) => summary.plan);
    const needs =
      setNeeds(this.requirements, ref, [...byPlan.keys()]) ??
      inferredNeeds(await this.shelf.earlierPlans(ref, planRuns), ranWhole);
    const others = [...byPlan.keys()].sort().filter((plan) => !needs.plans.some((each) => each.plan === plan));
    const questions = [...needs.plans, ...others.map(usualTerms)].map((required, at): PlanQuestion => ({
      required,
      isRequired: at < needs.plans.length,
      planRuns: byPlan.get(required.plan) ?? [],
      terms: image && { ref, image, required },
    }));
    const testedAt = summaries.map(({ startedAt, endedAt = startedAt }) => endedAt).sort();
    return { questions, image, source: needs.source, testedAt: testedAt.at(-1) };
  }

  async verdictOf(ref: BuildRef): Promise<Readiness> {
    const { questions, image, source, testedAt } = await this.questionsOf(ref);
    const plans = await Promise.all(questions.map((question) => this.planOf(question)));
    const { target, type, ...provenance } = image ?? {};
    return { ...ref, ...judgeBuild(source, plans), requirements: source, testedAt, ...provenance, plans };
  }

  private async planOf(question: PlanQuestion): Promise<PlanDetail> {
    const { entities } = this.services;
    const { required, isRequired, planRuns } = question;
    const judge = async () => judgePlan(required.plan, await findingsOf(entities, question), this.cover);
    const digest = planRuns.length > 0 && digestOfQuestion(question);
    const bytesOf = (verdict: object) => JSON.stringify(verdict).length;
    const verdict = await (digest ? cached(entities, `plan-${digest}${this.waiversDigest}`, bytesOf, judge) : judge());
    return { ...required, ...verdict, required: isRequired };
  }
}
