import { LIMITS } from '../../../model/limits';
import { matcherOf } from '../../../model/wildcard';
import type { Entity, EntityReader, Key, Transaction } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { keyName } from '../../../storage/keys';
import { allDocuments } from '../../../storage/paging';
import type { Services } from '../../../storage/services';
import { listTests, reviewEntity } from '../../runs';
import { statusOf, type Issue } from '../rules/coverage';

/** All issues share one group, so that a query sees an issue as soon as it is written. People write few of them. */
export const ISSUES = { kind: 'KnownIssue', ancestor: ['KnownIssues', 'all'] };

export function issueKey(id: string): Key {
  return [...ISSUES.ancestor, ISSUES.kind, keyName(id)];
}

export function issueEntity(issue: Issue): Entity<Issue> {
  return { key: issueKey(issue.id), indexed: { fixed: issue.fixedAt !== undefined }, document: issue };
}

export async function getIssue(reader: EntityReader, id: string): Promise<Issue | undefined> {
  return (await reader.get<Issue>([issueKey(id)]))[0]?.document;
}

/** Newest first. */
export async function listActiveIssues(entities: EntityStore, now: number): Promise<Issue[]> {
  const issues = await allDocuments<Issue>(entities, { ...ISSUES, equal: { fixed: false } });
  return issues.filter((issue) => statusOf(issue, now) === 'active');
}

/** Applies `change` atomically, and answers with the issue before and after, or undefined if there is none. */
export function changeIssue(
  services: Services,
  id: string,
  change: (issue: Issue) => Issue,
): Promise<[before: Issue, after: Issue] | undefined> {
  return services.entities.transact(async (transaction) => {
    const issue = await getIssue(transaction, id);
    if (!issue) return undefined;
    const changed = change(issue);
    transaction.put([issueEntity(changed)]);
    return [issue, changed];
  });
}

export async function reopenIssue(transaction: Transaction, id: string): Promise<void> {
  const issue = await getIssue(transaction, id);
  if (issue?.fixedAt) transaction.put([issueEntity({ ...issue, fixedAt: undefined })]);
}

/** Has the next alert job look again at the modules with breakages that any of these issues can match. */
export async function requestReviews(services: Services, issues: readonly Issue[]): Promise<void> {
  const { entities, now } = services;
  const matchers = issues.map(({ module }) => matcherOf(module));
  let cursor: string | undefined;
  do {
    const page = await listTests(entities, { limit: LIMITS.pageItems, cursor });
    const modules = page.items.filter(
      ({ name, failCount }) => failCount > 0 && matchers.some((matches) => matches(name)),
    );
    const marks = modules.map(({ name }) => reviewEntity(name, now()));
    if (marks.length > 0) await entities.put(marks);
    cursor = page.nextCursor;
  } while (cursor);
}
