import { randomBytes } from 'node:crypto';
import { route, type Route } from '../../http/route';
import * as api from '../../model/api/known-issues';
import { holdsRole, type Caller } from '../../model/caller';
import { NotFound, Problem } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { marksOf } from '../../model/run';
import { invertedTime } from '../../storage/keys';
import type { Services } from '../../storage/services';
import { listTests, reviewEntity } from '../runs';
import { fieldsOf, matcherOf, statusOf, type Issue, type IssueEvent } from './rules';
import { addIssue, applyIssueEvent, deleteIssue, findTwin, getIssue, pageOfIssues } from './store';

function describeIssue(issue: Issue, nowMs: number): api.KnownIssue {
  const { id, module, branch, target, abi, reason, note, link, expiresAt, author, createdAt, fixedAt } = issue;
  const patterns = { cluster: issue.cluster, module, case: issue.case, branch, target, abi, ...marksOf(issue), reason };
  const { product, suiteVersion, waiver, grantedBy, grantedAt } = issue;
  const life = { author, createdAt, expiresAt, fixedAt, status: statusOf(issue, nowMs) };
  return {
    id,
    ...patterns,
    product,
    suiteVersion,
    note,
    link,
    ...life,
    waiver,
    grantedBy,
    grantedAt,
    history: issue.history,
  };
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

function stampOf(caller: Caller, { now }: Services) {
  return { by: caller.name, nowMs: now() };
}

async function changeIssue(services: Services, caller: Caller, id: string, eventFor: (issue: Issue) => IssueEvent) {
  const versions = await services.entities.transact(async (transaction) => {
    const versions = found(id, await applyIssueEvent(transaction, id, eventFor));
    guardWaivers(caller, versions);
    return versions;
  });
  await requestReviews(services, versions);
  return describeIssue(versions[1], services.now());
}

function reopenIssue(services: Services, caller: Caller, id: string): Promise<api.KnownIssue> {
  return changeIssue(services, caller, id, () => ({ type: 'reopened', ...stampOf(caller, services) }));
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
    // A second try makes no duplicate. It may be about a failure that has come back, which the first no longer covers.
    const twin = await findTwin(services.entities, body);
    if (twin) return reopenIssue(services, caller, twin.id);
    await addIssue(services.entities, issue);
    await requestReviews(services, [issue]);
    return describeIssue(issue, now);
  }),

  route(api.getKnownIssue, async ({ params }, { entities, now }) =>
    describeIssue(found(params.id, await getIssue(entities, params.id)), now()),
  ),

  route(api.putKnownIssue, ({ params, body, caller }, services) =>
    changeIssue(services, caller, params.id, () => ({ type: 'edited', fields: body, ...stampOf(caller, services) })),
  ),

  route(api.editKnownIssue, ({ params, body, caller }, services) =>
    changeIssue(services, caller, params.id, (issue) => {
      const merged = Object.entries({ ...fieldsOf(issue), ...body }).filter(([, value]) => value !== null);
      const { data: fields, error } = api.KnownIssueDraft.safeParse(Object.fromEntries(merged));
      if (!fields) throw new Problem(400, `The issue cannot be left so: ${error.issues[0]!.message}.`);
      return { type: 'edited', fields, ...stampOf(caller, services) };
    }),
  ),

  route(api.reopenKnownIssue, ({ params, caller }, services) => reopenIssue(services, caller, params.id)),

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
