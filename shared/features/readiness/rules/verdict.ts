// Whether a plan, and a build, is ready.
import type { Blocker, PlanDetail, PlanVerdict } from '../../../model/api/readiness';
import { shortened } from '../../../model/notification';
import { counted } from '../../../model/wording';
import { isUnfinished, type Cover } from './cover';
import { countUnlisted, rowsOf } from './failure-rows';
import type { Findings } from './findings';
import type { Needs } from './requirements';

/** Of each list, so that a build's answer stays small. */
const MAX_LISTED = 100;
const MAX_REASON_LENGTH = 200;

const withoutWaiver = (count: number, plan = '') =>
  `${counted(count, `${plan} failure`.trim())} ${count === 1 ? 'has' : 'have'} no waiver`;

export function judgePlan(plan: string, findings: Findings, cover: Cover): Omit<PlanDetail, 'required'> {
  const { attempts, retry, uncounted, suite, suiteVersion, modulesTotal, absent, lacking, recovered } = findings;
  const rows = rowsOf(plan, findings, cover);
  const waived = rows.filter((row) => row.waived).length;
  const left = rows.length - waived + countUnlisted(findings);
  const unfinished = findings.cells.filter((cell) => isUnfinished(cell, cover));
  const undone = unfinished.length + absent;

  const name = plan.toUpperCase();
  const blockers: Blocker[] = [];
  const block = (kind: Blocker['kind'], text: string, count?: number) => blockers.push({ kind, plan, count, text });
  if (!retry && attempts.length > 0) block('missing-plan', `${name} has run only in part`);
  else if (!retry && uncounted.length > 0) block('mismatch', `${name} ${uncounted.at(-1)!.phrase}`);
  else if (!retry) block('missing-plan', `${name} has not run`);
  else if (lacking) block('unfinished', `${name} is unfinished (${lacking[0]!.toLowerCase()}${lacking.slice(1, -1)})`);
  else if (undone > 0) block('unfinished', `${name} has ${counted(undone, 'module')} to finish`, undone);
  if (left > 0) block('failure', withoutWaiver(left, name), left);

  return {
    plan,
    blockers,
    suite,
    suiteVersion,
    attemptCount: attempts.length,
    modulesDone: modulesTotal - undone,
    modulesTotal,
    failures: { atFirst: recovered + waived + left, recovered, waived, left },
    attempts: attempts.slice(-MAX_LISTED),
    retry,
    subplan: findings.subplan,
    unfinished: unfinished.slice(0, MAX_LISTED).map(({ module, subject, unfinished }) => ({
      module,
      abi: subject.abi,
      reason: shortened(unfinished!.reason, MAX_REASON_LENGTH),
    })),
    uncounted: uncounted.slice(-MAX_LISTED).map(({ phrase, ...run }) => run),
  };
}

const NO_REQUIREMENTS: Blocker = { kind: 'missing-plan', plan: '', text: 'no requirements are set for this product' };
const IN_SENTENCE: Blocker['kind'][] = ['missing-plan', 'unfinished', 'failure', 'mismatch'];

export function judgeBuild(source: Needs['source'], plans: readonly PlanVerdict[]) {
  const required = plans.filter((plan) => plan.required);
  const blockers = [...(source === 'none' ? [NO_REQUIREMENTS] : []), ...required.flatMap((plan) => plan.blockers)];
  const sum = (count: 'left' | 'waived') => required.reduce((total, { failures }) => total + failures[count], 0);
  if (blockers.length === 0) {
    const ran = required.length === 1 ? 'its plan ran to its end' : `its ${required.length} plans ran to their end`;
    const rest = sum('waived') > 0 ? `${counted(sum('waived'), 'failure')} waived` : 'no failure left';
    return { ready: true, summary: `Ready: ${ran}, with ${rest}`, blockers };
  }
  const phrases = IN_SENTENCE.flatMap((kind) => {
    const texts = blockers.filter((blocker) => blocker.kind === kind).map(({ text }) => text);
    return kind === 'failure' && texts.length > 0 ? withoutWaiver(sum('left')) : texts;
  });
  return { ready: false, summary: `Blocked: ${phrases.join(', ')}`, blockers };
}
