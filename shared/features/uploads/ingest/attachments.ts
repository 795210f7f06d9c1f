import { LIMITS } from '../../../model/limits';
import type { Attachment } from '../../../model/report';

/** A failure has a few: its two outputs, its suite's, and Tradefed's three links. */
const MAX_ATTACHMENTS = 10 * LIMITS.failuresWithEvidence;

/** Bounds what an upload's reports leave in memory for the evidence. */
export class AttachmentBudget {
  private count = 0;
  private characters = 0;
  private lastText?: string;

  constructor(private readonly warn: (message: string) => void) {}

  /** Answers with a copy to keep, if there is room. */
  admit({ text, ...rest }: Attachment): Attachment | undefined {
    // A suite's output comes once for each of its failures.
    if (text !== this.lastText) this.characters += text?.length ?? 0;
    this.lastText = text;
    if (
      ++this.count <= MAX_ATTACHMENTS &&
      (this.characters += JSON.stringify(rest).length) <= LIMITS.outputCharacters
    ) {
      return { ...structuredClone(rest), text };
    }
    this.warn("Some failures' output was left out of the evidence, since the upload has more than the limit.");
    return undefined;
  }
}
