import { randomBytes } from 'node:crypto';
import { route, type Route } from '../../http/route';
import * as api from '../../model/api/known-issues';
import { NotFound, Problem } from '../../model/errors';
import { matcherOf } from '../../model/wildcard';
import { invertedTime } from '../../storage/keys';
import { pageByKey } from '../../storage/paging';
import { statusOf, type Issue } from './rules/coverage';
import { changeIssue, getIssue, issueEntity, issueKey, ISSUES, requestReviews } from './store/known-issue';

function describeIssue(issue: Issue, now: number): api.KnownIssue {
  return { ...issue, status: statusOf(issue, now) };
}

function found<Value>(id: string, value: Value | undefined): Value {
  if (!value) throw new NotFound('known issue', id);
  return value;
}

export const knownIssueRoutes: Route[] = [
  route(api.listKnownIssues, async ({ query }, { entities, now }) => {
    const { module, status } = query;
    const equal = status && { fixed: status === 'fixed' };
    const page = await pageByKey<Issue, api.KnownIssue>(entities, { ...ISSUES, equal }, query, ({ document }) =>
      describeIssue(document!, now()),
    );
    const isWanted = (issue: api.KnownIssue) =>
      (status ?? issue.status) === issue.status && (module === undefined || matcherOf(issue.module)(module));
    return { ...page, items: page.items.filter(isWanted) };
  }),

  route(api.createKnownIssue, async ({ body, caller }, services) => {
    const now = services.now();
    const id = `${invertedTime(now * 1000)}${randomBytes(4).toString('hex')}`;
    const issue = { ...body, id, author: caller.name, createdAt: new Date(now).toISOString() };
    if (statusOf(issue, now) === 'expired') throw new Problem(400, `The expiry ${body.expiresAt} is in the past.`);
    await services.entities.put([issueEntity(issue)]);
    await requestReviews(services, [issue]);
    return describeIssue(issue, now);
  }),

  route(api.getKnownIssue, async ({ params }, { entities, now }) =>
    describeIssue(found(params.id, await getIssue(entities, params.id)), now()),
  ),

  route(api.putKnownIssue, async ({ params, body }, services) => {
    const replace = ({ id, author, createdAt, fixedAt }: Issue) => ({ ...body, id, author, createdAt, fixedAt });
    const [before, after] = found(params.id, await changeIssue(services, params.id, replace));
    await requestReviews(services, [before, after]);
    return describeIssue(after, services.now());
  }),

  route(api.deleteKnownIssue, async ({ params }, services) => {
    const issue = found(params.id, await getIssue(services.entities, params.id));
    await services.entities.delete([issueKey(issue.id)]);
    await requestReviews(services, [issue]);
    return undefined;
  }),
];
