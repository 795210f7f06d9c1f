import type { Variant } from '../../model/run';
import { withOwnCache, type EntityStore } from '../../storage/entity-store';
import type { Issue } from '../issues';
import type { StoredTest } from '../runs';
import { finderFor } from './case-standing';
import { liveVariants, newestBuild, type BriefBreakage } from './rules/module-state';
import { briefOf } from './rules/open-breakages';
import { lastFix } from './rules/telling';
import { readPage, readRecords, readState } from './store/module-state';

export interface OpenBreakage extends BriefBreakage {
  message?: string;
  site?: string;
  runId: string;
}

/** All of a module's breakages, a page at a time. `issues` are matched now, and need not have been through the job. */
export async function* scanBreakages(
  entities: EntityStore,
  module: string,
  test: StoredTest | undefined,
  issues: readonly Issue[],
): AsyncGenerator<{ variant: Variant; breakages: OpenBreakage[] }> {
  for (const state of liveVariants(await readState(entities, test))) {
    if (state.pages.length === 0) continue;
    const findIssues = finderFor(issues, module, state.variant, state);
    const table = await readRecords(entities, newestBuild(state).table);
    for (const [at, { id }] of state.pages.entries()) {
      const entries = await readPage(at === 0 ? entities : withOwnCache(entities), id);
      const breakages = entries.map((entry) => {
        const record = table.records[entry.record]!;
        const covering = findIssues({ ...entry, fixedIn: lastFix({ record, builds: table.builds }) });
        const issueIds = covering.map((issue) => issue.id);
        return {
          ...briefOf(entry, table, issueIds),
          message: entry.message,
          site: entry.site,
          runId: record.streak!.runId,
        };
      });
      yield { variant: state.variant, breakages };
      await entities.pace();
    }
  }
}
