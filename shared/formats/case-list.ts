import { type CaseResult, isFailing } from '../model/cases';
import type { ReadContext, TextFile } from './format';
import { type FileSource, sourceOf } from './siblings';

const NO_TRAITS = ['', '', ''];

/** Adds the cases of one file to the upload's shared run. */
export class CaseList {
  count = 0;
  failureCount = 0;
  private readonly source: FileSource;
  private readonly origin: readonly string[];

  constructor(
    file: TextFile,
    private readonly context: ReadContext,
    /** What a second result of one name is in this format. */
    private readonly repeats: CaseResult['repeats'],
  ) {
    this.source = sourceOf(file.place);
    this.origin = [...NO_TRAITS, this.source.place];
  }

  /** `traits` are up to three texts that tell different tests of one name apart. */
  add(result: CaseResult, traits?: readonly string[]): void {
    this.count++;
    if (isFailing(result.result)) this.failureCount++;
    result.origin = traits ? [...traits, ...this.origin.slice(traits.length)] : this.origin;
    result.repeats = this.repeats;
    result.attempt = this.source.attempt;
    this.context.shared.run.addCase(result);
  }

  /** The first reason is the one that is shown. */
  markIncomplete(reason: string): void {
    this.context.shared.markIncomplete(reason);
  }

  /** For a file whose summary says that tests failed. */
  expectFailures(): void {
    if (this.failureCount === 0) this.markIncomplete('The summary counts failures, but none is listed.');
  }

  end(): void {
    this.context.shared.noteCases(this.count);
  }
}
