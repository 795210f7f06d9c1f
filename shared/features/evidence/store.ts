// Evidence lies in blocks, which only its run points to. So it is deleted, collected, backed up and exported with the
// run, and ingest needs no right to write objects. Text is stored as it came, and masked when it is read.
import { type BlockDecoder, type BlockWriter, readBlocks } from '../../storage/blocks';
import type { EntityStore } from '../../storage/entity-store';
import { jsonSection, parseSection } from '../../storage/sections';
import type { StoredRun } from '../runs';
import type { CaseEvidence, StoredLog } from './rules/case-evidence';

/** Showing any line unpacks one such block, in a millisecond or two. */
const TEXT_BLOCK_CHARACTERS = 512 * 1024;

/** By the case's name. */
export type RunEvidence = ReadonlyMap<string, CaseEvidence>;

/** `from` counts the lines before it. */
export interface TextBlock {
  id: string;
  from: number;
  count: number;
}

function decoder<Value extends object>(name: string, decode: (bytes: Buffer) => Value): BlockDecoder<Value> {
  return { kind: 'Block', name, sections: [0], decode: ([bytes]) => decode(bytes!) };
}

const CASES = decoder('evidence', (json): RunEvidence => new Map(parseSection<[string, CaseEvidence][]>(json)));
const TEXT_BLOCKS = decoder('log', (json) => parseSection<TextBlock[]>(json));
const BYTES = decoder('evidence-bytes', (bytes) => bytes);

export async function readEvidence(entities: EntityStore, { evidence }: StoredRun): Promise<RunEvidence> {
  return evidence ? (await readBlocks(entities, CASES, [evidence.block]))[0]! : new Map();
}

export function addEvidence(blocks: BlockWriter, cases: RunEvidence): string {
  return blocks.add('Block', [jsonSection([...cases].sort(([left], [right]) => (left < right ? -1 : 1)))]);
}

export async function readTextBlocks(entities: EntityStore, { block }: StoredLog): Promise<TextBlock[]> {
  return (await readBlocks(entities, TEXT_BLOCKS, [block]))[0]!;
}

export function readBytes(entities: EntityStore, ids: readonly string[]): Promise<Buffer[]> {
  return readBlocks(entities, BYTES, ids);
}

export function addBytes(blocks: BlockWriter, bytes: Buffer): string {
  return blocks.add('Block', [bytes]);
}

export class LogWriter {
  private readonly written: TextBlock[] = [];
  private held = '';
  private lineCount = 0;

  constructor(private readonly blocks: BlockWriter) {}

  /** `text` is whole lines. */
  add(text: string): void {
    this.held += text;
    if (this.held.length >= TEXT_BLOCK_CHARACTERS) this.endBlock();
  }

  end(name: string, isOwn: boolean): StoredLog {
    if (this.held) this.endBlock();
    return { name, isOwn, lineCount: this.lineCount, block: this.blocks.add('Block', [jsonSection(this.written)]) };
  }

  private endBlock(): void {
    const { held } = this;
    let count = 0;
    for (let at = held.indexOf('\n'); at >= 0; at = held.indexOf('\n', at + 1)) count++;
    this.written.push({ id: addBytes(this.blocks, Buffer.from(held)), from: this.lineCount, count });
    this.lineCount += count;
    this.held = '';
  }
}
