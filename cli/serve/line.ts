import TinyQueue from 'tinyqueue';

/** Runs one piece of work at a time. Of those that wait, the one with the lowest rank is next. */
export class Line {
  private readonly waiting = new TinyQueue<{ rank: number; begin(): void }>([], (a, b) => a.rank - b.rank);
  isBusy = false;

  async run(rank: number, work: () => Promise<void>): Promise<void> {
    if (this.isBusy) await new Promise<void>((begin) => this.waiting.push({ rank, begin }));
    this.isBusy = true;
    try {
      await work();
    } finally {
      const next = this.waiting.pop();
      this.isBusy = next !== undefined;
      next?.begin();
    }
  }
}
