// Keeps one session for each invocation of the plan runs.
import { isDeepStrictEqual } from 'node:util';
import { serialsOf } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import type { Services } from '../../storage/services';
import { swapVersion } from '../../storage/versioned';
import { messagesAt, saysDeviceLost } from '../cases';
import type { PlanRun } from '../plans';
import { getRuns } from '../runs';
import { failuresIn, withCodes } from './failures';
import { lostAmong, type Session } from './rules/use';
import { getPeriod, preparePeriod, readSessions } from './store';

type Invocation = PlanRun['invocations'][number];

/** A lost device nearly always leaves its module incomplete too, so a flood of failures is not searched to its end. */
const FAILURES_SEARCHED = 100;

/** `planRuns` are all of one period, by ID. One that is undefined has been deleted. */
export function recordUse(services: Services, period: string, planRuns: Map<string, PlanRun | undefined>) {
  const { entities } = services;
  return swapVersion(
    services,
    (reader) => getPeriod(reader, period),
    async (head, blocks) => {
      const before = await readSessions(entities, [head]);
      const known = new Map(before.map((session) => [session.planRunId + session.invocationId, session]));
      const after = before.filter(({ planRunId }) => !planRuns.has(planRunId));
      for (const planRun of planRuns.values()) {
        for (const invocation of planRun?.invocations ?? []) {
          const session = known.get(planRun!.id + invocation.id);
          const isCurrent = session?.runCount === invocation.members.length;
          after.push(isCurrent ? session : await sessionOf(entities, planRun!, invocation));
        }
      }
      const named = after.filter(({ serials, host }) => serials.length > 0 || host);
      return isDeepStrictEqual(named, before) ? undefined : preparePeriod(blocks, period, named);
    },
  );
}

async function sessionOf(entities: EntityStore, planRun: PlanRun, invocation: Invocation): Promise<Session> {
  const { id, members, devices, hosts, product, suite, retryOf, startedAt, receivedAt, endedAt } = invocation;
  const serials = serialsOf(devices);
  return {
    planRunId: planRun.id,
    invocationId: id,
    runCount: members.length,
    ...{ serials, host: hosts[0] ?? '', product, suite, plan: planRun.name },
    isRetry: retryOf.length > 0,
    startedAt: receivedAt ?? startedAt,
    ms: Math.max((endedAt ?? startedAt) - startedAt, 0) / 1000,
    lost: lostAmong(serials, (await faultMessagesOf(entities, invocation)).filter(saysDeviceLost)),
  };
}

async function faultMessagesOf(entities: EntityStore, { members }: Invocation): Promise<string[]> {
  const failing = members.filter(({ failCount }) => failCount > 0);
  const runs = (await getRuns(entities, failing)).filter((run) => run !== undefined);
  const places = [];
  for await (const { run, codes } of withCodes(entities, runs)) {
    places.push(...failuresIn(codes, FAILURES_SEARCHED).map((position) => ({ run: run.cases, position })));
  }
  const messages = [...members.map(({ incomplete }) => incomplete), ...(await messagesAt(entities, places))];
  return messages.filter((message) => message !== undefined);
}
