// What is left to run of a plan.
import type { EntityStore } from '../../storage/entity-store';
import { verdictOfEvidence } from '../cases';
import type { StoredPlanRun } from '../plans';
import { cellKey, cellsOfAttempts, foldCell, rowsWhere, type Member } from './cells';
import { findingsOf, readAttempts, type Question } from './findings';
import type { Judge } from './judge';
import { isUnfinished } from './rules/cover';
import { canBeFiltered, subplanLines, type Rest } from './rules/subplan';

/** Later runs may have mended some of a plan run, so one that counts stands for its plan on its build. */
async function questionOf(entities: EntityStore, judge: Judge, planRun: StoredPlanRun): Promise<Question> {
  const { id, plan, product, brand, build } = planRun.summary;
  const ofBuild = product && build ? (await judge.questionsOf({ product, brand, build })).questions : [];
  const question = ofBuild.find(({ required }) => required.plan === plan);
  const { retry, uncounted = [] } = question ? await findingsOf(entities, question) : {};
  return question && retry && !uncounted.some(({ planRunId }) => planRunId === id) ? question : { planRuns: [planRun] };
}

async function passedCases(entities: EntityStore, members: readonly Member[]): Promise<string[]> {
  const folded = await foldCell(entities, members);
  if (!folded) return [];
  const hasPassed = (row: number) => ['passed', 'flaky'].includes(verdictOfEvidence(folded.evidence[row]!)!);
  return folded.alignment.namesAt(rowsWhere(folded.evidence.length, hasPassed));
}

export async function subplanOf(entities: EntityStore, judge: Judge, planRun: StoredPlanRun) {
  const question = await questionOf(entities, judge, planRun);
  const [{ cells, absent, strays }, { attempts }] = await Promise.all([
    findingsOf(entities, question),
    readAttempts(entities, question),
  ]);
  const open = new Map(cells.map((cell) => [cellKey({ ...cell.subject, module: cell.module }), cell]));
  // Run once more, they show whether the plan has them.
  const unplaced = new Set(absent > 0 ? strays : []);
  const rests: Rest[] = [];
  for (const members of cellsOfAttempts(attempts)) {
    const { module, abi } = members[0]!;
    const key = cellKey({ module, abi });
    const cell = open.get(key);
    const issueOf = cell && judge.cover(cell);
    const namesOf = (isWaived: boolean) =>
      cell?.failures.flatMap((failure) => (Boolean(issueOf!(failure)?.waiver) === isWaived ? failure.name : [])) ?? [];
    const only = namesOf(false);
    const cannotBeNamed = (absent > 0 && only.length > 0) || !only.every(canBeFiltered);
    const runsWhole = cell && (isUnfinished(cell, judge.cover) || cell.unlisted > 0 || cannotBeNamed);
    if (unplaced.has(key)) rests.push({ module, abi, except: namesOf(true) });
    else if (runsWhole)
      rests.push({ module, abi, except: [...(await passedCases(entities, members)), ...namesOf(true)] });
    else rests.push({ module, abi, only });
  }
  return subplanLines(rests, absent > 0);
}
