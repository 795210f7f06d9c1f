import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/breakages';
import type { Page, QueryOf } from '../../../model/api/endpoint';
import { Problem } from '../../../model/errors';
import { firstIndexWhere } from '../../../model/lists';
import { isInScope } from '../../../model/product';
import { matchesVariant, type Variant, variantKey } from '../../../model/run';
import { isoTimeOf } from '../../../model/upload';
import { type EntityStore, withOwnCache } from '../../../storage/entity-store';
import { digestOf } from '../../../storage/keys';
import { cursorOf, pageOfList, positionOf, toPage } from '../../../storage/paging';
import type { Services } from '../../../storage/services';
import { type Issue, listActiveIssues, noteOf } from '../../issues';
import { type ModuleOwners, ownerFinder, readOwnership } from '../../owners';
import { finderFor, readCaseRecords } from '../case-standing';
import type { Records } from '../rules/case-table';
import { describeFlakiness, flakinessOf } from '../rules/flakiness';
import { liveVariants, newestBuild, type BreakageEntry, type VariantState } from '../rules/module-state';
import { isFlaking, lastFix } from '../rules/telling';
import { readPage, readRecords, requireState } from '../store/module-state';

/** A filter looks through this many stored pages, 100,000 breakages, before it answers with a place to go on from. */
const MAX_SEARCHED_PAGES = 25;

interface Source {
  entities: EntityStore;
  module: string;
  issues: Issue[];
  owners: ModuleOwners;
  variants: VariantState[];
}

async function openModule({ entities, now }: Services, module: string): Promise<Source> {
  const [state, issues, ownership] = await Promise.all([
    requireState(entities, module),
    listActiveIssues(entities, now()),
    readOwnership(entities),
  ]);
  return { entities, module, issues, owners: ownerFinder(ownership)(module), variants: liveVariants(state) };
}

/** Issues are matched as they are now, so a new one shows before the next alert job. */
async function describer({ entities, module, issues, owners }: Source, state: VariantState) {
  const findIssues = finderFor(issues, module, state.variant, state);
  const { records, builds, newest }: Records = await readRecords(entities, newestBuild(state).table);
  return ({ name, message, cluster, flakesElsewhere, record: index }: BreakageEntry): api.Breakage => {
    const record = records[index]!;
    const { first, last, builds: failedBuilds, runId, labFault } = record.streak!;
    const [issue] = findIssues({ name, message, cluster, fixedIn: lastFix({ record, builds }) });
    return {
      case: name,
      ...state.variant,
      firstFailedBuild: builds[first]!.build,
      firstFailedAt: isoTimeOf(builds[first]!.startedAt),
      lastPassedBuild: record.lastPassed === undefined ? null : builds[record.lastPassed]!.build,
      lastFailedBuild: builds[last]!.build,
      failedBuilds,
      runId,
      message,
      cluster,
      isNew: first === newest,
      flaky: flakesElsewhere ?? isFlaking(record),
      labFault,
      knownIssue: issue && noteOf(issue),
      owner: owners.of({ name, cluster }),
    };
  };
}

/** The index of the stored page that would hold this name. */
function pageIndexOf({ pages }: VariantState, name: string): number {
  return Math.max(firstIndexWhere(pages.length, (at) => pages[at]!.first > name) - 1, 0);
}

/** A cursor holds a variant and a name, and not an offset, since the alert job may change the list between pages. */
function listPositionOf(variant: Variant, name: string): string {
  return digestOf(variantKey(variant)) + name;
}

async function listBreakages(source: Source, query: QueryOf<typeof api.listBreakages>): Promise<Page<api.Breakage>> {
  const { limit, cursor, cluster, known } = query;
  const variants = source.variants.filter(({ variant }) =>
    query.product
      ? matchesVariant({ ...query, brand: undefined }, variant) && isInScope(query, variant)
      : matchesVariant(query, variant),
  );
  const place = positionOf(cursor);
  const start = place ? variants.findIndex(({ variant }) => place.startsWith(listPositionOf(variant, ''))) : 0;
  if (start < 0) throw new Problem(400, 'The cursor is not one that this list gave out, or its variant has gone.');

  const found: api.Breakage[] = [];
  const pageOfFound = () =>
    toPage(
      found,
      limit,
      (item) => item,
      (item) => listPositionOf(item, item.case),
    );
  let searched = 0;
  for (const [at, state] of variants.slice(start).entries()) {
    if (state.pages.length === 0) continue;
    const after = place && at === 0 ? place.slice(listPositionOf(state.variant, '').length) : undefined;
    const describe = await describer(source, state);
    for (const { id } of state.pages.slice(pageIndexOf(state, after ?? ''))) {
      const entries = await readPage(id === state.pages[0]!.id ? source.entities : withOwnCache(source.entities), id);
      for (const entry of entries) {
        if ((after !== undefined && entry.name <= after) || (cluster ?? entry.cluster) !== entry.cluster) continue;
        const breakage = describe(entry);
        if (known === !breakage.knownIssue) continue;
        if (found.push(breakage) > limit) return pageOfFound();
      }
      if (state.pages.length > 1 && ++searched === MAX_SEARCHED_PAGES) {
        return { nextCursor: cursorOf(listPositionOf(state.variant, entries.at(-1)!.name)), ...pageOfFound() };
      }
    }
  }
  return pageOfFound();
}

async function describeCase(source: Source, state: VariantState, name: string): Promise<api.CaseState[]> {
  const { records, builds } = await readCaseRecords(source.entities, newestBuild(state), [name]);
  const [record] = records;
  if (!record || (!record.streak && record.lastPassed === undefined)) return [];
  const entries = record.streak ? await readPage(source.entities, state.pages[pageIndexOf(state, name)]!.id) : [];
  const entry = entries.find((each) => each.name === name);
  return [
    {
      ...state.variant,
      ...describeFlakiness(record),
      status: record.streak ? 'broken' : 'passing',
      flaky: flakinessOf(record.outcomes).flaky,
      lastPassedBuild: record.lastPassed === undefined ? null : builds[record.lastPassed]!.build,
      breakage: entry && (await describer(source, state))(entry),
    },
  ];
}

export const caseRoutes: Route[] = [
  route(api.listBreakages, async ({ params, query }, services) =>
    listBreakages(await openModule(services, params.module), query),
  ),

  route(api.listCaseStates, async ({ params, query }, services) => {
    const source = await openModule(services, params.module);
    const states = await Promise.all(source.variants.map((state) => describeCase(source, state, query.name)));
    return pageOfList(states.flat(), query);
  }),
];
