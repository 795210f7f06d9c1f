// Reads evidence for the routes and for other features. All text that leaves here is masked.
import type { NumberedLine } from '../../model/api/evidence';
import type { Crash } from '../../model/crash';
import { inBatches } from '../../model/lists';
import { LOG_LEVELS, type LogLevel, parseLogLine } from '../../model/logcat';
import { maskPrivate } from '../../model/masking';
import type { EntityStore } from '../../storage/entity-store';
import { appendedCrashes, RunCases, TRACES } from '../cases';
import type { StoredRun } from '../runs';
import type { StoredLog } from './rules/case-evidence';
import { readBytes, readEvidence, readTextBlocks } from './store';

const BLOCKS_PER_READ = 8;
/** A filter looks through this many blocks, 32 MB, before it answers with a place to go on from. */
const MAX_SEARCHED_BLOCKS = 64;
const MAX_ANSWER_CHARACTERS = 1_000_000;

/** Those in the failure's part of the log, and then those that only its text has. */
export async function crashesOf(entities: EntityStore, run: StoredRun, name: string): Promise<Crash[]> {
  const cases = new RunCases(entities, run.cases);
  const [position, evidence] = await Promise.all([cases.positionOf(name), readEvidence(entities, run)]);
  if (position === undefined) return [];
  const logged = evidence.get(name)?.crashes ?? [];
  const [{ trace } = {}] = await cases.detailsAt([position], [TRACES]);
  const isNew = ({ signature }: Crash) => !logged.some((crash) => crash.signature === signature);
  return [...logged, ...appendedCrashes(trace).filter(isNew)];
}

/**
 * What the logs say of a sharded run's devices: `serial` ran the whole module, and `byCase` has the failures. It leaves
 * out those that a retry carried over, which did not run again.
 */
export async function devicesOf(entities: EntityStore, run: StoredRun) {
  const failures = [...(await readEvidence(entities, run))].filter(([, each]) => each.serial && !each.isCarried);
  if (!run.serial && failures.length === 0) return undefined;
  return { serial: run.serial, byCase: Object.fromEntries(failures.map(([name, { serial }]) => [name, serial!])) };
}

export interface LineFilter {
  level?: LogLevel;
  tag?: string;
  search?: string;
}

function testOf({ level, tag, search }: LineFilter): (line: string) => boolean {
  const tags = tag?.split(',').map((each) => each.trim().toLowerCase());
  const [least, words] = [LOG_LEVELS.indexOf(level ?? 'V'), search?.toLowerCase()];
  return (line) => {
    if (words && !line.toLowerCase().includes(words)) return false;
    if (!level && !tags) return true;
    const parsed = parseLogLine(line);
    return !!parsed && LOG_LEVELS.indexOf(parsed.level) >= least && (!tags || tags.includes(parsed.tag.toLowerCase()));
  };
}

/** The matching lines from the number `from` on. `next` is the first that was not looked at, if there is one. */
export async function readLines(
  entities: EntityStore,
  log: StoredLog,
  from: number,
  limit: number,
  filter: LineFilter = {},
) {
  const blocks = (await readTextBlocks(entities, log)).filter((block) => block.from + block.count >= from);
  const [matches, words] = [testOf(filter), filter.search?.toLowerCase()];
  const isFiltered = Object.values(filter).some(Boolean);
  const items: NumberedLine[] = [];
  let room = MAX_ANSWER_CHARACTERS;
  for (const batch of inBatches(blocks.slice(0, MAX_SEARCHED_BLOCKS), isFiltered ? BLOCKS_PER_READ : 1)) {
    const texts = await readBytes(
      entities,
      batch.map(({ id }) => id),
    );
    for (const [at, block] of batch.entries()) {
      await entities.pace();
      const whole = texts[at]!.toString();
      if (words && !whole.toLowerCase().includes(words)) continue;
      const lines = whole.split('\n');
      for (let line = Math.max(from, block.from + 1); line <= block.from + block.count; line++) {
        if (items.length === limit || room < 0) return { items, next: line };
        const raw = lines[line - block.from - 1]!;
        if (!matches(raw)) continue;
        // Tested again, or a search would tell what lies under a mask.
        const text = maskPrivate(raw);
        if (text !== raw && !matches(text)) continue;
        items.push({ line, text });
        room -= text.length;
      }
    }
  }
  const rest = blocks[MAX_SEARCHED_BLOCKS];
  return { items, next: rest && rest.from + 1 };
}

export async function* readWholeLog(entities: EntityStore, log: StoredLog): AsyncIterable<string> {
  for (const { id } of await readTextBlocks(entities, log)) {
    const [bytes] = await readBytes(entities, [id]);
    await entities.pace();
    yield maskPrivate(bytes!.toString());
  }
}
