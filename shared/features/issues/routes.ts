import { randomBytes } from 'node:crypto';
import { route, type Route } from '../../http/route';
import * as api from '../../model/api/known-issues';
import { NotFound, Problem } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { marksOf } from '../../model/run';
import { matcherOf } from '../../model/wildcard';
import { invertedTime } from '../../storage/keys';
import type { Services } from '../../storage/services';
import { listTests, reviewEntity } from '../runs';
import { statusOf, type Issue } from './rules';
import { addIssue, applyIssueEvent, deleteIssue, getIssue, pageOfIssues } from './store';

function describeIssue(issue: Issue, nowMs: number): api.KnownIssue {
  const { id, module, branch, target, abi, reason, note, link, expiresAt, author, createdAt, fixedAt } = issue;
  const patterns = { module, case: issue.case, branch, target, abi, ...marksOf(issue), reason };
  return { id, ...patterns, note, link, expiresAt, author, createdAt, fixedAt, status: statusOf(issue, nowMs) };
}

function found<Value>(id: string, value: Value | undefined): Value {
  if (!value) throw new NotFound('known issue', id);
  return value;
}

/** Has the next alert job look again at the modules with breakages that any of these issues can match. */
async function requestReviews({ entities, now }: Services, issues: readonly Issue[]): Promise<void> {
  const matchers = issues.map(({ module }) => matcherOf(module));
  let cursor: string | undefined;
  do {
    const page = await listTests(entities, { limit: LIMITS.pageItems, cursor });
    const modules = page.items.filter(({ name, failCount }) => failCount > 0 && matchers.some((test) => test(name)));
    if (modules.length > 0) await entities.put(modules.map(({ name }) => reviewEntity(name, now())));
    cursor = page.nextCursor;
  } while (cursor);
}

export const knownIssueRoutes: Route[] = [
  route(api.listKnownIssues, async ({ query }, { entities, now }) => {
    const { module, status } = query;
    const page = await pageOfIssues(entities, status && status === 'fixed', query);
    const isWanted = (issue: api.KnownIssue) =>
      (status ?? issue.status) === issue.status && (module === undefined || matcherOf(issue.module)(module));
    return { ...page, items: page.items.map((issue) => describeIssue(issue, now())).filter(isWanted) };
  }),

  route(api.createKnownIssue, async ({ body, caller }, services) => {
    const now = services.now();
    const id = `${invertedTime(now * 1000)}${randomBytes(4).toString('hex')}`;
    const issue = { ...body, id, author: caller.name, createdAt: new Date(now).toISOString() };
    if (statusOf(issue, now) === 'expired') throw new Problem(400, `The expiry ${body.expiresAt} is in the past.`);
    await addIssue(services.entities, issue);
    await requestReviews(services, [issue]);
    return describeIssue(issue, now);
  }),

  route(api.getKnownIssue, async ({ params }, { entities, now }) =>
    describeIssue(found(params.id, await getIssue(entities, params.id)), now()),
  ),

  route(api.putKnownIssue, async ({ params: { id }, body }, services) => {
    const edit = { type: 'edited', fields: body } as const;
    const versions = found(
      id,
      await services.entities.transact((transaction) => applyIssueEvent(transaction, id, edit)),
    );
    await requestReviews(services, versions);
    return describeIssue(versions[1], services.now());
  }),

  route(api.deleteKnownIssue, async ({ params }, services) => {
    const issue = found(params.id, await getIssue(services.entities, params.id));
    await deleteIssue(services.entities, issue.id);
    await requestReviews(services, [issue]);
    return undefined;
  }),
];
