// The failures that are open now. As a rule they come from the briefs, so the cost follows what fails, and not the
// number of modules or the length of their history.
import pMap from 'p-map';
import { isInScope, type ProductScope } from '../../model/product';
import { cached, type EntityStore } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import type { Services } from '../../storage/services';
import { listBriefs, scanBreakages } from '../breakages';
import { reasonOf } from '../cases';
import { listActiveIssues } from '../issues';
import { ownerFinder, readOwnership } from '../owners';
import { findAwaitingReview, getTest } from '../runs';
import { groupFailures, type FailureGroup, type GroupContext, type VariantBreakages } from './rules/groups';
import type { OpenFailures } from './rules/queue';

const MODULES_AT_ONCE = 8;
const BYTES_A_GROUP = 1000;

export async function readOpenFailures(
  { entities, now }: Services,
  { product, brand }: ProductScope = {},
): Promise<OpenFailures> {
  const scope = { product, brand };
  const [briefs, active, ownership] = await Promise.all([
    listBriefs(entities),
    listActiveIssues(entities, now()),
    readOwnership(entities),
  ]);
  // The known issues have changed since these briefs were made.
  const outdated = await findAwaitingReview(
    entities,
    briefs.map(({ module }) => module),
  );
  const issues = new Map(active.map((issue) => [issue.id, issue]));
  const ownersOf = ownerFinder(ownership);
  let settings: string | undefined;
  const groups = await pMap(
    briefs,
    async ({ module, variants, causes = {} }) => {
      const context = { module, owners: ownersOf(module), issues, causes };
      if (!variants || outdated.has(module))
        return readWhole(entities, context, scope, (settings ??= digestOf(active, ownership, scope)));
      await entities.pace();
      return groupFailures(
        variants.filter(({ variant }) => isInScope(scope, variant)),
        context,
      );
    },
    { concurrency: MODULES_AT_ONCE },
  );
  return { groups: groups.flat(), issues, ownership };
}

/** Each group has its owner, and the time at which it began. */
export async function listOpenFailures(services: Services, scope?: ProductScope): Promise<FailureGroup[]> {
  return (await readOpenFailures(services, scope)).groups;
}

/** `settings` stands for all that the answer depends on besides the module's state. */
async function readWhole(entities: EntityStore, context: GroupContext, scope: ProductScope, settings: string) {
  const { module, issues } = context;
  const test = await getTest(entities, module);
  const bytesOf = (groups: FailureGroup[]) => (groups.length + 1) * BYTES_A_GROUP;
  return cached(entities, `failure-groups:${digestOf(module, test?.state, settings)}`, bytesOf, async () => {
    const lists: VariantBreakages[] = [];
    const causes: GroupContext['causes'] = {};
    for await (const { variant, breakages } of scanBreakages(entities, module, test, [...issues.values()])) {
      if (!isInScope(scope, variant)) continue;
      // The messages of a flood would not fit in memory together.
      const briefs = breakages.map(({ message, site, ...brief }) => {
        causes[brief.cluster] ??= { reason: reasonOf(message), site };
        return brief;
      });
      lists.push({ variant, breakages: briefs });
    }
    return groupFailures(lists, { ...context, causes });
  });
}
