// Plays seeded schedules of faults, and compares the end state of each with that of the same story without faults.
import { inVirtualTime } from './simulation/world';
import { deepStrictEqual } from 'node:assert';
import { parseArgs } from 'node:util';
import { digestOf } from '../../shared/storage/keys';
import { drawChances, Faults, NO_FAULTS } from './simulation/faults';
import { Schedule } from './simulation/schedule';
import { storyOf } from './simulation/story';

const PLATFORMS = ['embedded', 'google'];
const STORIES = 60;
const REPORT_EVERY = 500;

const { values } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, count: { type: 'string', default: '10000' } },
});
const totals = { schedules: { embedded: 0, google: 0 }, failedSeeds: [], faults: {}, newsByKind: {}, trace: '' };
const expectedStates = new Map();

function play(platform, story, seed, chances) {
  const rounds = storyOf(story);
  return inVirtualTime(seed, async () => {
    const state = await new Schedule(platform, new Faults(chances(), totals.faults)).play(rounds);
    // Two runs that differ in any draw differ here.
    totals.trace = digestOf(totals.trace, Math.random());
    return state;
  });
}

/** Both platforms are held to the same state. */
async function check(seed) {
  const platform = PLATFORMS[seed % PLATFORMS.length];
  const story = Math.floor(seed / PLATFORMS.length) % STORIES;
  if (!expectedStates.has(story)) expectedStates.set(story, await play('embedded', story, 0, () => NO_FAULTS));
  totals.schedules[platform]++;
  const state = await play(platform, story, seed, drawChances);
  deepStrictEqual(state, expectedStates.get(story));
  for (const { kind, change = kind } of state.news.map((news) => JSON.parse(news)))
    totals.newsByKind[change] = (totals.newsByKind[change] ?? 0) + 1;
}

// Stacks are a good part of what a fault costs, and only a replay needs them.
if (values.count !== '1') Error.stackTraceLimit = 0;
let isInterrupted = false;
process.once('SIGINT', () => (isInterrupted = true));

for (let done = 0; done < Number(values.count) && !isInterrupted; done++) {
  const seed = Number(values.seed) + done;
  await check(seed).catch((error) => {
    totals.failedSeeds.push(seed);
    console.error(`Seed ${seed} failed. Replay it with: npm run test:faults -- --seed ${seed} --count 1`);
    console.error(error.code === 'ERR_ASSERTION' ? error.message : error);
  });
  if ((done + 1) % REPORT_EVERY === 0) console.error(`${done + 1} schedules, ${totals.failedSeeds.length} failed`);
}
console.log(JSON.stringify(totals));
process.exitCode = totals.failedSeeds.length > 0 ? 1 : 0;
