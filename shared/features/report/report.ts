// Each section costs what happened in the range, or what is open now. None reads a module's runs.
import pMap from 'p-map';
import { acrossAbis } from '../../model/abis';
import { MAX_REPORT_DAYS, type Report, type ReportQuery } from '../../model/api/report';
import { addDays, countDays } from '../../model/days';
import { Problem } from '../../model/errors';
import { MAX_LISTED, totalOf, type Notification } from '../../model/notification';
import { isInScope } from '../../model/product';
import { variantOf } from '../../model/run';
import { dayAt, timeOn } from '../../model/schedule';
import type { Services } from '../../storage/services';
import { listFlakiest } from '../breakages';
import { listSuspects, sessionsBetween } from '../devices';
import { coverageBetween } from '../measurements';
import { notificationsBetween, readSchedule, wholeOf } from '../notifications';
import { moduleTimesBetween } from '../plans';
import { verdictsBetween } from '../readiness';
import { listOpenFailures } from '../triage';
import * as sections from './rules/sections';

const NOTIFICATIONS_AT_ONCE = 4;

function daysOf(query: ReportQuery, today: string) {
  const to = query.to ?? (query.from ? addDays(query.from, 6) : today);
  const from = query.from ?? addDays(to, -6);
  if (from > to) throw new Problem(400, `The first day, ${from}, is after the last, ${to}.`);
  if (countDays({ from, to }) > MAX_REPORT_DAYS)
    throw new Problem(400, `A report has at most ${MAX_REPORT_DAYS} days.`);
  return { from, to };
}

export async function makeReport(services: Services, query: ReportQuery): Promise<Report> {
  const { entities } = services;
  const nowMs = services.now();
  const { zone } = await readSchedule(entities);
  const { from, to } = daysOf(query, dayAt(nowMs, zone));
  const [fromMs, toMs] = [timeOn(from, { zone, hour: 0 }), timeOn(addDays(to, 1), { zone, hour: 0 })];
  const range = { from: new Date(fromMs).toISOString(), to: new Date(toMs).toISOString() };
  const scope = { product: query.product || undefined, brand: (query.product && query.brand) || undefined };
  const isWanted = ({ product, brand }: { product: string; brand?: string }) =>
    isInScope(scope, { branch: '', abi: '', target: product, brand: brand || undefined });

  async function told(kind: Notification['kind']): Promise<Notification[]> {
    const listed = await notificationsBetween(entities, { kind, fromMs, toMs, ...scope });
    const cut = new Set(listed.filter((each) => totalOf(each) > MAX_LISTED));
    const whole = await pMap(cut, (each) => wholeOf(entities, each, scope), { concurrency: NOTIFICATIONS_AT_ONCE });
    return [...listed.filter((each) => !cut.has(each)), ...whole.flat()];
  }

  const [verdicts, cases, open, flakiest, suspects, regressions, digests, coverage, sessions, moduleTimes] =
    await Promise.all([
      verdictsBetween(services, range),
      told('cases'),
      listOpenFailures(services, scope),
      listFlakiest(entities, scope),
      listSuspects(entities),
      told('performance'),
      told('performance-digest'),
      coverageBetween(entities, fromMs, toMs),
      sessionsBetween(entities, range),
      moduleTimesBetween(entities, fromMs, toMs, isWanted),
    ]);
  return {
    ...scope,
    from,
    to,
    zone,
    madeAt: new Date(nowMs).toISOString(),
    builds: sections.buildsOf(verdicts.filter(isWanted)),
    changes: sections.changesOf(cases),
    open: sections.openOf(open, nowMs),
    flakiest: acrossAbis(flakiest, (each) => JSON.stringify([each.module, each.case]))
      .slice(0, sections.ROWS)
      .map(({ module, flakeRate, flakes, verdicts, ...each }) => {
        return { module, case: each.case, ...variantOf(each), flakeRate, flakes, verdicts };
      }),
    suspects: sections.firstOf(
      suspects.filter(isWanted).map(({ serial, product, since, caseCount }) => ({ serial, product, since, caseCount })),
    ),
    performance: sections.performanceOf([...regressions, ...digests]),
    coverage: sections.coverageOf(coverage.filter((move) => isInScope(scope, move))),
    time: sections.timeOf(sessions.filter(isWanted), moduleTimes),
  };
}
