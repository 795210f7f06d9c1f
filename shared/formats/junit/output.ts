// Hands on what a report holds of its failures' output: that of the case, and that of its suite.
import { type CaseResult, isFailing } from '../../model/cases';
import type { Attachment, RunSink } from '../../model/report';
import type { OpenCase } from './outcome';

export const OUTPUTS = new Set(['system-out', 'system-err']);

export class FailureOutput {
  /** Since the last suite began. */
  private failures: Pick<Attachment, 'case' | 'place'>[] = [];

  constructor(private readonly run: () => RunSink) {}

  openSuite(): void {
    this.failures = [];
  }

  /** Producers write a case's output after its failure, so that of a pass need not be read. */
  isWanted(open: OpenCase | undefined, depth: number): boolean {
    if (!open) return this.failures.length > 0;
    return depth === open.depth + 1 && (hasFailed(open.test) || open.passedOnRetry);
  }

  add(open: OpenCase | undefined, depth: number, name: string, text: string): void {
    if (!this.isWanted(open, depth) || !text.trim()) return;
    // A copy, which keeps no piece of the file in memory.
    const output = { name, text: structuredClone(text), isShared: !open };
    for (const owner of open ? [ownerOf(open.test)] : this.failures) this.run().attach?.({ ...owner, ...output });
  }

  noteCase(test: CaseResult): void {
    if (hasFailed(test)) this.failures.push(ownerOf(test));
  }
}

function hasFailed({ result, failedBefore }: CaseResult): boolean {
  return isFailing(result) || failedBefore === true;
}

function ownerOf({ name, origin }: CaseResult) {
  return { case: name, place: origin?.join('/') };
}
