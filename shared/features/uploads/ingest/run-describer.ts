import type { PlanHeader, RunHeader } from '../../../model/report';
import { type describeRun, endOfRun } from '../../runs';

type Description = Pick<ReturnType<typeof describeRun>, 'devices' | 'facts'>;

/** Nearly all of a suite's thousands of runs differ only in their module, ABI and end, so the rest is worked out once. */
export class RunDescriber {
  private readonly known = new Map<PlanHeader | undefined, Map<string, Description>>();

  constructor(private readonly describeAnew: (header: RunHeader) => Promise<Description>) {}

  /** The facts are the caller's own, but not the lists in them, nor the devices. */
  async describe(header: RunHeader): Promise<Description> {
    const ofPlan = this.known.get(header.plan) ?? new Map<string, Description>();
    this.known.set(header.plan, ofPlan);
    const key = JSON.stringify({ ...header, module: 0, plan: 0, endedAt: 0 });
    // A copy, since text cut from a piece of the file would keep the piece in memory until the commit.
    if (!ofPlan.has(key)) ofPlan.set(key, structuredClone(await this.describeAnew(header)));
    const { devices, facts } = ofPlan.get(key)!;
    return { devices, facts: { ...facts, endedAt: endOfRun(header, facts.startedAt) } };
  }
}
