import { randomUUID } from 'node:crypto';
import type { Page, PageQuery } from '../../model/api/endpoint';
import { maskPrivate } from '../../model/masking';
import type { Entities, Entity, EntityReader, Key, Transaction } from '../../platform/entities';
import { Changes } from '../../storage/changes';
import { digestOf } from '../../storage/keys';
import { Kind } from '../../storage/kind';
import { rewriteEach } from '../../storage/migration';
import { advanceIssue, fieldsOf, type Issue, type IssueEvent, type IssueFields, statusOf } from './rules/issue';

/** All issues share one group, so that a query sees an issue as soon as it is written. People write few of them. */
const ancestor = ['KnownIssues', 'all'];
const ISSUES = new Kind<string, Issue, { fixed: boolean; fields?: string }>('KnownIssue', (id) => [...ancestor, id]);

/** No key is written twice, so the reader can delete those that it has listed without a transaction. */
const CHANGES = new Changes<string, object>(
  'waivers',
  () => ancestor,
  (token) => token,
);

/** To be put with each change that may touch a waiver, so that readiness looks at the builds again. */
function changeEntity(): Entity {
  return CHANGES.entity(randomUUID(), {});
}

export function listWaiverChanges(entities: Entities, limit: number): Promise<Key[]> {
  return CHANGES.keys(entities, limit);
}

function issueEntity(issue: Issue) {
  return ISSUES.entity(issue.id, issue, {
    fixed: issue.fixedAt !== undefined,
    fields: digestOfFields(fieldsOf(issue)),
  });
}

function digestOfFields(fields: IssueFields): string {
  return digestOf(
    Object.entries(fields)
      .filter(([, value]) => value)
      .sort(),
  );
}

/** An issue that says just the same, and is not fixed. */
export async function findTwin(entities: Entities, fields: IssueFields): Promise<Issue | undefined> {
  const equal = { fixed: false, fields: digestOfFields(fields) };
  return (await ISSUES.query(entities, { ancestor, equal }, 1))[0]?.document;
}

export async function addIssue(entities: Entities, issue: Issue): Promise<void> {
  await entities.put([issueEntity(issue), ...(issue.waiver ? [changeEntity()] : [])]);
}

export function deleteIssue(transaction: Transaction, id: string): void {
  transaction.delete([ISSUES.key(id)]);
  transaction.put([changeEntity()]);
}

export function getIssue(reader: EntityReader, id: string): Promise<Issue | undefined> {
  return ISSUES.get(reader, id);
}

/** Newest first. */
export async function listActiveIssues(entities: Entities, nowMs: number): Promise<Issue[]> {
  const issues = await ISSUES.all(entities, { ancestor, equal: { fixed: false } });
  return issues.filter((issue) => statusOf(issue, nowMs) === 'active');
}

export function pageOfIssues(entities: Entities, fixed: boolean | undefined, query: PageQuery): Promise<Page<Issue>> {
  return ISSUES.page(entities, { ancestor, equal: { fixed } }, query, (issue) => issue);
}

/** Answers with the issue before and after, or undefined if there is none. */
export async function applyIssueEvent(
  transaction: Transaction,
  id: string,
  event: IssueEvent | ((issue: Issue) => IssueEvent),
): Promise<[before: Issue, after: Issue] | undefined> {
  const before = await getIssue(transaction, id);
  if (!before) return undefined;
  const after = advanceIssue(before, typeof event === 'function' ? event(before) : event);
  if (after !== before)
    transaction.put([issueEntity(after), ...(before.waiver || after.waiver ? [changeEntity()] : [])]);
  return [before, after];
}

/** A reason that quotes a secret would give it away, and would no longer match its failure, which is now read masked. */
export const maskKnownIssues = rewriteEach<Issue>('mask the reasons of known issues', ISSUES, ({ document }) => {
  const reason = document.reason && maskPrivate(document.reason);
  return reason === document.reason ? [] : [issueEntity({ ...document, reason })];
});
