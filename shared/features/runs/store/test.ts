import type { Page, PageQuery } from '../../../model/api/endpoint';
import type { TestSummary } from '../../../model/api/tests';
import { NotFound } from '../../../model/errors';
import { MAX_INDEXED_BYTES, type Entity, type EntityReader } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf } from '../../../storage/keys';
import { positionOf, toPage } from '../../../storage/paging';
import { EMPTY_SUMMARY, type ModuleSummary } from '../rules/module-summary';
import { testKey } from './keys';

export interface StoredTest {
  /** Rises with each change, so that a job can tell that another has been here since it read. */
  version: number;
  /** The ID of the block that holds the module's state. Absent before its first postsubmit run. */
  state?: string;
  /** When the job should come back even if no run has, in milliseconds. */
  dueAt?: number;
  /** Its runs are all gone, so nothing shows it. It stays so that `version` never repeats. */
  isEmpty?: boolean;
}

/** What ingest writes for a module's first run. Only the alert job changes it afterwards. */
export function newTestEntity(module: string, empty?: StoredTest): Entity {
  return testEntity(module, { version: empty ? empty.version + 1 : 0 }, EMPTY_SUMMARY);
}

/** The last time that an ISO date of the usual width, and so of the right order, can hold. */
const LAST_SORTABLE_TIME = Date.UTC(9999, 0);

export function testEntity(
  module: string,
  test: StoredTest,
  { passCount, failCount, ...summary }: ModuleSummary,
): Entity<StoredTest> {
  if (test.isEmpty) return { key: testKey(module), document: test };
  const dueAt = test.dueAt === undefined ? undefined : new Date(Math.min(test.dueAt, LAST_SORTABLE_TIME));
  return {
    key: testKey(module),
    indexed: {
      name: module,
      passCount,
      failCount,
      summary: encodeSummary(summary),
      ...(dueAt && { due: `${dueAt.toISOString()}-${digestOf(module)}` }),
    },
    document: test,
  };
}

type EncodedSummary = Omit<ModuleSummary, 'passCount' | 'failCount'>;

function encodeSummary(summary: EncodedSummary): string {
  const text = JSON.stringify(summary);
  return Buffer.byteLength(text) <= MAX_INDEXED_BYTES
    ? text
    : encodeSummary({ ...summary, builds: summary.builds.slice(1) });
}

function summaryOf({ indexed }: Entity, now: number): TestSummary {
  const { staleAt = Infinity, builds, ...summary } = JSON.parse(String(indexed!.summary)) as EncodedSummary;
  return {
    name: String(indexed!.name),
    passCount: Number(indexed!.passCount),
    failCount: Number(indexed!.failCount),
    ...summary,
    stale: now > staleAt,
    recentBuilds: builds.map(([build, status, failCount]) => ({ build, status, failCount })),
  };
}

export async function getTest(reader: EntityReader, module: string): Promise<StoredTest | undefined> {
  const [test] = await reader.get<StoredTest>([testKey(module)]);
  return test?.document;
}

export async function getTestSummary(
  entities: EntityStore,
  module: string,
  now = Date.now(),
): Promise<TestSummary | undefined> {
  const [test] = await entities.get([testKey(module)]);
  return test?.indexed && summaryOf(test, now);
}

/** A projection, so it never loads a module's breakages. */
export async function listTests(
  entities: EntityStore,
  { limit, cursor }: PageQuery,
  now = Date.now(),
): Promise<Page<TestSummary>> {
  const project = ['passCount', 'failCount', 'summary'];
  const after = positionOf(cursor);
  const rows = await entities.querySorted({ kind: 'Test', orderBy: 'name', project, after, limit: limit + 1 });
  return toPage(
    rows,
    limit,
    (row) => summaryOf(row, now),
    ({ indexed }) => String(indexed!.name),
  );
}

export async function listDueModules(entities: EntityStore, now: number, limit: number): Promise<string[]> {
  const rows = await entities.querySorted({ kind: 'Test', orderBy: 'due', before: new Date(now).toISOString(), limit });
  return rows.map(({ indexed }) => String(indexed!.name));
}

export async function requireTest(entities: EntityStore, module: string, now?: number): Promise<TestSummary> {
  const test = await getTestSummary(entities, module, now);
  if (!test) throw new NotFound('module', module);
  return test;
}
