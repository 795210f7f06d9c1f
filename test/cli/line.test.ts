import { setImmediate as turn } from 'node:timers/promises';
import { Line } from '../../cli/serve/line';

it('runs one at a time, the lowest rank first, and goes on after a fault', async () => {
  const line = new Line();
  const events = [];
  const work = async (rank) => {
    events.push(`begin ${rank}`);
    await turn();
    events.push(`end ${rank}`);
    if (rank === 1) throw new Error('fault');
  };
  const outcomes = await Promise.allSettled([5, 3, 1].map((rank) => line.run(rank, () => work(rank))));
  expect(events).toEqual(['begin 5', 'end 5', 'begin 1', 'end 1', 'begin 3', 'end 3']);
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'fulfilled', 'rejected']);
  expect(line.isBusy).toBe(false);
});
