import type { Page, PageQuery } from '../../../model/api/endpoint';
import { pickFields } from '../../../model/api/pick';
import { TestSummary } from '../../../model/api/tests';
import { NotFound } from '../../../model/errors';
import { MAX_INDEXED_BYTES, type Entity, type EntityReader, type Key } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { Kind } from '../../../storage/kind';
import { forEachBatch } from '../../../storage/migration';
import { positionOf, toPage } from '../../../storage/paging';
import type { Services } from '../../../storage/services';
import { EMPTY_SUMMARY, type ModuleSummary } from '../rules/module-summary';

export interface StoredTest {
  /** Rises with each change, so that a job can tell that another has been here since it read. */
  version: number;
  /** The ID of the block that holds the module's state. Absent before its first postsubmit run. */
  state?: string;
  /** That block itself, if it is small. Here each version replaces the last, where a stored block would stay for days. */
  packedState?: Buffer;
  /** When the job should come back even if no run has, in milliseconds. */
  dueAt?: number;
  /** Its runs are all gone, so nothing shows it. It stays so that `version` never repeats. */
  isEmpty?: boolean;
}

type TestIndexes = { name: string; passCount: number; failCount: number; summary: string };

const TESTS = new Kind<string, StoredTest, TestIndexes>('Test', (module) => [module]);

/** The root of a module's entity group. */
export function testKey(module: string): Key {
  return TESTS.key(module);
}

/** The module of any key in its group. */
export function moduleOfKey([, name]: Key): string {
  return name!;
}

/** What ingest writes for a module's first run. Only the alert job changes it afterwards. */
export function newTestEntity(module: string, empty?: StoredTest): Entity {
  return testEntity(module, { version: empty ? empty.version + 1 : 0 }, EMPTY_SUMMARY);
}

export function testEntity(
  module: string,
  { packedState, ...test }: StoredTest,
  summary: ModuleSummary,
): Entity<StoredTest> {
  if (test.isEmpty) return TESTS.entity(module, test);
  const indexes = { name: module, ...summaryIndexes(summary) };
  return { ...TESTS.entity(module, test, indexes, test.dueAt), bytes: packedState };
}

/** What a list projects on, and `summaryOf` reads. */
export function summaryIndexes({ passCount, failCount, ...summary }: ModuleSummary) {
  return { passCount, failCount, summary: encodeSummary(summary) };
}

type EncodedSummary = Omit<ModuleSummary, 'passCount' | 'failCount'>;

function encodeSummary(summary: EncodedSummary): string {
  const text = JSON.stringify(summary);
  return Buffer.byteLength(text) <= MAX_INDEXED_BYTES
    ? text
    : encodeSummary({ ...summary, builds: summary.builds.slice(1) });
}

export function summaryOf({ indexed }: Entity, now: number): TestSummary {
  const { staleAt = Infinity, builds, ...summary } = JSON.parse(String(indexed!.summary)) as EncodedSummary;
  return pickFields(TestSummary, {
    name: String(indexed!.name),
    passCount: Number(indexed!.passCount),
    failCount: Number(indexed!.failCount),
    ...summary,
    stale: now > staleAt,
    recentBuilds: builds.map(([build, status, failCount]) => ({ build, status, failCount })),
  });
}

export async function getTest(reader: EntityReader, module: string): Promise<StoredTest | undefined> {
  const [test] = await reader.get<StoredTest>([testKey(module)]);
  return test && { ...test.document!, packedState: test.bytes };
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
  const after = positionOf(cursor);
  const rows = await TESTS.sorted(
    entities,
    { orderBy: 'name', project: ['passCount', 'failCount', 'summary'], after },
    limit + 1,
  );
  return toPage(
    rows,
    limit,
    (row) => summaryOf(row, now),
    ({ indexed }) => String(indexed!.name),
  );
}

export async function listDueModules(entities: EntityStore, now: number, limit: number): Promise<string[]> {
  return (await TESTS.listDue(entities, now, limit)).map(({ key }) => moduleOfKey(key));
}

export async function requireTest(entities: EntityStore, module: string, now?: number): Promise<TestSummary> {
  const test = await getTestSummary(entities, module, now);
  if (!test) throw new NotFound('module', module);
  return test;
}

/** A step of a migration. One module may be a batch's worth of work. */
export function forEachModule(name: string, work: (services: Services, module: string) => Promise<unknown>) {
  return forEachBatch(name, TESTS, ([test], services) => work(services, moduleOfKey(test!.key)), 1);
}
