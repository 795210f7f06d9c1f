// All the failures of a build or a plan run, in one list.
import pMap from 'p-map';
import type { FailurePage, FailureQuery } from '../../model/api/readiness';
import { groupBy } from '../../model/lists';
import { variantKey } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { pageOfList } from '../../storage/paging';
import { findLastPasses } from '../breakages';
import { findingsOf, type Question } from './findings';
import type { Cover } from './rules/cover';
import { arrange, countUnlisted, rowsOf, type Row } from './rules/failure-rows';

const CONCURRENT_MODULES = 32;

export async function listFailures(
  entities: EntityStore,
  { questions, build, cover }: { questions: readonly Question[]; build: string; cover: Cover },
  query: FailureQuery,
): Promise<FailurePage> {
  const asked = questions.filter(({ planRuns }) => planRuns.length > 0);
  const findings = await Promise.all(asked.map((question) => findingsOf(entities, question)));
  const all = findings.flatMap((ofPlan, at) => rowsOf(asked[at]!.planRuns[0]!.summary.plan, ofPlan, cover));
  const { rows, ...counts } = arrange(all, query);
  const { items, nextCursor } = pageOfList(rows, query);
  const lastPasses = await lastPassesOf(entities, items, build);
  return {
    items: items.map((row) => {
      const { subject, ...failure } = row;
      return { ...failure, lastPassedBuild: lastPasses.get(row) };
    }),
    nextCursor,
    ...counts,
    unlisted: findings.reduce((sum, each) => sum + countUnlisted(each), 0),
  };
}

async function lastPassesOf(entities: EntityStore, rows: readonly Row[], build: string) {
  const found = new Map<Row, string | null | undefined>();
  async function look(ofCell: Row[]): Promise<void> {
    const { module, subject: variant } = ofCell[0]!;
    const names = ofCell.map((row) => row.case);
    const builds = await findLastPasses(entities, { module, variant, build }, names);
    ofCell.forEach((row, at) => found.set(row, builds?.[at]));
  }
  const cells = groupBy(rows, ({ module, subject }) => variantKey(subject) + module).values();
  await pMap(cells, look, { concurrency: CONCURRENT_MODULES });
  return found;
}
