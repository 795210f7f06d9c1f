import type { FoldedCase, Result } from '../../../model/cases';
import { maskPrivate } from '../../../model/masking';
import type { BlockDecoder } from '../../../storage/blocks';
import { jsonSection, parseSection } from '../../../storage/sections';

/**
 * Where a run's cases are: the IDs of its TestCaseRun entities. Cases are sorted by name, as JavaScript's `<` orders
 * them, and a case's position in that order finds it in every column.
 */
export interface CaseColumns {
  count: number;
  /** The index of the blocks of names. Runs with equal indexes have equal positions. */
  names: string;
  /** One code a case, `CODES_PER_BLOCK` to a block. */
  codes: string[];
  /** Failure text and durations. Stretches of cases that have none are left out. */
  details: { id: string; from: number; count: number }[];
}

export const CODES_PER_BLOCK = 256 * 1024;

export const CODES: BlockDecoder<Uint8Array> = {
  kind: 'TestCaseRun',
  name: 'codes',
  sections: [0],
  decode: ([codes]) => codes!,
};

export type CaseDetails = Pick<FoldedCase, 'message' | 'attempts' | 'trace' | 'durationMs'>;

export type Note = [offset: number, message: string | null, attempts?: Result[]];
type Trace = [offset: number, trace: string];

/** A block of details has three sections: messages and attempts, traces, and durations (32-bit floats; NaN for none). */
export class DetailsEncoder {
  count = 0;
  textLength = 0;
  private readonly notes: Note[] = [];
  private readonly traces: Trace[] = [];
  private readonly durations: number[] = [];

  add({ message, attempts, trace, durationMs }: CaseDetails): void {
    const offset = this.count++;
    if (attempts) this.notes.push([offset, message ?? null, attempts]);
    else if (message) this.notes.push([offset, message]);
    if (trace) this.traces.push([offset, trace]);
    if (durationMs !== undefined) {
      while (this.durations.length < offset) this.durations.push(NaN);
      this.durations.push(durationMs);
    }
    this.textLength += (message?.length ?? 0) + (trace?.length ?? 0);
  }

  /** Undefined when no case had any details. */
  sections(): Buffer[] | undefined {
    if (this.notes.length + this.traces.length + this.durations.length === 0) return undefined;
    return [jsonSection(this.notes), jsonSection(this.traces), Buffer.from(new Float32Array(this.durations).buffer)];
  }
}

export type DetailsColumn = BlockDecoder<{ at(offset: number): CaseDetails | undefined }>;

/** Every reader of failure text comes through here. A flood of failures mostly repeats one text. */
function masker(): (text: string | null | undefined) => string | undefined {
  let [last, masked] = ['', ''];
  return (text) => {
    if (!text) return undefined;
    if (text !== last) [last, masked] = [text, maskPrivate(text)];
    return masked;
  };
}

export const MESSAGES: DetailsColumn = {
  kind: 'TestCaseRun',
  name: 'messages',
  sections: [0],
  decode([json]) {
    const notes = new Map(parseSection<Note[]>(json!).map((note) => [note[0], note]));
    const mask = masker();
    return {
      at(offset) {
        const note = notes.get(offset);
        return note && { message: mask(note[1]), attempts: note[2] };
      },
    };
  },
};

export const TRACES: DetailsColumn = {
  kind: 'TestCaseRun',
  name: 'traces',
  sections: [1],
  decode([json]) {
    const traces = new Map(parseSection<Trace[]>(json!));
    const mask = masker();
    return { at: (offset) => ({ trace: mask(traces.get(offset)) }) };
  },
};

/** The digits that a 32-bit float keeps. */
const DURATION_DIGITS = 7;

export const DURATIONS: DetailsColumn = {
  kind: 'TestCaseRun',
  name: 'durations',
  sections: [2],
  decode: ([floats]) => ({
    at(offset) {
      const duration = offset * 4 < floats!.length ? floats!.readFloatLE(offset * 4) : NaN;
      return Number.isFinite(duration) ? { durationMs: Number(duration.toPrecision(DURATION_DIGITS)) } : undefined;
    },
  }),
};
