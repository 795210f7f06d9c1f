// Turns nested TAP results into cases. Only leaves are cases, and a parent's result follows those of its children.
import { type CaseResult, isFailing } from '../../model/cases';
import { InvalidUpload } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { quote } from '../../model/wording';
import type { CaseList } from '../case-list';

/** Results wait in memory while a parent's name is not yet known. */
const MAX_WAITING = { results: 1_000_000, characters: 64 * 2 ** 20 };

/** The results under one parent, or at the top of a document. */
interface Level {
  depth: number;
  /** The parent's, if it was announced. */
  name?: string;
  /** That of a test of this level that was announced and has no result yet. */
  started?: string;
  planned?: number;
  count: number;
  highestNumber: number;
  hasLeaves: boolean;
  hasFailure: boolean;
  waiting: CaseResult[];
}

const levelAt = (depth: number, name?: string): Level => {
  return { depth, name, count: 0, highestNumber: 0, hasLeaves: false, hasFailure: false, waiting: [] };
};

/** One TAP document. */
export class Tree {
  /** The kernel's plans are optional. Elsewhere, only the plan shows that nothing is missing. */
  needsPlan = true;
  private readonly levels = [levelAt(0, '')];
  private readonly waiting = { results: 0, characters: 0 };

  constructor(
    private readonly cases: CaseList,
    /** The log since the last result, as the reason for a test that never ended. */
    private readonly lastWords: () => string | undefined,
  ) {}

  /** A version line. */
  begin(depth: number): void {
    this.enter(depth);
  }

  plan(depth: number, count: number): void {
    const level = this.enter(depth);
    if (level.planned !== undefined) {
      // A program can run others, each with a plan of its own.
      this.checkCount(level);
      level.count = level.highestNumber = 0;
    }
    level.planned = count;
  }

  /** KUnit announces a parent at the depth of its children, and others at the depth of its result. */
  announce(depth: number, name: string): void {
    const level = this.enter(depth);
    if (level.name !== undefined || level.count > 0) return void (level.started = name);
    level.name = name;
    this.needsPlan = false;
  }

  add(depth: number, number: number | undefined, result: CaseResult): void {
    while (this.levels.at(-2) && this.levels.at(-2)!.depth > depth) this.abandon();
    const children = this.top.depth > depth ? this.levels.pop() : undefined;
    const level = this.enter(depth);
    level.started = undefined;
    level.count++;
    level.highestNumber = Math.max(level.highestNumber, number ?? 0);
    result.name ||= children?.name ?? `test ${number ?? level.count}`;
    if (children && result.result !== 'skip') this.checkCount(children, result.name);
    if (children?.hasLeaves) this.close(children, result);
    else this.emit(result);
  }

  end(): void {
    const isInParent = this.levels.length > 1;
    while (this.levels.length > 1) this.abandon();
    if (isInParent) this.cases.markIncomplete('A parent test has no result.');
    const root = this.top;
    this.failStarted(root);
    this.checkCount(root);
    if (root.planned === undefined && (this.needsPlan || root.count === 0)) {
      this.cases.markIncomplete('The file has no plan, such as 1..5, so it may have been cut off.');
    }
  }

  private get top(): Level {
    return this.levels.at(-1)!;
  }

  private enter(depth: number): Level {
    while (this.top.depth > depth) this.abandon();
    const parent = this.top;
    if (parent.depth === depth) return parent;
    if (this.levels.push(levelAt(depth, parent.started)) > LIMITS.nestingLevels) {
      throw new InvalidUpload(`The tests are nested deeper than the limit of ${LIMITS.nestingLevels} levels.`);
    }
    return this.top;
  }

  /** Ends the deepest level, whose parent gave no result. */
  private abandon(): void {
    this.failStarted(this.top);
    const level = this.levels.pop()!;
    this.checkCount(level);
    if (level.name === undefined) return this.close(level, { name: '', result: 'pass' });
    this.top.started = undefined;
    const parent = this.neverEnded(level.name);
    if (level.hasLeaves) this.close(level, parent);
    else this.emit(parent);
  }

  private failStarted(level: Level): void {
    if (level.started !== undefined) this.emit(this.neverEnded(level.started));
  }

  private neverEnded(name: string): CaseResult {
    this.cases.markIncomplete(`The test ${quote(name)} has no result.`);
    return { name, result: 'exception', message: 'The test started and never ended.', trace: this.lastWords() };
  }

  private checkCount({ planned, count, highestNumber, name }: Level, parent = name): void {
    const expected = Math.max(planned ?? 0, highestNumber);
    if (count >= expected) return;
    this.cases.markIncomplete(
      `Only ${count} of ${expected} tests${parent ? ` of ${quote(parent)}` : ''} have a result.`,
    );
  }

  /** `children` has been taken off the stack. */
  private close(children: Level, parent: CaseResult): void {
    const path = children.name ?? parent.name;
    // Each is let go of as it is passed on.
    const waiting = children.waiting.reverse();
    for (let leaf = waiting.pop(); leaf; leaf = waiting.pop()) {
      this.hold(leaf, -1);
      leaf.name = joined(path, leaf.name);
      this.emit(leaf);
    }
    if (isFailing(parent.result) && !children.hasFailure) this.emit({ ...parent, name: path });
  }

  /** Passes a leaf up through the open levels, as far as their names are known. */
  private emit(leaf: CaseResult): void {
    const { levels } = this;
    for (const level of levels) {
      level.hasLeaves = true;
      level.hasFailure ||= isFailing(leaf.result);
    }
    for (let at = levels.length - 1; at > 0; at--) {
      const { name, waiting } = levels[at]!;
      if (name === undefined) {
        this.hold(leaf, 1);
        return void waiting.push(leaf);
      }
      leaf.name = joined(name, leaf.name);
    }
    this.cases.add(leaf);
  }

  private hold(result: CaseResult, sign: 1 | -1): void {
    const { waiting } = this;
    const size = result.name.length + (result.message?.length ?? 0) + (result.trace?.length ?? 0);
    waiting.results += sign;
    waiting.characters += sign * size;
    if (waiting.results <= MAX_WAITING.results && waiting.characters <= MAX_WAITING.characters) return;
    throw new InvalidUpload(
      'A parent without a "# Subtest:" line is past the limit of a million results, or 64 MiB of them.',
    );
  }
}

const joined = (parent: string, path: string) => (parent ? `${parent}/${path}` : path);
