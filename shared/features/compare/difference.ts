import type { Change, ChangeCounts, ChangedCase } from '../../model/api/compare';
import { inBatches } from '../../model/lists';
import { cached, type EntityStore } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import { Alignment, allCodes, evidenceOf, isFailure, messagesAt, runIndexOf, verdictOfEvidence } from '../cases';
import type { StoredRun } from '../runs';
import { CONCURRENT_PAIRS, type RunPair } from './pairs';
import { changedRows, countChanges, sumChanges } from './rules/changes';

/** The cases of one pair, lined up. */
export class Difference {
  private constructor(
    private readonly entities: EntityStore,
    private readonly pair: RunPair,
    private readonly alignment: Alignment,
    private readonly base: Uint32Array,
    private readonly head: Uint32Array,
  ) {}

  static async of(entities: EntityStore, pair: RunPair): Promise<Difference> {
    const columns = [...pair.head, ...pair.base].map(({ cases }) => cases);
    const alignment = await Alignment.of(entities, columns);
    const [base, head] = await Promise.all([pair.base, pair.head].map((runs) => evidenceOf(entities, alignment, runs)));
    return new Difference(entities, pair, alignment, base!, head!);
  }

  counts(): ChangeCounts {
    return countChanges(this.base, this.head);
  }

  /** Up to `limit` cases from the row `from` on, each with its whole message. */
  async cases(change: Change, from: number, limit: number): Promise<{ row: number; item: ChangedCase }[]> {
    const { entities, alignment, pair } = this;
    const rows = changedRows(this.base, this.head, change, from, limit);
    const runs = rows.map((row) => (this.runOf(row, 'head') ?? this.runOf(row, 'base'))!);
    const places = rows.map((row, at) => ({
      run: runs[at]!.cases,
      position: alignment.positionOf(runs[at]!.cases, row),
    }));
    const hasFailed = change === 'newlyFailing' || change === 'stillFailing';
    const [names, messages] = await Promise.all([
      alignment.namesAt(rows),
      messagesAt(entities, hasFailed ? places : []),
    ]);
    return rows.map((row, at) => ({
      row,
      item: {
        module: pair.module,
        ...pair.variant,
        case: names[at]!,
        change,
        baseVerdict: verdictOfEvidence(this.base[row]!),
        headVerdict: verdictOfEvidence(this.head[row]!),
        runId: runs[at]!.id,
        message: messages[at],
      },
    }));
  }

  /** The last run of a side in which the case failed, or else the last that has it. */
  private runOf(row: number, side: 'base' | 'head'): StoredRun | undefined {
    const [evidence, runs] = [this[side][row]!, this.pair[side]];
    if (isFailure(evidence)) return runs[runIndexOf(evidence)];
    return runs.findLast(({ cases }) => this.alignment.positionOf(cases, row) !== undefined);
  }
}

/** Pairs with this many cases between them are lined up together, and a larger one alone. */
const CASES_AT_ONCE = 500_000;

function weightOf({ base, head }: RunPair): number {
  const cases = [...base, ...head].reduce((sum, run) => sum + run.cases.count, 0);
  return Math.max(cases, CASES_AT_ONCE / CONCURRENT_PAIRS);
}

export async function countPairs(entities: EntityStore, pairs: readonly RunPair[]): Promise<ChangeCounts[]> {
  const counts = pairs.map(plainCounts);
  const open = [...pairs.keys()].filter((at) => !counts[at]);
  for (const batch of inBatches(open, CASES_AT_ONCE, (at) => weightOf(pairs[at]!))) {
    // In one lookup, where each pair would make one for each of its runs.
    const runs = batch.length > 1 ? batch.flatMap((at) => [...pairs[at]!.base, ...pairs[at]!.head]) : [];
    await allCodes(
      entities,
      runs.map(({ cases }) => cases),
    );
    await Promise.all(batch.map(async (at) => (counts[at] = await countPair(entities, pairs[at]!))));
  }
  return counts as ChangeCounts[];
}

const NO_CHANGES = sumChanges([]);

/** The counts where the runs' own records give them, as they do for most modules of most builds. */
function plainCounts(pair: RunPair): ChangeCounts | undefined {
  if (pair.base.length > 1 || pair.head.length > 1) return undefined;
  const [base, head, none] = [pair.base[0], pair.head[0], NO_CHANGES];
  if (!head) return { ...none, missing: base!.cases.count };
  if (!base) return { ...none, newlyFailing: head.failCount, added: head.cases.count - head.failCount };
  const isSame = base.cases.names === head.cases.names && base.cases.codes.join() === head.cases.codes.join();
  return isSame ? { ...none, stillFailing: head.failCount } : undefined;
}

const COUNTS_BYTES = 300;

/** Cached, since every page of a comparison needs the counts again. */
function countPair(entities: EntityStore, pair: RunPair): Promise<ChangeCounts> {
  const contentOf = ({ cases, startedAt, retryOf }: StoredRun) => [cases.names, cases.codes, startedAt, retryOf];
  const key = `changes ${digestOf(pair.base.map(contentOf), pair.head.map(contentOf))}`;
  return cached(
    entities,
    key,
    () => COUNTS_BYTES,
    async () => (await Difference.of(entities, pair)).counts(),
  );
}
