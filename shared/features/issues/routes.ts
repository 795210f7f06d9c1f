import { randomBytes } from 'node:crypto';
import { route, type Route } from '../../http/route';
import * as api from '../../model/api/known-issues';
import { holdsRole, type Caller } from '../../model/caller';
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
  const { product, suiteVersion, waiver, grantedBy, grantedAt } = issue;
  const life = { author, createdAt, expiresAt, fixedAt, status: statusOf(issue, nowMs) };
  return { id, ...patterns, product, suiteVersion, note, link, ...life, waiver, grantedBy, grantedAt };
}

/** A waiver lets a build ship, so it takes more than the role that silences an alert. */
function guardWaivers(caller: Caller, versions: readonly { waiver?: boolean }[]): void {
  if (versions.some(({ waiver }) => waiver) && !holdsRole(caller, 'administrator'))
    throw new Problem(403, 'Only an administrator can grant, edit or delete a waiver.');
}

function grantOf(caller: Caller, nowMs: number) {
  return { grantedBy: caller.name, grantedAt: new Date(nowMs).toISOString() };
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
    guardWaivers(caller, [body]);
    const now = services.now();
    const id = `${invertedTime(now * 1000)}${randomBytes(4).toString('hex')}`;
    const grant = body.waiver && grantOf(caller, now);
    const issue = { ...body, ...grant, id, author: caller.name, createdAt: new Date(now).toISOString() };
    if (statusOf(issue, now) === 'expired') throw new Problem(400, `The expiry ${body.expiresAt} is in the past.`);
    await addIssue(services.entities, issue);
    await requestReviews(services, [issue]);
    return describeIssue(issue, now);
  }),

  route(api.getKnownIssue, async ({ params }, { entities, now }) =>
    describeIssue(found(params.id, await getIssue(entities, params.id)), now()),
  ),

  route(api.putKnownIssue, async ({ params: { id }, body, caller }, services) => {
    const edit = { type: 'edited', fields: body, grant: grantOf(caller, services.now()) } as const;
    const versions = await services.entities.transact(async (transaction) => {
      const versions = found(id, await applyIssueEvent(transaction, id, edit));
      guardWaivers(caller, versions);
      return versions;
    });
    await requestReviews(services, versions);
    return describeIssue(versions[1], services.now());
  }),

  route(api.deleteKnownIssue, async ({ params: { id }, caller }, services) => {
    const issue = await services.entities.transact(async (transaction) => {
      const issue = found(id, await getIssue(transaction, id));
      guardWaivers(caller, [issue]);
      deleteIssue(transaction, id);
      return issue;
    });
    await requestReviews(services, [issue]);
    return undefined;
  }),
];
