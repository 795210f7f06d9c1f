import type { Crash } from '../../../model/crash';
import { type BlockDecoder, type BlockWriter, readBlocks } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { jsonSection, parseSection } from '../../../storage/sections';
import { withCrash } from '../rules/crashes';
import type { CaseColumns, Note } from './columns';
import { RunCases } from './run-cases';

const SECTIONS: BlockDecoder<Buffer[]> = {
  kind: 'TestCaseRun',
  name: 'sections',
  sections: [0, 1, 2],
  decode: (sections) => sections,
};

/** Answers with columns in which these cases' messages name their crashes. Only the blocks that change are written. */
export async function nameCrashes(
  entities: EntityStore,
  blocks: BlockWriter,
  columns: CaseColumns,
  crashes: readonly (readonly [name: string, crash: Crash])[],
): Promise<CaseColumns> {
  if (crashes.length === 0) return columns;
  const cases = new RunCases(entities, columns);
  const placed: [position: number, crash: Crash][] = [];
  for (const [name, crash] of crashes) placed.push([(await cases.positionOf(name)) ?? -1, crash]);

  const details = [];
  for (const block of columns.details) {
    const own = placed.filter(([position]) => position >= block.from && position < block.from + block.count);
    if (own.length === 0) {
      details.push(block);
      continue;
    }
    const [json, ...others] = (await readBlocks(entities, SECTIONS, [block.id]))[0]!;
    const notes = new Map(parseSection<Note[]>(json!).map((note) => [note[0], note]));
    for (const [position, crash] of own) {
      const note = notes.get(position - block.from) ?? [position - block.from, null];
      note[1] = withCrash(note[1] ?? '', crash);
      notes.set(note[0], note);
    }
    const changed = jsonSection([...notes.values()]);
    details.push(changed.equals(json!) ? block : { ...block, id: blocks.add('TestCaseRun', [changed, ...others]) });
    await blocks.drain();
  }
  return { ...columns, details };
}
