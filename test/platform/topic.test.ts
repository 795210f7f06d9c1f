import { jest } from '@jest/globals';
import { until } from '../../testing/until';
import { platforms, range } from './platforms';

describe.each(platforms)('the topic on $name', ({ open }) => {
  let platform, delivered, dead;
  beforeEach(async () => {
    platform = await open();
    [delivered, dead] = [[], []];
  });
  afterEach(() => platform.stop());

  const publish = (uploadId: string) => platform.services.topic.publish({ uploadId });

  /** Records each call, then fails it where `fails` says so. */
  function subscribe(fails = (_id: string, _calls: string[]) => false) {
    const recorder = (calls: string[]) => async (message) => {
      calls.push(message.uploadId);
      if (fails(message.uploadId, calls)) throw new Error('not now');
    };
    return platform.subscribe({ deliver: recorder(delivered), deadLetter: recorder(dead) });
  }

  it('delivers every message', async () => {
    await subscribe();
    const ids = range(30).map((index) => `upload-${index}`);
    await Promise.all(ids.map(publish));
    await until(() => new Set(delivered).size === ids.length, 'every delivery');
    expect(new Set(delivered)).toEqual(new Set(ids));
    expect(dead).toEqual([]);
  });

  it('delivers again until the subscriber succeeds', async () => {
    await subscribe((_, calls) => calls.length < 3);
    await publish('stubborn');
    await until(() => delivered.length >= 3, 'a third delivery');
    expect(delivered.slice(0, 3)).toEqual(['stubborn', 'stubborn', 'stubborn']);
    expect(dead).toEqual([]);
  });

  it('hands over a message that always fails as a dead letter, and holds up no other', async () => {
    await subscribe((id, calls) => id === 'poison' && calls === delivered);
    await publish('poison');
    await publish('sound');
    await until(() => dead.length > 0 && delivered.includes('sound'), 'the dead letter and the sound message');
    expect(new Set(dead)).toEqual(new Set(['poison']));
    expect(delivered.filter((id) => id === 'poison').length).toBeGreaterThan(1);
  });

  it('does not lose a dead letter whose handling fails', async () => {
    await subscribe((_, calls) => calls === delivered || calls.length < 2);
    await publish('poison');
    await until(() => dead.length >= 2, 'the dead letter to come again');
    expect(dead.slice(0, 2)).toEqual(['poison', 'poison']);
  });
});

describe('the topic on one machine, when the clock is set back an hour', () => {
  afterEach(() => jest.restoreAllMocks());

  it('delivers what was waiting, and what was to be tried again', async () => {
    const { services, subscribe, stop } = platforms[0].open();
    const realNow = Date.now;
    let lead = 3_600_000;
    jest.spyOn(Date, 'now').mockImplementation(() => realNow() + lead);
    const delivered = [];
    subscribe({
      async deliver({ uploadId }) {
        delivered.push(uploadId);
        if (delivered.length > 1) return;
        // By then this failure has been recorded.
        setImmediate(async () => {
          await services.topic.publish({ uploadId: 'waiting' });
          lead = 0;
        });
        throw new Error('not now');
      },
    });
    await services.topic.publish({ uploadId: 'retried' });
    await until(() => delivered.length === 3, 'both deliveries').finally(stop);
    expect(delivered.sort()).toEqual(['retried', 'retried', 'waiting']);
  });
});

it('on one machine, delivers past any number of messages that have stepped aside', async () => {
  const { services, subscribe, stop } = platforms[0].open();
  const waiting = [];
  subscribe({
    async deliver({ uploadId }, _, stepAside) {
      if (uploadId === 'small') return waiting.splice(0).forEach((end) => end());
      stepAside();
      await new Promise((end) => waiting.push(end));
    },
  });
  await Promise.all(Array.from({ length: 40 }, (_, at) => services.topic.publish({ uploadId: `large${at}` })));
  await until(() => waiting.length === 40, 'all of the large ones');
  await services.topic.publish({ uploadId: 'small' });
  await until(() => waiting.length === 0, 'the small one').finally(stop);
});
