// Which plans a build needs.
import type { BuildRef, BuildVerdict, RequiredPlan, Requirements } from '../../../model/api/readiness';
import { groupBy } from '../../../model/lists';
import { matcherOf } from '../../../model/wildcard';
import { compareVersions } from '../../../model/versions';

/** Enough to span a plan that runs weekly on daily builds, and few enough that a dropped plan is soon forgotten. */
export const RECENT_BUILDS = 7;

export interface Needs {
  source: BuildVerdict['requirements'];
  plans: RequiredPlan[];
}

/**
 * Every rule that matches applies, and of two for one plan the stricter terms do. Undefined if none matches.
 * Pages write a plan's name in capitals, so people do too: it is spelt as in `ran`, the plans that the build has run.
 */
export function setNeeds(
  { rules }: Requirements,
  { product, brand = '' }: BuildRef,
  ran: readonly string[],
): Needs | undefined {
  const matching = rules.filter((rule) => matcherOf(rule.product)(product) && matcherOf(rule.brand)(brand));
  if (matching.length === 0) return undefined;
  const listed = matching.flatMap(({ plans }) => plans);
  const spelt = (plan: string) =>
    ran.includes(plan) ? plan : (ran.find((each) => each.toLowerCase() === plan.toLowerCase()) ?? plan);
  const plans = [...groupBy(listed, ({ plan }) => spelt(plan))].map(([plan, terms]) => ({
    plan,
    minVersion: newestVersion(terms.map(({ minVersion }) => minVersion)),
    userdebug: terms.every(({ userdebug }) => userdebug) || undefined,
  }));
  return { source: 'set', plans };
}

/** `earlier` are the plans that the recent builds ran whole, and `own` those that this one did. */
export function inferredNeeds(earlier: readonly string[], own: readonly string[]): Needs {
  const plans = [...new Set([...earlier, ...own])].sort().map(usualTerms);
  return { source: earlier.length > 0 ? 'inferred' : 'none', plans };
}

/** STS needs root, so it cannot run on a user build. */
export function usualTerms(plan: string): RequiredPlan {
  return { plan, userdebug: /^sts\b/i.test(plan) || undefined };
}

export function newestVersion(versions: readonly (string | undefined)[]): string | undefined {
  return versions
    .filter((version) => version !== undefined)
    .sort(compareVersions)
    .at(-1);
}
