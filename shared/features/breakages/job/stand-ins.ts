import { inBatches } from '../../../model/lists';
import type { EntityStore } from '../../../storage/entity-store';
import { CLEAN_PASS, nameList, rangesOf, ranClean } from '../../cases';
import { casesWhere, type CaseTable } from '../rules/case-table';
import { prefixesStoodFor } from '../rules/stand-ins';

const NAMES_AT_ONCE = 10_000;

/** Gives a pass, in place, to each breakage that the build lacks and whose name stands for cases that ran clean. */
export async function passStandIns(
  entities: EntityStore,
  { table, names, evidence }: { table: CaseTable; names: string; evidence: Uint32Array },
  isWhole: boolean,
): Promise<void> {
  const absent = casesWhere(table, ({ streak }) => streak).filter((at) => evidence[at] === 0);
  const passed: number[] = [];
  for (const positions of inBatches(absent, NAMES_AT_ONCE)) {
    const prefixes = (await nameList(entities, names).namesAt(positions)).map((name) =>
      prefixesStoodFor(name, isWhole),
    );
    const ranges = await rangesOf(entities, names, prefixes.flat());
    let next = 0;
    positions.forEach((position, at) => {
      const own = ranges.slice(next, (next += prefixes[at]!.length));
      if (ranClean(own.map(({ from, to }) => evidence.subarray(from, to)))) passed.push(position);
    });
  }
  for (const position of passed) evidence[position] = CLEAN_PASS;
}
