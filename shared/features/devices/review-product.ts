// Decides which devices of a product are suspect, marks their failures, and tells of each new one.
import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import { describeRates } from '../../model/api/devices';
import type { NotificationDraft } from '../../model/notification';
import { variantOf } from '../../model/run';
import { counted } from '../../model/wording';
import type { Services } from '../../storage/services';
import { swapVersion } from '../../storage/versioned';
import { notificationId, putNotifications, withdrawUnsent } from '../notifications';
import type { PlanRun } from '../plans';
import { markDeviceFaults } from '../runs';
import { examineCell } from './examine';
import { cellKey, countCases, faultsOf, findingsBySuspect, type Cell, type Finding, type Review } from './rules/review';
import { getReviewHead, prepareReview, readReview } from './store';

const CONCURRENT_CELLS = 8;
/** Each is told in its module's group, and a legacy commit takes 25 groups. Any more wait for the next review. */
const NEW_SUSPECTS_PER_REVIEW = 10;

export interface ProductChange {
  product: string;
  planRuns: PlanRun[];
  /** Runs have been deleted, or have expired. */
  hasLostRuns: boolean;
  /** Whether the product has been tested on more than one device. */
  hasSiblings: boolean;
}

export function reviewProduct(services: Services, change: ProductChange): Promise<void> {
  const { product, hasLostRuns } = change;
  return swapVersion(
    services,
    (reader) => getReviewHead(reader, product),
    async (head, blocks) => {
      const before = await readReview(services.entities, head);
      const { cells, examined } = await nextCells(services, before, change);
      const accused = before.suspects.map(({ serial }) => serial);
      const findings = findingsBySuspect(cells, hasLostRuns ? [] : accused);
      const cleared = before.suspects.filter(({ serial }) => !findings.has(serial));
      const newSerials = [...findings.keys()].filter((serial) => !accused.includes(serial));
      const drafts = newSerials.slice(0, NEW_SUSPECTS_PER_REVIEW).map((serial) => draftOf(findings.get(serial)!));

      // A device that has been mended keeps its past failures. One that has lost the runs that accused it does not.
      const acquitted = hasLostRuns ? cleared : [];
      const past = findingsBySuspect(before.cells, accused);
      const takenBack = faultsOf(acquitted.flatMap(({ serial }) => past.get(serial) ?? []));
      await markDeviceFaults(services, takenBack, 'remove');
      const isFresh = (finding: Finding) => examined.has(cellKey(finding)) || newSerials.includes(finding.serial);
      await markDeviceFaults(services, faultsOf([...findings.values()].flat().filter(isFresh)), 'add');

      const added = drafts.map((draft) => ({
        serial: draft.serial,
        sinceMs: services.now(),
        notification: { module: draft.module, id: notificationId(draft) },
      }));
      const after = { cells, suspects: [...before.suspects.filter(({ serial }) => findings.has(serial)), ...added] };
      if (isDeepStrictEqual(after, before)) return undefined;
      const commit = prepareReview(blocks, product, after);
      return async (transaction) => {
        await putNotifications(services, transaction, drafts);
        for (const { module, id } of acquitted.slice(0, NEW_SUSPECTS_PER_REVIEW).map((each) => each.notification)) {
          await withdrawUnsent(transaction, module, [{ id, part: 'all' }]);
        }
        commit(transaction);
      };
    },
  );
}

/** Only cells that failed, or are watched, are read. Until a device has a sibling, they are merely noted. */
async function nextCells(
  { entities }: Services,
  before: Review,
  { planRuns, hasLostRuns, hasSiblings }: ProductChange,
) {
  const cells = new Map(before.cells.map((cell) => [cellKey(cell), cell]));
  const modules = new Set(before.cells.map(({ module }) => module));
  const examined = new Map<string, Cell>(hasLostRuns ? cells : []);
  for (const { type, devices, members } of planRuns.flatMap(({ invocations }) => invocations)) {
    if (type !== 'postsubmit' || !devices.some(({ serial }) => serial)) continue;
    for (const member of members.filter(({ module, failCount }) => failCount > 0 || modules.has(module))) {
      const cell = { module: member.module, variant: variantOf(member) };
      const key = cellKey(cell);
      if (member.failCount > 0 && !cells.has(key)) cells.set(key, { ...cell, flakyCount: 0, leads: [] });
      if (hasSiblings && cells.has(key)) examined.set(key, cell);
    }
  }
  async function examine([key, cell]: [string, Cell]): Promise<void> {
    const watched = await examineCell(entities, cell);
    if (watched) cells.set(key, watched);
    else cells.delete(key);
  }
  await pMap(examined, examine, { concurrency: CONCURRENT_CELLS });
  return { cells: [...cells.values()], examined };
}

function draftOf(findings: readonly Finding[]) {
  const { serial, module, variant, host, runIds, cases } = findings[0]!;
  const caseCount = countCases(findings);
  const others = caseCount > 1 ? ` So ${caseCount > 2 ? 'do' : 'does'} ${counted(caseCount - 1, 'other case')}.` : '';
  const reason = `Device ${serial} is suspect: ${cases[0]} ${describeRates(findings[0]!)}.${others}`;
  const about = { module, variant, host, serial, caseCount, runId: runIds.at(-1) };
  return { kind: 'lab-fault', identity: [serial, runIds[0]], reason, ...about } satisfies NotificationDraft;
}
