import { buffer } from 'node:stream/consumers';
import { Contention, TransientFault } from '../../../shared/platform/faults';
import { below, happens, MINUTE, oneOf, outside, SECOND, sleep, upTo } from './world';

/** Longer than every lease. */
const LONGEST_STALL = 8 * MINUTE;
/** Longer than all the attempts of a message on one machine. */
const LONGEST_OUTAGE = 5 * MINUTE;
/** Outlasts a lease and the first revival of an upload, so that recovery meets faults too. */
const STORM = 20 * MINUTE;

export const NO_FAULTS = {};

/** The chance of each fault at each call. A schedule leaves some out, so that the others get further. */
export function drawChances() {
  const chanceUpTo = (highest) => oneOf([0, highest / 10, highest / 3, highest]);
  return {
    failed: chanceUpTo(0.15),
    timedOut: chanceUpTo(0.25),
    died: chanceUpTo(0.02),
    diedWriting: chanceUpTo(1),
    stalled: chanceUpTo(0.02),
    outage: chanceUpTo(0.004),
    repeated: chanceUpTo(0.5),
  };
}

/** Draws faults, and counts them in `tally`. */
export class Faults {
  private readonly downUntil = new Map<string, number>();
  private calmFrom = 0;

  constructor(
    private readonly chances: Record<string, number>,
    private readonly tally: Record<string, number>,
  ) {}

  /** Faults end after a while, since nothing could be promised of a lab that never has a calm moment. */
  beginStorm(): void {
    this.calmFrom = Date.now() + STORM;
  }

  strikes(fault: string): boolean {
    if (Date.now() >= this.calmFrom || !happens(this.chances[fault] ?? 0)) return false;
    this.tally[fault] = (this.tally[fault] ?? 0) + 1;
    return true;
  }

  isDown(port: string): boolean {
    if (Date.now() < this.downUntil.get(port)) return true;
    if (this.strikes('outage')) this.downUntil.set(port, Date.now() + below(LONGEST_OUTAGE));
    return false;
  }
}

/** One call of a function. Once it has died, none of its calls to a port starts or answers. */
export class Invocation {
  private isDead = false;
  private kill;

  constructor(private readonly faults: Faults) {}

  run(platform, work) {
    const ports = {
      entities: this.entities(platform.entities),
      objects: this.objects(platform.objects),
      topic: { publish: (message) => this.write('topic', () => platform.topic.publish(message)) },
    };
    return new Promise((resolve, reject) => {
      this.kill = () => reject(new Error('The function died.'));
      work(ports).then(resolve, reject);
    });
  }

  /** `failing` is what a call that fails does all the same. */
  async call(port, act, failing = undefined) {
    await this.pass();
    if (this.faults.isDown(port)) throw new TransientFault(`The ${port} are away.`);
    if (this.faults.strikes('failed')) {
      await failing?.();
      if (failing && this.faults.strikes('diedWriting')) await this.die();
      throw new TransientFault('The call failed.');
    }
    const answer = await act();
    await this.pass();
    if (this.faults.strikes('timedOut')) throw new TransientFault('The call timed out.');
    return answer;
  }

  /** A write that fails may still be on its way, and land after later ones. */
  private write(port, act) {
    return this.call(port, act, () => {
      if (happens(0.3)) setTimeout(() => act().catch(() => {}), upTo(5 * SECOND));
    });
  }

  /** A write of several entities may end after any of them. */
  private writeSome(items, act) {
    if (items.length === 1) return this.write('entities', () => act(items));
    return this.call(
      'entities',
      () => act(items),
      () => act(items.filter(() => happens(0.5))),
    );
  }

  private async pass() {
    if (this.faults.strikes('stalled')) await sleep(upTo(LONGEST_STALL));
    else if (happens(0.5)) await sleep(upTo(100));
    if (this.isDead || this.faults.strikes('died')) await this.die();
  }

  private die() {
    this.isDead = true;
    this.kill();
    return new Promise(() => {});
  }

  private entities(real) {
    const reading = (port, method) => (request) => this.call('entities', () => port[method](request));
    const withFaults = (work) => async (transaction) => {
      const [put, insert, remove] = ['put', 'insert', 'delete'].map((name) => transaction[name].bind(transaction));
      const answer = await work({ get: reading(transaction, 'get'), put, insert, delete: remove });
      await this.pass();
      if (this.faults.strikes('failed')) throw new Contention('The commit was refused.');
      return answer;
    };
    return {
      ...Object.fromEntries(
        ['get', 'query', 'queryKeys', 'querySorted', 'kinds'].map((name) => [name, reading(real, name)]),
      ),
      insert: (entity) => this.write('entities', () => real.insert(entity)),
      put: (entities) => this.writeSome(entities, (some) => real.put(some)),
      delete: (keys) => this.writeSome(keys, (some) => real.delete(some)),
      transact: (work) => this.call('entities', () => real.transact(withFaults(work))),
    };
  }

  private objects(real) {
    const call = (act) => this.call('objects', () => outside(act()));
    return {
      put: (name, content) => call(() => real.put(name, content)),
      stat: (name) => call(() => real.stat(name)),
      delete: (name) => call(() => real.delete(name)),
      list: (folder) => real.list(folder),
      async *read(name, range) {
        const bytes = await call(() => buffer(real.read(name, range)));
        const half = bytes.length >> 1;
        yield bytes.subarray(0, half);
        yield await call(async () => bytes.subarray(half));
      },
    };
  }
}
