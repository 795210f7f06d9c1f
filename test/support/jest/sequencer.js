import { readFileSync } from 'node:fs';
import Sequencer from '@jest/test-sequencer';

/** A legacy database takes one write a second a group, so a test on one can wait for a minute. */
const waitsLong = ({ path }) => /\blegacy\b/.test(readFileSync(path, 'utf8'));

/** Starts the files that mostly wait early, each beside one that computes. In a new checkout, Jest goes by size. */
export default class extends Sequencer {
  sort(tests) {
    const sorted = super.sort(tests);
    const [waiting, others] = [sorted.filter(waitsLong), sorted.filter((test) => !waitsLong(test))];
    return [...waiting.flatMap((test) => [test, ...others.splice(0, 1)]), ...others];
  }
}
